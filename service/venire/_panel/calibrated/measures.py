"""What can be measured of an item without a judge."""

import hashlib
import re
from collections.abc import Sequence
from math import log1p

import msgspec

from venire._panel.item.item import Item
from venire._panel.item.length import length_of

_MATERIALS = ("input", "reference", "context", "persona", "images", "tools")
_MARKUP = (
    re.compile(r"\n {0,3}#{1,6}[ \t]"),
    re.compile(r"\n[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]"),
    re.compile(r"\*\*[^*\n]+\*\*"),
)


def measures_of(item: Item) -> tuple[float, ...]:
    """Return the logs of length, and of the counts of headings, list items and bold spans."""
    texts = ["".join(f"\n{turn.text}" for turn in output) for output in item.outputs]
    lengths = [length_of(text) for text in texts]
    marks = [[len(markup.findall(text)) for text in texts] for markup in _MARKUP]
    return tuple(contrast([log1p(count) for count in counts]) for counts in (lengths, *marks))


def materials_of(item: Item) -> list[str]:
    """Name what the judges have to go on. They judge differently with a reference than without."""
    names = [name for name in _MATERIALS if getattr(item, name)]
    names += ["answer_first"] * item.answers_first + ["keep_thinking"] * item.keeps_thinking
    names += ["claims"] * bool(item.answer)
    if item.anchors:  # other examples make another judge
        digest = hashlib.sha256(msgspec.json.encode(item.anchors)).hexdigest()
        names.append(f"examples:{digest[:16]}")
    return names


def contrast(values: Sequence[float]) -> float:
    """Return one candidate's value, or the first's less the second's."""
    return float(values[0] - sum(values[1:]))
