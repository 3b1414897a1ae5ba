"""The private Redis's append-only files: synced on demand, and repaired before each start."""

import contextlib
import os
import shutil
import time
from pathlib import Path

import msgspec

from venire._telemetry.logs import get_logger

_CHUNK_BYTES = 2**16
_RDB_END, _RDB_CHECKSUM_BYTES = b"\xff", 8


class AppendOnlyFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts = folder / "appendonlydir"  # since Redis 7; before, there is one file
        # A file that is cut between two commands looks whole, so each one's size is noted.
        self._sizes = folder / "synced.json"
        self._noted: dict[str, int] = {}

    def sync(self) -> dict[str, int]:
        """Put on disk all that Redis has written, and return each file's size."""
        sizes = {}
        for path in [*self._files(), self._parts, self._folder]:
            with contextlib.suppress(FileNotFoundError):  # a rewrite has replaced it
                descriptor = os.open(path, os.O_RDONLY)
                try:
                    sizes[path.name] = os.fstat(descriptor).st_size
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
        return {name: size for name, size in sizes.items() if name.endswith((".aof", ".rdb"))}

    def sync_and_note(self) -> None:
        """Only for the process that runs the server."""
        if (sizes := self.sync()) != self._noted:
            draft = self._sizes.with_suffix(".tmp")
            draft.write_bytes(msgspec.json.encode(sizes))
            draft.replace(self._sizes)
            self._noted = sizes

    def repair(self) -> None:
        """Leave files that Redis can load, and log any loss. The server must not be running."""
        try:
            noted = msgspec.json.decode(self._sizes.read_bytes(), type=dict[str, int])
        except (FileNotFoundError, msgspec.DecodeError):
            noted = {}
        files = self._in_use()
        damaged = [path for path in files if _is_damaged(path, noted.get(path.name, 0))]
        if damaged:
            copy = self._folder / f"damaged-{time.time_ns()}"
            copy.mkdir()
            if damaged == files[-1:] and damaged[0].suffix == ".aof" and damaged[0].exists():
                # Redis itself drops a last command that is cut short.
                shutil.copy(damaged[0], copy)
                os.truncate(damaged[0], _size_without_zeros(damaged[0]))
                outcome = "The writes at its end are lost"
            else:
                # Later commands on an incomplete base would give a state that never was.
                for path in self._files():
                    path.rename(copy / path.name)
                outcome = "Redis starts empty"
            get_logger().error(
                "redis_file_damaged",
                fault=f"The private Redis's file {damaged[0].name} is cut short. {outcome}",
                mend=f"Restore a backup, or post the latest labels again. It is kept in {copy}.",
            )
        self._sizes.unlink(missing_ok=True)
        self._noted = {}

    def _files(self) -> list[Path]:
        return [*self._folder.glob("appendonly.aof"), *self._parts.glob("appendonly.aof.*")]

    def _in_use(self) -> list[Path]:
        """In the order of loading, so that Redis appends to the last."""
        manifest = self._parts / "appendonly.aof.manifest"
        if not manifest.exists():
            return list(self._folder.glob("appendonly.aof"))
        lines = (line.split() for line in manifest.read_text(errors="replace").splitlines())
        entries = (dict(zip(words[::2], words[1::2], strict=False)) for words in lines)
        return [
            manifest,
            *(self._parts / e["file"] for e in entries if e.get("type") in ("b", "i")),
        ]


def _is_damaged(path: Path, synced_size: int) -> bool:
    if not path.exists() or (size := path.stat().st_size) < synced_size:
        return True
    with path.open("rb") as file:
        is_rdb = file.read(5) in (b"REDIS", b"VALKE")
        file.seek(max(0, size - _RDB_CHECKSUM_BYTES - 1))
        tail = file.read()
    if path.suffix == ".manifest":
        return not tail.endswith(b"\n")
    return size > 0 and not (tail.endswith(b"\r\n") or (is_rdb and tail.startswith(_RDB_END)))


def _size_without_zeros(path: Path) -> int:
    """A power cut can leave a file's new length on disk, but not its new bytes."""
    end = path.stat().st_size
    with path.open("rb") as file:
        while end > 0:
            start = file.seek(max(0, end - _CHUNK_BYTES))
            if kept := len(file.read(end - start).rstrip(b"\0")):
                return start + kept
            end = start
    return 0
