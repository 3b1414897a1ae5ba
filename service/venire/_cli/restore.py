"""`venire restore`."""

from pathlib import Path

import click

from venire._cli.backup_file import checked_sections
from venire._cli.display import open_display
from venire._cli.ending import CannotRunError, orderly_ending
from venire._cli.options import config_option, url_option
from venire._cli.remote import ServiceError, open_remote
from venire._datafiles.write.figures import count
from venire._datafiles.write.text import one_line
from venire._schema.api.backup import RestoredCalibration, RestoreReceipt


@click.command()
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@url_option
@config_option
def restore(file: Path, url: str | None, config: Path | None) -> None:
    """Merge what `venire backup` wrote into a tenant's calibrations.

    It deletes nothing, clears no withdrawal, and calls no judge. It is safe to repeat.

    Exit status: 0 if every calibration was restored; else 2.
    """
    failures, restored = [], []
    with orderly_ending():
        sections = checked_sections(file)
        with (
            open_display() as display,
            open_remote(url, config, display, calibrates=True) as remote,
        ):
            for section in sections:
                display.status(f"Restoring {section.name}")
                try:
                    receipt = remote.call(
                        "POST", "/v1/restore", RestoreReceipt, json_lines=section.as_backup
                    )
                except ServiceError as error:
                    if error.code in (None, "unauthorized", "foreign", "store_unavailable"):
                        raise
                    failures.append(one_line(f"{section.name} was not restored in full. {error}"))
                else:
                    restored += receipt.calibrations
    for each in restored:
        click.echo(_told(each))
    if failures:
        raise CannotRunError("\n".join(failures))


def _told(restored: RestoredCalibration) -> str:
    added = (
        f"{count(restored.labels_added, 'label')} and {count(restored.versions_added, 'version')}"
    )
    told = [f"{restored.name}: added {added}."]
    if restored.labels_updated:
        told.append(f"Updated {count(restored.labels_updated, 'label')}.")
    told += [
        f"Version {was} is now {now}: {was} was taken." for was, now in restored.renumbered.items()
    ]
    if restored.version:
        withdrawn = ", and its guarantee is withdrawn" * restored.withdrawn
        told.append(f"Version {restored.version} is active{withdrawn}.")
    return " ".join(told)
