"""A backup on disk. It is checked whole before anything relies on it."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from venire._cli.ending import CannotRunError
from venire._schema.api.backup import BACKUP_FORMAT, BackupLine


class BackupSection(NamedTuple):
    """Where one calibration lies in the file."""

    file: Path
    name: str
    start: int
    end: int

    def as_backup(self) -> Iterator[bytes]:
        header = BackupLine(kind="backup", format=BACKUP_FORMAT, calibrations=1)
        yield msgspec.json.encode(header) + b"\n"
        with self.file.open("rb") as lines:
            lines.seek(self.start)
            while lines.tell() < self.end and (line := lines.readline()):
                yield line


def checked_sections(file: Path) -> list[BackupSection]:
    sections: list[BackupSection] = []
    with file.open("rb") as lines:
        header = _parsed(lines.readline())
        if header is None or header.kind != "backup":
            raise CannotRunError(f"{file} is not a backup. `venire backup` writes one.")
        if header.format != BACKUP_FORMAT:
            raise CannotRunError(
                f"{file} has the format {header.format}. Upgrade Venire to read it."
            )
        name, start, digest = "", lines.tell(), hashlib.sha256()
        for number, text in enumerate(lines, start=2):
            line = _parsed(text)
            if line is None or (line.kind == "end" and line.sha256 != digest.hexdigest()):
                raise CannotRunError(f"{file} is damaged, at or before line {number}.")
            digest.update(text.rstrip(b"\r\n") + b"\n")
            name = line.name or name
            if line.kind == "end":
                sections.append(BackupSection(file, name, start, lines.tell()))
                start, digest = lines.tell(), hashlib.sha256()
    if len(sections) != header.calibrations:
        raise CannotRunError(
            f"{file} is cut short: it has {len(sections)} of {header.calibrations} calibrations."
        )
    return sections


def _parsed(line: bytes) -> BackupLine | None:
    try:
        return msgspec.json.decode(line, type=BackupLine)
    except (msgspec.DecodeError, UnicodeError):
        return None
