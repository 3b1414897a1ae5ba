"""`venire backup`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from venire._cli.backup_file import checked_sections
from venire._cli.display import open_display
from venire._cli.ending import CannotRunError, orderly_ending
from venire._cli.options import config_option, url_option
from venire._cli.remote import open_remote
from venire._datafiles.write.figures import count


@click.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False, readable=False))
@url_option
@config_option
def backup(file: Path, url: str | None, config: Path | None) -> None:
    """Write all of a tenant's calibrations to FILE: labels, versions and drift evidence.

    An earlier FILE is replaced only by a whole backup that holds a calibration. The file has the
    labels' text, so only its owner may read it.

    Exit status: 0 if it was written; else 2.
    """
    if not file.absolute().parent.is_dir():
        raise CannotRunError(f"There is no folder {file.parent}.")
    with orderly_ending(), TemporaryDirectory(dir=file.parent, prefix=".venire-") as folder:
        draft = Path(folder) / file.name
        with (
            open_display() as display,
            open_remote(url, config, display, calibrates=True) as remote,
        ):
            display.status(f"Writing {file}")
            remote.download("/v1/backup", draft)
        if not (sections := checked_sections(draft)):
            raise CannotRunError(
                "There is no stored calibration, so nothing was written. Check `--url` and "
                "VENIRE_API_KEY, or else REDIS_URL and VENIRE_DATA_DIR."
            )
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.chmod(0o600)
        draft.replace(file)
    click.echo(f"Backed up {count(len(sections), 'calibration')} to {file}.")
