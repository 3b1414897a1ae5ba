"""Finds a file's text encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from charset_normalizer import from_bytes

from venire._datafiles.read.file_record import FileError, Warn, quoted

# Given more code pages to choose from, the library confuses them with Windows-1252.
_USUAL = ["utf_8", "utf_16", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]  # these begin with zero bytes
_HOW_TO_FIX = "Save it as UTF-8, or name its encoding, as in `--encoding cp1250`."


def find_encoding(raw: IO[bytes], *, named: str | None, warn: Warn) -> str:
    """Return an encoding that reads the whole file. A byte-order mark overrides `named`."""
    bad_line = _first_bad_line(raw, "utf-8")
    raw.seek(0)
    is_wide = 0 in (start := raw.read(16))[:4]
    if not (bad_line or is_wide or named):
        return "utf-8"  # nothing to find out, and so no need to hold the file in memory
    sample, allowed = (start, _WIDE) if is_wide else (start + raw.read(), _USUAL)
    match = from_bytes(sample, cp_isolation=allowed, preemptive_behaviour=False).best()
    encoding = match.encoding if match and (match.bom or not named) else named
    if encoding is None:
        raise FileError(
            f"This is not UTF-8, and its code page is unclear. {_HOW_TO_FIX}", line=bad_line
        )
    if line := _first_bad_line(raw, encoding):
        raise FileError(f"This is not valid {encoding}. {_HOW_TO_FIX}", line=line)
    if match and not named and encoding == "cp1252":
        _warn_of_windows_1252(str(match), warn, bad_line=bad_line)
    return codecs.lookup(encoding).name


@contextmanager
def text_of(raw: IO[bytes], encoding: str, *, errors: str = "strict") -> Iterator[IO[str]]:
    """Read from the start, with line ends as they are. `raw` stays open."""
    raw.seek(0)
    text = io.TextIOWrapper(raw, "utf-8-sig" if encoding == "utf-8" else encoding, errors, "")
    try:
        yield text
    finally:
        text.detach()


def _first_bad_line(raw: IO[bytes], encoding: str) -> int | None:
    try:
        with text_of(raw, encoding) as text:
            while text.read(2**16):
                pass
    except UnicodeError:
        # Text is decoded in blocks, so the error itself does not give the line.
        with suppress(UnicodeError), text_of(raw, encoding, errors="replace") as text:
            return next((n for n, line in enumerate(text, 1) if "\ufffd" in line), 1)
        return 1
    except (LookupError, ValueError):
        raise FileError(f"{quoted(encoding)} is not a known text encoding.") from None
    return None


def _warn_of_windows_1252(text: str, warn: Warn, *, bad_line: int | None) -> None:
    """Other code pages can pass for this one, so quote the word most likely to look wrong."""
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if not line.isascii()]
    if any("\ufffd" not in line.encode("cp1252").decode(errors="replace") for _, line in lines):
        raise FileError(f"This line is not UTF-8, though others are. {_HOW_TO_FIX}", line=bad_line)
    words = ((n, word) for n, line in lines for word in re.split(r'[ \t,;"]', line))
    number, word = max(words, key=lambda found: sum(not c.isascii() for c in found[1]))
    warn(
        f"This is not UTF-8, so it was read as Windows-1252: line {number} has {quoted(word)}. "
        "If that is wrong, use `--encoding`."
    )
