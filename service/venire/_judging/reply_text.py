"""Finds the JSON objects in a judge's reply, among fences, prose and thinking."""

import json
import re
from typing import Any

from msgspec import Struct

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad"))
_THINKING = r"(?:think|thinking|thought|reasoning)"
END_OF_THINKING = re.compile(rf"</{_THINKING}>|\[/THINK\]", re.IGNORECASE)
_LANDMARK = re.compile(
    rf'(?P<object>\{{\s*")|(?P<open><{_THINKING}>|\[THINK\])|(?P<close>{END_OF_THINKING.pattern})',
    re.IGNORECASE,
)
_STRING = r'"(?:[^"\\]|\\.)*+"'
_STRING_OR_BRACE = re.compile(rf'{_STRING}|[{{}}"]', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])", re.DOTALL)
_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
# Each start may scan to the end of the text, so their number bounds the work.
_MAX_OBJECT_STARTS = 64


class UnreadableError(ValueError):
    """The reply has no meaning, or more than one. The message never quotes it."""


class FoundObject(Struct, frozen=True):
    """`members` keeps repeated keys, which a dict would settle silently."""

    source: str
    members: list[tuple[str, Any]]

    def values_of(self, key: str) -> list[Any]:
        return [value for name, value in self.members if plain(name) == key]


class ReplyText(Struct, frozen=True):
    objects: list[FoundObject]
    prose: str
    thinking: str


def plain(word: str) -> str:
    return word.translate(_INVISIBLE).strip().casefold()


def split_reply(text: str) -> ReplyText:
    """Separate top-level objects, the prose around them, and whatever was thinking."""
    objects: list[FoundObject] = []
    prose: list[str] = []
    thinking: list[str] = []
    position = starts = answer_start = 0
    while landmark := _LANDMARK.search(text, position):
        prose.append(text[position : landmark.start()])
        position = landmark.end()
        if landmark["open"]:
            position = _end_of_thinking(text, position)
            thinking.append(text[landmark.end() : position])
        elif landmark["close"]:
            # Some servers put the opening tag in the prompt: all so far was a draft.
            if objects and not text[position:].strip():
                raise UnreadableError("the reply is all thinking")
            thinking.append(text[answer_start:position])
            objects, prose, answer_start = [], [], position
        elif (starts := starts + 1) > _MAX_OBJECT_STARTS:
            raise UnreadableError("the reply holds too many JSON objects")
        elif found := _object_at(text, landmark.start()):
            objects.append(found)
            prose.append("\0")
            position = landmark.start() + len(found.source)
        else:
            prose.append(landmark["object"])
    return ReplyText(objects, "".join(prose) + text[position:], "\0".join(thinking))


def _end_of_thinking(text: str, position: int) -> int:
    if end := END_OF_THINKING.search(text, position):
        return end.end()
    raise UnreadableError("the reply's thinking never ends")


def _object_at(text: str, start: int) -> FoundObject | None:
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text, start):
        if token[0] == '"':
            return None  # a string that never closes
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            source = text[start : token.end()]
            members = _parse(source) or _parse(_mended(source))
            return FoundObject(source, members) if members else None
    return None


def _mended(source: str) -> str:
    """Drop trailing commas outside strings, and keep a stray backslash (LaTeX) as text."""
    source = _STRING_OR_TRAILING_COMMA.sub(lambda match: match[1] or "", source)
    return _ESCAPE.sub(lambda match: match[1] or "\\\\", source)


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=list)


def _parse(source: str) -> list[tuple[str, Any]] | None:
    try:
        members: list[tuple[str, Any]] = _DECODER.decode(source)
    except (ValueError, RecursionError):
        return None
    return members
