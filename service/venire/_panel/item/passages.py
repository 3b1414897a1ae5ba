"""Turns what callers send (text, chat messages, any JSON) into what a judge reads."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, Literal

import msgspec
from msgspec import Struct

from venire._panel.item.images import IMAGE_PARTS, image_of
from venire._panel.item.messages import (
    BODY_KEYS,
    THINKING_KEYS,
    as_message,
    conversation_in,
    fields_of,
    role_of,
)
from venire._panel.thinking import without_thinking
from venire._schema.api.request import Context, SourcePassage
from venire._schema.completion import Image
from venire._schema.errors import ProblemError

_TEXT_PARTS = frozenset({"text", "input_text", "output_text"})
_THINKING_PARTS = frozenset(
    {"thinking", "redacted_thinking", "reasoning", "reasoning_content", "think"}
)
_MEDIA_PARTS = frozenset(
    {"image", "image_url", "input_image", "input_audio", "file", "input_file", "document"}
)
_MEDIA_KEYS = _MEDIA_PARTS | {"source", "data", "file_id", "file_data", "file_url", "base64"}
_ASKING_ROLES = frozenset({"system", "user", "user_image"})
_CALL_PARTS = frozenset({"tool_use", "server_tool_use", "mcp_tool_use"})
_CALL_ENVELOPE_KEYS = frozenset({"id", "type", "name", "cache_control", "caller"})
_ARGUMENT_KEYS = frozenset({"arguments", "input", "args"})
# An escaped backslash is matched so that it is stepped over. Half a surrogate pair is left alone.
_ESCAPED_CHARACTERS = re.compile(
    r"\\\\|(?:\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u(?!00[0-9]|d[89a-f])[0-9a-f]{4})++", re.IGNORECASE
)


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


def sources_of(context: Context | list[str] | None) -> tuple[str, ...]:
    sources = [context] if isinstance(context, str) else without_ids(context or [])
    return tuple(source for source in sources if source.strip())


def without_ids(passages: Sequence[str | SourcePassage]) -> list[str]:
    return [each if isinstance(each, str) else each.text for each in passages]


def optional_passage(value: Any, *, field: str, notes: Notes) -> Passage:
    if value is None or (isinstance(value, str) and not value.strip()):
        return ()
    return passage_of(value, field=field, notes=notes)


def passage_of(value: Any, *, field: str, notes: Notes) -> Passage:
    """Read a value as chat messages if it plainly is that, and else as text or JSON."""
    if isinstance(value, str):
        return (_speech("", value, notes),)
    if not (found := conversation_in(value)):
        return (json_turn(value),)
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


def split_trace(outputs: list[Passage]) -> tuple[Passage, list[Passage]]:
    """Split off, as the input, what was said before the model first acted, if all share it."""
    leads = [tuple(takewhile(lambda turn: turn.role in _ASKING_ROLES, each)) for each in outputs]
    if len(set(leads)) > 1 or leads[0] in outputs:
        return (), outputs
    return leads[0], [output[len(leads[0]) :] for output in outputs]


def without_envelope(output: Any, *, keep_thinking: bool) -> Any:
    """Return an output as it was sent, less its thinking and what a vendor wraps a message in."""
    notes = Notes(thinking="keep" if keep_thinking else "drop")
    if isinstance(output, str):
        return _speech("", output, notes).text
    if not (found := conversation_in(output)):
        return output
    messages = [_bare_message(message, notes) for message in found[0]]
    return {"messages": messages, **found[1]} if found[1] else messages


def _bare_message(message: dict[str, Any], notes: Notes) -> dict[str, Any]:
    keeps = notes.thinking == "keep"
    keys = ("role", "name", "tool_call_id", *BODY_KEYS, *(THINKING_KEYS if keeps else ()))
    bare = {key: message[key] for key in keys if key in message} | fields_of(message)
    if keeps or role_of(message) != "assistant":
        return bare
    if isinstance(content := bare.get("content"), str):
        bare["content"] = _speech("assistant", content, notes).text
    elif isinstance(content, list):
        kinds = (str(part.get("type")) if isinstance(part, dict) else None for part in content)
        bare["content"] = [
            part | {"text": _speech("assistant", _as_text(part["text"]), notes).text}
            if kind in _TEXT_PARTS and "text" in part
            else part
            for part, kind in zip(content, kinds, strict=True)
            if kind not in _THINKING_PARTS
        ]
    return bare


def json_turn(value: Any) -> Turn:
    return Turn("", _as_text(value))


def _fields(fields: dict[str, Any]) -> list[Turn]:
    return [Turn("fields", _as_text(fields))] if fields else []


def _speech(role: str, text: str, notes: Notes) -> Turn:
    is_own = notes.thinking == "drop" and role in ("", "assistant")
    if is_own and (answer := without_thinking(text)) != text:
        notes.cut_thinking = True
        text = answer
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
        yield from _thoughts(part, (*THINKING_KEYS, "think", "text", "content", "summary"), notes)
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
    return Turn(
        "tool_call",
        f"{_number(call.get('id'), notes.calls)}{name}({_readable(_as_text(arguments))})",
    )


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
    text = "\n".join(_readable(turn.text) for turn in turns if not turn.is_image)
    yield Turn("tool_result", f"{_number(call_id, notes.calls)}{text}{note}")
    yield from (Turn("tool_result_image", turn.text) for turn in turns if turn.is_image)


def _number(call_id: Any, numbers: dict[str, int]) -> str:
    """Pair calls with results by number, since an id such as `toolu_…` names the vendor."""
    if not isinstance(call_id, str):
        return ""
    return f"#{numbers.setdefault(call_id, len(numbers) + 1)} "


def _readable(text: str) -> str:
    """Show as themselves the characters beyond ASCII that `json.dumps` wrote as escapes."""
    if "\\u" not in text:
        return text
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
        return _ESCAPED_CHARACTERS.sub(_unescaped, text)
    except (msgspec.DecodeError, RecursionError):
        return text


def _unescaped(escapes: re.Match[str]) -> str:
    return escapes[0] if len(escapes[0]) == 2 else msgspec.json.decode(f'"{escapes[0]}"', type=str)


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
