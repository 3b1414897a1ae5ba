"""Finds the objects in a judge's reply, among fences, prose, thinking and wrappers."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from venire._panel.loose_json import OBJECT_START, FoundObject, LooseParser, UnreadableError, plain
from venire._panel.thinking import CLOSING, MARK_START, MAX_BLOCKS, OPENING, end_of_block

__all__ = [
    "FoundObject",
    "ReplyText",
    "UnreadableError",
    "has_lost_wrapper",
    "plain",
    "split_reply",
]

_LANDMARK = re.compile(
    rf"{OBJECT_START}|{MARK_START}(?:(?P<open>{OPENING.pattern})|(?P<close>{CLOSING.pattern}))",
    re.IGNORECASE,
)
# What a tool call or a schema has around its values.
_ENVELOPE_KEYS = frozenset(
    {"name", "id", "type", "index", "role", "model", "status", "tool", "action", "title"}
    | {"required", "additionalproperties", "$schema"}
)
_NO_ANSWER_KEY = re.compile(
    r"draft|think|thought|reason|scratch|initial|first|previous|tentative|prelim|step|example"
    r"|quot|candidate|plan|reflect|guess"
)
# In the prose, a NUL stands for an object. Here one is a value in a larger object that is broken.
_MEMBER_OF_BROKEN = re.compile(r"""["'](\w{1,64}+)["']\s*+:\s*+\[?\s*+\0\s*+\]?\s*+(,?)""")
_THINKING_KINDS = ("think", "thinking", "thought", "reasoning")
_MAX_KEY_CHARACTERS = 64
_MAX_WRAPPERS = 8


class ReplyText(Struct, frozen=True):
    objects: list[FoundObject]
    wrapped: list[FoundObject]  # within `objects`, under a wrapper key or as a call's arguments
    prose: str
    thinking: str


def split_reply(text: str) -> ReplyText:
    """Separate top-level objects, the prose around them, and whatever was thinking."""
    text, parser = _unquoted(text), LooseParser()
    objects: list[FoundObject] = []
    prose: list[str] = []
    thinking: list[str] = []
    position = answer_start = 0
    while landmark := _LANDMARK.search(text, position):
        parser.spend()
        prose.append(text[position : landmark.start()])
        position = landmark.end()
        if len(thinking) > MAX_BLOCKS:
            raise UnreadableError("the reply holds too many blocks of thinking")
        if landmark["open"]:
            if (end := end_of_block(text, landmark)) is None:
                raise UnreadableError("the reply's thinking never ends")
            thinking.append(text[position:end])
            position = end
        elif landmark["close"]:
            # Some servers put the opening tag in the prompt: all so far was a draft.
            if objects and not text[position:].strip():
                raise UnreadableError("the reply is all thinking")
            thinking.append(text[answer_start:position])
            objects, prose, answer_start = [], [], position
        elif found := parser.object_at(text, landmark.start()):
            objects.append(found)
            prose.append("\0")
            position = landmark.start() + len(found.source)
        else:
            prose.append(landmark[0])
    wrapped = [inner for found in objects for inner in _wrapped_in(found, parser, depth=0)]
    return ReplyText(objects, wrapped, "".join(prose) + text[position:], "\0".join(thinking))


def has_lost_wrapper(prose: str) -> bool:
    """Whether an object lies in a broken one that, had it been whole, would have hidden it."""
    members = _MEMBER_OF_BROKEN.finditer(prose) if "\0" in prose else ()
    return any(found[2] or _NO_ANSWER_KEY.search(found[1].lower()) for found in members)


def _unquoted(text: str) -> str:
    """Undo a second encoding, which makes the whole reply one JSON string."""
    if text.lstrip().startswith('"'):
        with suppress(ValueError):
            return str(json.loads(text, strict=False))
    return text


def _wrapped_in(found: FoundObject, parser: LooseParser, *, depth: int) -> Iterator[FoundObject]:
    """A wrapper says nothing itself. With a second key of its own, it may be quoting."""
    own = [member for member in found.members if member[0] not in _ENVELOPE_KEYS]
    held = [(key, value) for key, value in own if value not in (None, "", [])]
    kinds = found.values_of("type") + found.values_of("name")
    if len(held) != 1 or depth == _MAX_WRAPPERS or any(kind in _THINKING_KINDS for kind in kinds):
        return
    [(key, value)] = held
    if len(key) > _MAX_KEY_CHARACTERS or key == "justification" or _NO_ANSWER_KEY.search(key):
        return
    for each in value if isinstance(value, list) else [value]:
        if inner := _as_object(each, parser):
            yield inner
            yield from _wrapped_in(inner, parser, depth=depth + 1)


def _as_object(value: Any, parser: LooseParser) -> FoundObject | None:
    """A tool call's arguments are often JSON within a string."""
    if isinstance(value, str) and (text := value.strip()).startswith("{"):
        found = parser.object_at(text, 0)
        return found if found and found.source == text else None
    return value if isinstance(value, FoundObject) else None
