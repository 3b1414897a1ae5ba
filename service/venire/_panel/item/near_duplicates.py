"""Items that differ in nothing that a judge would weigh, and so are not separate evidence."""

import hashlib
import re
import unicodedata

import msgspec

from venire._panel.item.item import Item
from venire._panel.item.passages import Passage

_UNSEEN = re.compile(
    r"[\s\x00-\x1f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]+"
)
_CLOSING_MARKS = ".,;:!?\u3002"


def near_digest(item: Item) -> bytes:
    """The same for items that differ only in spacing, case, Unicode form or closing punctuation."""
    outputs = sorted(map(_plain_passage, item.outputs))
    materials = map(_plain_passage, (item.input, item.reference, item.persona, item.tools))
    content = (outputs, *materials, [_plain(source) for source in item.context])
    return hashlib.sha256(msgspec.msgpack.encode(content)).digest()


def _plain_passage(passage: Passage) -> list[tuple[str, str]]:
    return [(turn.role, text) for turn in passage if (text := _plain(turn.text))]


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _UNSEEN.sub("", folded).rstrip(_CLOSING_MARKS)
