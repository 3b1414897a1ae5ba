"""What a judge may like in an output apart from its content: length and formatting."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

from venire._panel.item.length import length_of
from venire._panel.item.passages import Notes, passage_of
from venire._schema.errors import ProblemError

_MARKUP = (
    re.compile(r"^ {0,3}#{1,6}[ \t]", re.MULTILINE),
    re.compile(r"^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]", re.MULTILINE),
    re.compile(r"\*\*[^*\n]+\*\*|__[^_\n]+__"),
)
STYLE_MEASURES = 1 + len(_MARKUP)
STYLE_FORMAT = "<I"


def measure_style(output: object) -> bytes:
    """Return the length, then the counts of headings, list items and bold spans, packed."""
    text = "\n".join(_texts(_as_shown(output)))
    counts = [length_of(text), *(len(markup.findall(text)) for markup in _MARKUP)]
    return b"".join(struct.pack(STYLE_FORMAT, count) for count in counts)


def _as_shown(output: object) -> object:
    """Thinking, images and a message's envelope are no part of the length that judges see."""
    with suppress(ProblemError):
        passage = passage_of(output, field="output", notes=Notes(thinking="drop"))
        if isinstance(output, str) or any(turn.role for turn in passage):
            return [turn.text for turn in passage if not turn.is_image]
    return output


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
