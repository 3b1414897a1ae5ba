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
from venire._contract.batch import BatchEstimate
from venire._export.findings import Findings, JudgedRow
from venire._export.junit import write_junit
from venire._export.page import write_html
from venire._export.spreadsheet import write_csv
from venire._export.summary import print_estimate, print_summary
from venire._export.text import json_line

Format = Literal["text", "jsonl", "json"]

_RESULT_SUFFIXES = (".csv", ".jsonl", ".ndjson")


class Destinations(Struct, frozen=True, kw_only=True):
    format: Format
    output: Path | None
    junit: Path | None
    html: Path | None

    def check(self, *, sources: Iterable[Path]) -> None:
        """Refuse now what would otherwise fail, or destroy a file, after the money is spent."""
        if self.output and self.output.suffix.lower() not in _RESULT_SUFFIXES:
            raise CannotRunError("The name given as `--output` must end in .csv or .jsonl.")
        taken = {_identity(source) for source in sources}
        for path in filter(None, (self.output, self.junit, self.html)):
            if _identity(path) in taken:
                raise CannotRunError(f"{path} is named twice, and would be overwritten.")
            taken.add(_identity(path))
            nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
            if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
                raise CannotRunError(f"{path} cannot be written.")

    def deliver(self, findings: Findings, rows: Callable[[], Iterator[JudgedRow]]) -> None:
        """Files come first, so that a closed pipe loses none of them."""
        if self.output:
            with _created(self.output) as out:
                if self.output.suffix.lower() == ".csv":
                    write_csv(rows(), out, metadata_keys=findings.metadata_keys)
                else:
                    out.writelines(json_line(row.result) for row in rows())
        for path, write in ((self.junit, write_junit), (self.html, write_html)):
            if path:
                with _created(path) as out:
                    write(findings, rows(), out)
        if self.format == "jsonl":
            _print(row.result for row in rows())
        elif self.format == "json":
            parts = ("batch_id", "report", "gate", "difference", "warnings")
            _print([{part: getattr(findings, part) for part in parts}])
        # The warnings were shown before anything was spent.
        stream = sys.stdout if self.format == "text" else sys.stderr
        print_summary(replace(findings, warnings=[]), console_on(stream))

    def deliver_estimate(self, file_name: str, estimate: BatchEstimate) -> None:
        if self.format == "text":
            print_estimate(file_name, estimate, console_on(sys.stdout))
        else:
            _print([estimate])


def _print(values: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(map(json_line, values))
    sys.stdout.buffer.flush()


def _created(path: Path) -> IO[bytes]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("wb")


def _identity(path: Path) -> object:
    """The same for every name of one file, through links and in any letter case."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()
