"""Turns what callers send (text, chat messages, any JSON) into what a judge reads."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from venire._errors import ProblemError
from venire._exchange import Image
from venire._judging.images import IMAGE_PARTS, image_of
from venire._judging.messages import (
    BODY_KEYS,
    OPENING_THOUGHT,
    THINKING_KEYS,
    as_message,
    conversation_in,
    fields_of,
    role_of,
)

_TEXT_PARTS = frozenset({"text", "input_text", "output_text"})
_THINKING_PARTS = frozenset({"thinking", "redacted_thinking", "reasoning"})
_MEDIA_PARTS = frozenset(
    {"image", "image_url", "input_image", "input_audio", "file", "input_file", "document"}
)
_MEDIA_KEYS = _MEDIA_PARTS | {"source", "data", "file_id", "file_data", "file_url"}
_CALL_PARTS = frozenset({"tool_use", "server_tool_use", "mcp_tool_use"})
_CALL_ENVELOPE_KEYS = frozenset({"id", "type", "name", "cache_control", "caller"})
_ARGUMENT_KEYS = frozenset({"arguments", "input", "args"})


class Turn(Struct, frozen=True, array_like=True, order=True):
    """One stretch of text. `role` is ours, never the caller's; plain text has none."""

    role: str
    text: str

    @property
    def is_image(self) -> bool:
        """Its text is then the image's caption."""
        return self.role.endswith("_image")


Passage = tuple[Turn, ...]
Thinking = Literal["keep", "drop"]


class Notes(Struct, kw_only=True):
    """What reading one passage leaves for the next."""

    calls: dict[str, int] = {}  # the number of each tool call so far
    images: dict[str, Image] = {}  # by caption
    thinking: Thinking | None = None  # for a candidate; elsewhere, tags in text are just text
    cut_thinking: bool = False

    def fork(self, *, thinking: Thinking = "drop") -> "Notes":
        """Return notes for a candidate, which goes on from the input but not from its rivals."""
        return Notes(calls=dict(self.calls), images=self.images, thinking=thinking)


def sources_of(context: str | list[str] | None) -> tuple[str, ...]:
    sources = [context] if isinstance(context, str) else context or []
    return tuple(source for source in sources if source.strip())


def optional_passage(value: Any, *, field: str, notes: Notes) -> Passage:
    if value is None or (isinstance(value, str) and not value.strip()):
        return ()
    return passage_of(value, field=field, notes=notes)


def passage_of(value: Any, *, field: str, notes: Notes) -> Passage:
    """Read a value as chat messages if it plainly is that, and else as text or JSON."""
    if isinstance(value, str):
        return (_speech("", value, notes),)
    if not (found := conversation_in(value)):
        return (Turn("", _as_text(value)),)
    messages, beside = found
    turns: list[Turn] = []
    for index, message in enumerate(messages):
        turns += _turns_of(message, notes, field=f"{field}[{index}]")
        turns += _fields(fields_of(message))
    return (*turns, *_fields(beside))


def transcript_of(messages: list[dict[str, Any]], *, field: str, notes: Notes) -> Passage:
    turns: list[Turn] = []
    for index, message in enumerate(map(as_message, messages)):
        place = f"{field}[{index}]"
        if role_of(message) is None:
            detail = "A message needs a `role`: system, developer, user, assistant or tool."
            raise ProblemError("invalid_request", detail, field=f"{place}.role")
        if not any(key in message for key in BODY_KEYS):
            detail = "A message needs `content` or `tool_calls`."
            raise ProblemError("invalid_request", detail, field=f"{place}.content")
        turns.extend(_turns_of(message, notes, field=place))
    return tuple(turns)


def _fields(fields: dict[str, Any]) -> list[Turn]:
    return [Turn("fields", _as_text(fields))] if fields else []


def _speech(role: str, text: str, notes: Notes) -> Turn:
    is_own = notes.thinking == "drop" and role in ("", "assistant")
    if is_own and (thought := OPENING_THOUGHT.match(text)):
        notes.cut_thinking = True
        text = text[thought.end() :]
    return Turn(role, text)


def _thoughts(holder: dict[str, Any], keys: tuple[str, ...], notes: Notes) -> list[Turn]:
    if notes.thinking != "keep":
        return []
    return [Turn("thinking", _as_text(holder[key])) for key in keys if holder.get(key)][:1]


def _turns_of(message: dict[str, Any], notes: Notes, *, field: str) -> Iterator[Turn]:
    role = role_of(message) or ""
    content = message.get("content")
    yield from _thoughts(message, THINKING_KEYS, notes)
    if role == "tool_result":
        yield from _tool_result(message.get("tool_call_id"), content, notes, field=field)
    elif isinstance(content, list):
        for index, part in enumerate(content):
            yield from _part_turns(role, part, notes, field=f"{field}.content[{index}]")
    elif content is not None:
        speaker = message.get("name") if role == "user" else None
        lead = f"{_as_text(speaker)}: " if speaker else ""
        yield _speech(role, lead + _as_text(content), notes)
    if message.get("refusal"):
        yield Turn(role, _as_text(message["refusal"]))
    calls = message.get("tool_calls") or message.get("function_call") or []
    for call in calls if isinstance(calls, list) else [calls]:
        yield _tool_call(call, notes)


def _part_turns(role: str, part: Any, notes: Notes, *, field: str) -> Iterator[Turn]:
    kind = str(part.get("type")) if isinstance(part, dict) else None
    # A tool's listing has entries of type "file" too, but they carry no payload.
    if kind in _MEDIA_PARTS and not _MEDIA_KEYS.isdisjoint(part) and not _is_text_document(part):
        if kind not in IMAGE_PARTS:
            detail = "Only text and images can be judged: this part holds audio or a file."
            raise ProblemError("invalid_request", detail, field=field)
        image = image_of(part, field=field)
        notes.images[image.caption] = image
        yield Turn(f"{role}_image", image.caption)
    elif kind in _TEXT_PARTS and "text" in part:
        text = _as_text(part["text"])
        yield _speech(role, text, notes) if role else Turn(role, text)
    elif kind in _CALL_PARTS:
        yield _tool_call(part, notes)
    elif kind == "tool_result":
        failed = " (failed)" if part.get("is_error") else ""
        yield from _tool_result(
            part.get("tool_use_id"), part.get("content"), notes, field=field, note=failed
        )
    elif kind in _THINKING_PARTS and role == "assistant":
        yield from _thoughts(part, (*THINKING_KEYS, "text", "content", "summary"), notes)
    else:
        yield Turn(role, _as_text(part))


def _is_text_document(part: dict[str, Any]) -> bool:
    return isinstance(source := part.get("source"), dict) and source.get("type") == "text"


def _tool_call(call: Any, notes: Notes) -> Turn:
    if not isinstance(call, dict):
        return Turn("tool_call", _as_text(call))
    function = call["function"] if isinstance(call.get("function"), dict) else call
    rest = {key: value for key, value in function.items() if key not in _CALL_ENVELOPE_KEYS}
    arguments = rest.popitem()[1] if len(rest) == 1 and rest.keys() <= _ARGUMENT_KEYS else rest
    name = _as_text(function.get("name", ""))
    return Turn("tool_call", f"{_number(call.get('id'), notes.calls)}{name}({_as_text(arguments)})")


def _tool_result(
    call_id: Any, content: Any, notes: Notes, *, field: str, note: str = ""
) -> Iterator[Turn]:
    turns = [Turn("", "" if content is None else _as_text(content))]
    if isinstance(content, list) and content:
        turns = [
            turn
            for index, part in enumerate(content)
            for turn in _part_turns("", part, notes, field=f"{field}.content[{index}]")
        ]
    text = "\n".join(turn.text for turn in turns if not turn.is_image)
    yield Turn("tool_result", f"{_number(call_id, notes.calls)}{text}{note}")
    yield from (Turn("tool_result_image", turn.text) for turn in turns if turn.is_image)


def _number(call_id: Any, numbers: dict[str, int]) -> str:
    """Pair calls with results by number, since an id such as `toolu_…` names the vendor."""
    if not isinstance(call_id, str):
        return ""
    return f"#{numbers.setdefault(call_id, len(numbers) + 1)} "


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
