"""What a judge may like in an output apart from its content: length and formatting."""

import re
import struct
from collections.abc import Iterator

_MARKUP = (
    re.compile(r"^ {0,3}#{1,6}[ \t]", re.MULTILINE),
    re.compile(r"^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]", re.MULTILINE),
    re.compile(r"\*\*[^*\n]+\*\*|__[^_\n]+__"),
)
STYLE_MEASURES = 1 + len(_MARKUP)
STYLE_FORMAT = "<I"


def measure_style(output: object) -> bytes:
    """Return the length, then the counts of headings, list items and bold spans, packed.

    Length is in characters other than white space: a count of words would make any Chinese or
    Thai paragraph one word long.
    """
    text = "\n".join(_texts(output))
    counts = [sum(map(len, text.split())), *(len(markup.findall(text)) for markup in _MARKUP)]
    return b"".join(struct.pack(STYLE_FORMAT, count) for count in counts)


def _texts(output: object) -> Iterator[str]:
    """Yield the values within messages or JSON, whose line breaks encoding would escape."""
    waiting = [output]
    while waiting:
        match waiting.pop():
            case dict() as mapping:
                waiting.extend(mapping.values())
            case list() as items:
                waiting.extend(items)
            case value if value is not None:
                yield str(value)
