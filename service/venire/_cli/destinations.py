"""Where `venire judge` puts what it found."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Literal

from msgspec import Struct
from msgspec.structs import replace

from venire._cli.display import console_on
from venire._cli.ending import CannotRunError
from venire._datafiles.read.parquet import load_pyarrow
from venire._datafiles.write.findings import Findings, JudgedRow
from venire._datafiles.write.junit import write_junit
from venire._datafiles.write.markdown import write_markdown
from venire._datafiles.write.page import write_html
from venire._datafiles.write.spreadsheet import WRITERS
from venire._datafiles.write.summary import print_estimate, print_summary
from venire._datafiles.write.text import json_line
from venire._schema.api.batch import BatchEstimate

Format = Literal["text", "jsonl", "json"]


class Destinations(Struct, frozen=True, kw_only=True):
    format: Format
    output: Path | None
    junit: Path | None
    html: Path | None
    markdown: Path | None

    def check(self, *, sources: Iterable[Path]) -> None:
        """Refuse now what would otherwise fail, or destroy a file, after the money is spent."""
        if self.output and self.output.suffix.lower() not in WRITERS:
            ends = ".csv or .jsonl, or in .xlsx or .parquet"
            raise CannotRunError(f"The name given as `--output` must end in {ends}.")
        if self.output and self.output.suffix.lower() == ".parquet":
            load_pyarrow()
        check_writable((self.output, self.junit, self.html, self.markdown), sources=sources)

    def deliver(self, findings: Findings, rows: Callable[[], Iterator[JudgedRow]]) -> None:
        """Files come first, so that a closed pipe loses none of them."""
        if self.output:
            with created(self.output) as out:
                WRITERS[self.output.suffix.lower()](rows, out)
        for path, write in ((self.junit, write_junit), (self.html, write_html)):
            if path:
                with created(path) as out:
                    write(findings, rows(), out)
        if self.markdown:
            with created(self.markdown) as out:
                write_markdown(findings, out)
        if self.format == "jsonl":
            _print(row.result for row in rows())
        elif self.format == "json":
            parts = ("batch_id", "report", "gate", "difference", "warnings", "usage")
            _print([{part: getattr(findings, part) for part in parts}])
        # The warnings were shown before anything was spent.
        stream = sys.stdout if self.format == "text" else sys.stderr
        print_summary(replace(findings, warnings=[]), console_on(stream))

    def deliver_estimate(self, file_name: str, estimate: BatchEstimate) -> None:
        if self.format == "text":
            print_estimate(file_name, estimate, console_on(sys.stdout))
        else:
            _print([estimate])


def check_writable(paths: Iterable[Path | None], *, sources: Iterable[Path]) -> None:
    taken = {_identity(source) for source in sources}
    for path in filter(None, paths):
        if _identity(path) in taken:
            raise CannotRunError(f"{path} is named twice, and would be overwritten.")
        taken.add(_identity(path))
        nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
        if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
            raise CannotRunError(f"{path} cannot be written.")


def _print(values: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(map(json_line, values))
    sys.stdout.buffer.flush()


def created(path: Path) -> IO[bytes]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("wb")


def _identity(path: Path) -> object:
    """The same for every name of one file, through links and in any letter case."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()
