"""Parses an object as models write it: JSON, or a near miss that has only one meaning.

Libraries that repair JSON also close what was cut off and settle repeated keys, which is guessing.
"""

import json
import re
from contextlib import suppress
from typing import Any

from msgspec import Struct

_BALLOT_KEY = r"(?i:justification|verdict|score|confidence)"
_PARAMETER = r'<parameter(?:=| name=")(\w{1,40})"?>'
# An object in braces, or a tool call's arguments in the style of Python or of XML.
OBJECT_START = (
    r"""\{(?=\s*+(?:["'\u201c]|//|\w{1,40}+ ?:))"""
    rf"|\((?=\s*+{_BALLOT_KEY} ?=)|<(?=parameter[= ])"
)
_FLAT_OBJECT = re.compile(r"\{[^{}\[\\]{0,2000}+\}")
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=list)
_XML_ARGUMENT = re.compile(rf"\s*+{_PARAMETER}")
_CLOSERS = {"{": "}", "(": ")", "[": "]", '"': '"', "'": "'", "\u201c": "\u201d"}
_STRINGS = {
    quote: re.compile(rf"[^{end}\\]*+(?:\\.[^{end}\\]*+)*+", re.DOTALL)
    for quote, end in _CLOSERS.items()
    if quote not in "{(["
}
_MEMBER = rf"""["'\u201c]?{_BALLOT_KEY}["'\u201d]?\s*+[:=]"""
# Text with bare quotes in it runs to the ballot's next key, or to the reply's last brace.
_TEXT_ENDS = {
    quote: re.compile(rf"{end}(?=\s*+(?:,\s*+{_MEMBER}|,?\s*+\}}[^{end}]*+\Z))")
    for quote, end in _CLOSERS.items()
    if quote in _STRINGS
}
_QUOTED_BALLOT_KEY = re.compile(rf"""["'\u201c]{_BALLOT_KEY}["'\u201d]\s*+:""")
_KEY_ON_NEXT_LINE = re.compile(rf"[ \r]{{0,8}}\n[ \t]{{0,16}}{_QUOTED_BALLOT_KEY.pattern}")
_TEXT_KEYS = frozenset({"justification", "reasoning", "reason", "explanation", "rationale"})
# A comment that speaks of the verdict is not skipped: it may take it back.
_GAP = re.compile(r"\s*+(?://(?![^\n]{0,200}(?i:verdict|score))[^\n]{0,200}+\n\s*+){0,8}+")
_WORD = re.compile(r"[\w.+%-]{1,64}+(?:/\d{1,9})?")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_CONSTANTS = {"true": True, "false": False, "null": None, "True": True, "False": False}
_CONSTANTS["None"] = None
_STRAY_BACKSLASH = re.compile(r"\\(?![/bfnrt]|u[0-9a-fA-F]{4})|\\(?=[bf][a-z]{2})")
_LATEX_BACKSLASH = re.compile(rf"{_STRAY_BACKSLASH.pattern}|\\(?=[nrt][a-z])")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\u00ad]")

_MAX_DEPTH = 64
# Work is counted in characters scanned. A step in Python costs as much as hundreds of them.
_MAX_WORK = 3_000_000
_STEP, _ESCAPE = 250, 8


class UnreadableError(ValueError):
    """The reply has no meaning, or more than one. The message never quotes it."""


class _NoObjectError(Exception):
    """What began like an object is none."""


class FoundObject(Struct, frozen=True):
    """`members` keeps repeated keys, which a dict would settle silently. Keys are `plain`."""

    source: str
    members: list[tuple[str, Any]]

    def values_of(self, key: str) -> list[Any]:
        return [value for name, value in self.members if name == key]


def plain(word: str) -> str:
    visible = word if word.isascii() else _INVISIBLE.sub("", word)
    return visible.strip().casefold()


class LooseParser:
    """Serves one reply. All its attempts share one allowance of work, which bounds the time."""

    def __init__(self) -> None:
        self._work = 0
        self._text, self._at, self._takes_bare_quotes = "", 0, False

    def spend(self, characters: int = 0) -> None:
        self._work += _STEP + characters
        if self._work > _MAX_WORK:
            raise UnreadableError("the reply holds too much JSON, or too much that is broken")

    def object_at(self, text: str, start: int) -> FoundObject | None:
        if flat := _FLAT_OBJECT.match(text, start):  # as nearly every reply is, so it is quick
            self.spend(_STEP * flat[0].count('":'))
            with suppress(ValueError):
                members = _DECODER.decode(flat[0])
                return FoundObject(flat[0], [(plain(key), value) for key, value in members])
        for takes_bare_quotes in (False, True):
            self._text, self._at, self._takes_bare_quotes = text, start, takes_bare_quotes
            try:
                return self._xml_arguments() if text[start] == "<" else self._object(depth=0)
            except _NoObjectError:
                continue
        return None

    def _object(self, depth: int) -> FoundObject:
        start = self._at
        members: list[tuple[str, Any]] = []
        closer = _CLOSERS[self._take("{(")]
        while self._has_more(closer, is_first=not members):
            key = plain(self._string() if self._peek() in _STRINGS else self._word())
            self._take(":" if closer == "}" else "=")
            is_text = self._takes_bare_quotes and key in _TEXT_KEYS and self._peek() in _STRINGS
            members.append((key, self._text_with_quotes() if is_text else self._value(depth + 1)))
        return FoundObject(self._text[start : self._at], members)

    def _xml_arguments(self) -> FoundObject:
        text, start, members = self._text, self._at, []
        while argument := _XML_ARGUMENT.match(text, self._at):
            end = text.find("</parameter>", argument.end())
            self.spend((len(text) if end < 0 else end) - self._at)
            if end < 0:
                raise _NoObjectError
            members.append((plain(argument[1]), text[argument.end() : end].strip()))
            self._at = end + len("</parameter>")
        if not members:
            raise _NoObjectError
        return FoundObject(text[start : self._at], members)

    def _value(self, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise _NoObjectError
        if (first := self._peek()) in _STRINGS:
            return self._string()
        if first == "{":
            return self._object(depth)
        if first == "[":
            self._at += 1
            values: list[Any] = []
            while self._has_more("]", is_first=not values):
                values.append(self._value(depth + 1))
            return values
        word = self._word()
        return json.loads(word) if _NUMBER.fullmatch(word) else _CONSTANTS.get(word, word)

    def _has_more(self, closer: str, *, is_first: bool) -> bool:
        """Step over a comma, or over the closer. A trailing comma is allowed."""
        self.spend()
        if not (
            is_first or _KEY_ON_NEXT_LINE.match(self._text, self._at) or self._peek() == closer
        ):
            self._take(",")
        if self._peek() == closer:
            self._at += 1
            return False
        return True

    def _string(self) -> str:
        quote = self._take("".join(_STRINGS))
        written = self._scan(_STRINGS[quote])
        self.spend(_ESCAPE * written.count("\\"))
        self._take(_CLOSERS[quote])
        return _unescaped(written)

    def _text_with_quotes(self) -> str:
        start = self._at + 1
        end = _TEXT_ENDS[self._text[self._at]].search(self._text, start)
        written = self._text[start : end.start() if end else None]
        self.spend(2 * len(written) + _ESCAPE * sum(map(written.count, "\\\"'\u201d")))
        # With a ballot's key in it, nobody can tell where the quotation ends.
        if not end or _QUOTED_BALLOT_KEY.search(written):
            raise _NoObjectError
        self._at = end.end()
        return _unescaped(written)

    def _word(self) -> str:
        if not (word := self._scan(_WORD)):
            raise _NoObjectError
        return word

    def _take(self, allowed: str) -> str:
        if not (found := self._peek()) or found not in allowed:
            raise _NoObjectError
        self._at += 1
        return found

    def _peek(self) -> str:
        self._scan(_GAP)
        return self._text[self._at : self._at + 1]

    def _scan(self, pattern: re.Pattern[str]) -> str:
        found = match[0] if (match := pattern.match(self._text, self._at)) else ""
        self._at += len(found)
        self._work += len(found)
        return found


def _unescaped(written: str) -> str:
    """One backslash that escapes nothing shows that the others may begin LaTeX too."""
    if "\\" not in written:
        return written
    for escape, code in (("\\\\", r"\u005c"), ('\\"', r"\u0022"), ("\\'", "'"), ('"', r"\u0022")):
        written = written.replace(escape, code)
    if _STRAY_BACKSLASH.search(written):
        written = _LATEX_BACKSLASH.sub(r"\\\\", written)
    text: str = json.loads(f'"{written}"', strict=False)
    return text
