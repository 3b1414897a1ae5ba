"""Chat messages in cells: as lists, or as the text that a table makes of a list."""

import ast
import json
from contextlib import suppress
from typing import Any

from venire._datafiles.read.paths import json_in
from venire._panel.item.messages import BODY_KEYS, Message, as_message, conversation_in, role_of

_LONGEST_PYTHON_LITERAL = 2**20  # parsing one takes many times its size
# What a logged request holds beside its messages. None of it is part of the question.
_REQUEST_KEYS = frozenset(
    {"messages", "model", "temperature", "top_p", "max_tokens", "max_completion_tokens", "stream"}
    | {"tools", "tool_choice", "response_format", "stop", "seed", "n", "extra_headers"}
)


def parsed(value: Any) -> Any:
    """Return the list or object that a text spells, as JSON or as pandas does. Else the value."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    if (spelled := json_in(value)) is not value:
        return spelled
    if len(value) <= _LONGEST_PYTHON_LITERAL and ("'role'" in value or "'from'" in value):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return json_in(json.dumps(ast.literal_eval(value.strip())))
    return value


def messages_in(value: Any) -> list[Message] | None:
    """Return a value's messages, as they were written, or None where it is not a conversation."""
    match value:
        case {"messages": list(messages)} if value.keys() <= _REQUEST_KEYS:
            return messages_in(messages)
        case [list(messages)]:  # LangChain logs a batch of one
            return messages_in(messages)
        case dict():
            return messages_in([value])
        case [_, *_] if all(map(_is_message, value)):
            return list(value)
    return None


def is_chat(value: Any) -> bool:
    is_request = isinstance(value, dict) and "messages" in value
    return conversation_in(value) is not None or (is_request and messages_in(value) is not None)


def speaker(message: Message) -> str | None:
    """A tool's result is no turn of the user's, though Anthropic gives it that role."""
    neutral = as_message(message)
    content = neutral.get("content")
    parts = content if isinstance(content, list) else ()
    is_result = any(isinstance(p, dict) and p.get("type") == "tool_result" for p in parts)
    return "tool_result" if is_result else role_of(neutral)


def _is_message(item: Any) -> bool:
    message = as_message(item)
    is_addressed = isinstance(message, dict) and role_of(message) is not None
    return is_addressed and any(key in message for key in BODY_KEYS)
