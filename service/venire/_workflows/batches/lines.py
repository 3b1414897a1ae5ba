"""Cuts an upload into its lines, holding no more than one of them."""

import codecs
from collections.abc import AsyncIterator, Iterator

from venire._schema.errors import ProblemError

_NOT_UTF8 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


async def numbered_lines(
    chunks: AsyncIterator[bytes], *, max_bytes: int
) -> AsyncIterator[tuple[int, bytes]]:
    """Yield each line that is not blank. An overlong one is cut short, but stays overlong."""
    cutter = _Cutter(keep_bytes=max_bytes + len(codecs.BOM_UTF8) + len(b"\r") + 1)
    async for chunk in chunks:
        for line in cutter.feed(chunk):
            yield line
    for line in cutter.feed(b"\n"):
        yield line


class _Cutter:
    def __init__(self, *, keep_bytes: int) -> None:
        self._keep_bytes = keep_bytes
        self._number = 0
        self._start = bytearray()

    def feed(self, chunk: bytes) -> Iterator[tuple[int, bytes]]:
        *whole, rest = chunk.split(b"\n")
        for line in whole:
            self._number += 1
            if self._start:
                self._keep(line)
                line = bytes(self._start)
                self._start.clear()
            if line and (row := self._trimmed(line)):
                yield self._number, row
        self._keep(rest)

    def _keep(self, piece: bytes) -> None:
        self._start += piece[: self._keep_bytes - len(self._start)]

    def _trimmed(self, line: bytes) -> bytes:
        if self._number == 1 and line.startswith(_NOT_UTF8):
            raise ProblemError("malformed_json", "JSON Lines must be sent as UTF-8, not UTF-16.")
        if len(line) >= self._keep_bytes:
            return line
        # On any line, since files that were joined keep their marks.
        return line.removeprefix(codecs.BOM_UTF8).strip()
