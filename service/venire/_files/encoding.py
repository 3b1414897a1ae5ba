"""Which characters a file's bytes stand for."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from venire._files.records import FileError, Warn, quoted

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_ENCODING_OF_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a ZIP archive. Save it as CSV UTF-8",
    b"\xd0\xcf\x11\xe0": "a workbook. Save it as CSV UTF-8",
    b"PAR1\x15": "a Parquet file. Save it as JSON Lines",
    b"\x1f\x8b": "compressed. Unpack it, or pipe it in and give `-` as the file",
}
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
# Other code pages, read as Windows-1252, give runs of accents, or letters that are not here.
_WESTERN = re.compile(r"[À-ÏÑ-Üß-ïñ-üœ\u2018\u2019“”„\u2013—…•€£°«»§©®™±²µ½¿¡\xa0]{1,2}")
_NAME_IT = "Save it as UTF-8, or name its encoding, as in `--encoding cp1250`."


def find_encoding(raw: IO[bytes], *, named: str | None, warn: Warn) -> str:
    """Return an encoding that reads the whole file. A byte-order mark overrules `named`."""
    raw.seek(0)
    start = raw.read(4)
    signature = start + raw.read(1)
    for magic, kind in _NOT_TEXT.items():
        if signature.startswith(magic):
            raise FileError(f"This is {kind}.")
    marked = (name for mark, name in _ENCODING_OF_MARK.items() if start.startswith(mark))
    known = next(marked, None) or named or _unmarked_utf16(start)
    line = _first_undecodable_line(raw, known or "utf-8")
    if line is None:
        return known or "utf-8"
    if known:
        raise FileError(f"This is not valid {known.removesuffix('-sig')}. {_NAME_IT}", line=line)
    example = _western_example(raw)
    if example is None:
        raise FileError(f"This is not UTF-8, and its code page is unclear. {_NAME_IT}", line=line)
    warn(
        f"This is not UTF-8, so it was read as Windows-1252: line {line} has {quoted(example)}. "
        "If that is wrong, use `--encoding`."
    )
    return "cp1252"


@contextmanager
def text_of(raw: IO[bytes], encoding: str, *, errors: str = "strict") -> Iterator[IO[str]]:
    """Read from the start, with line ends as they are. `raw` stays open."""
    raw.seek(0)
    text = io.TextIOWrapper(raw, encoding, errors, newline="")
    try:
        yield text
    finally:
        text.detach()


def _unmarked_utf16(start: bytes) -> str | None:
    zeros = [byte == 0 for byte in start]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else None


def _first_undecodable_line(raw: IO[bytes], encoding: str) -> int | None:
    try:
        with text_of(raw, encoding) as text:
            while text.read(2**16):
                pass
    except LookupError:
        raise FileError(f"{quoted(encoding)} is not a known text encoding.") from None
    except UnicodeError:
        # Text is decoded in blocks, so the error itself does not tell the line.
        try:
            with text_of(raw, encoding, errors="replace") as text:
                return next((n for n, line in enumerate(text, 1) if "\ufffd" in line), 1)
        except UnicodeError:
            return 1
    return None


def _western_example(raw: IO[bytes]) -> str | None:
    """Return the first word beyond ASCII, if all of them look like Windows-1252."""
    example = None
    with text_of(raw, "utf-8", errors="surrogateescape") as text:
        for line in text:
            if line.isascii():
                continue
            if not _UNDECODED.search(line):
                return None  # this line is UTF-8, so the file mixes encodings
            western = line.encode(errors="surrogateescape").decode("cp1252", errors="replace")
            if not all(map(_WESTERN.fullmatch, _BEYOND_ASCII.findall(western))):
                return None
            words = re.split(r'[ \t\r\n,;"]', western)
            example = example or next(word for word in words if not word.isascii())
    return example
