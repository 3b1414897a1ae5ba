"""Finds the chat messages in a value, and tells them from records that merely have a `role`."""

from typing import Any

from venire._panel.item.dialects import in_chat_form, is_thinking_part, message_in_response
from venire._panel.thinking import without_thinking

Message = dict[str, Any]

BODY_KEYS = ("content", "tool_calls", "function_call", "refusal")
THINKING_KEYS = ("reasoning_content", "reasoning", "thinking", "reasoning_text")
_ROLES = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "tool": "tool_result",
    "function": "tool_result",
}
# Only a model's message has these.
_MODEL_KEYS = frozenset({"model", "reasoning_details", "thinking_blocks", *THINKING_KEYS})
# What vendors wrap a message in. It is left out on purpose: it gives the author away.
_ENVELOPE_KEYS = _MODEL_KEYS | (
    {"role", "name", "id", "type", "tool_call_id", "annotations", "audio", "usage"}
    | {"stop_reason", "stop_sequence", "status", "provider_specific_fields", "cache_control"}
    | {"stop_details", "container", "context_management", "phase"}
)
# What logs add to a message. On anything else, these are data.
_LOG_KEYS = frozenset(
    {"timestamp", "created", "created_at", "uuid", "index", "finish_reason", "logprobs"}
    | {"provider", "metadata", "response_metadata", "usage_metadata", "latency_ms"}
)
_HOSTED_CALLS = tuple(
    f"{tool}_call"
    for tool in ("web_search", "file_search", "code_interpreter", "computer", "mcp", "shell")
)


def role_of(message: Message) -> str | None:
    role = message.get("role")
    return _ROLES.get(role.lower()) if isinstance(role, str) else None


def conversation_in(value: Any) -> tuple[list[Message], dict[str, Any]] | None:
    """Return its messages and the fields beside them, or None where the value is data."""
    match value:
        case {"object": "chat.completion", "choices": [{"message": message}]}:
            return conversation_in([message])
        case {"object": "response", "output": list(items)}:
            return conversation_in(items)
        case (
            {"messages": list(items)} | {"conversations": list(items)} | {"contents": list(items)}
        ) if "role" not in value:
            found = conversation_in(items)
            if not found or all(role_of(message) != "assistant" for message in found[0]):
                return None
            hidden = _MODEL_KEYS | _LOG_KEYS | {"usage"}
            return found[0], {k: v for k, v in value.items() if k not in hidden and v is not items}
        case dict():
            return conversation_in([message_in_response(value) or value])
        case list() if any(map(_is_opaque, value)):
            return [{"role": "assistant", "content": value}], {}
        case list() if any(map(is_thinking_part, value)) and any(map(_is_text_part, value)):
            is_geminis = any(isinstance(part, dict) and "thought" in part for part in value)
            key = "parts" if is_geminis else "content"
            return [in_chat_form({"role": "assistant", key: value})], {}
        case [_, *_]:
            messages = [as_message(item) for item in value]
            if any(map(_is_reasoning_item, value)):  # an item of a new kind must not expose it
                messages = [m if _is_message(m) else _said(m) for m in messages]
            return (messages, {}) if _is_conversation(messages) and not _is_log(value) else None
    return None


def as_message(item: Any) -> Any:
    """Put a message of any form that we know into the chat form. Anything else stays as it is."""
    match item := in_chat_form(item):
        case {"role": _}:
            return item
        case {"type": "function_call" | "custom_tool_call", "call_id": call_id}:
            return _call(item | {"id": call_id})
        case {"type": "function_call_output" | "custom_tool_call_output", "call_id": call_id}:
            return {"role": "tool", "tool_call_id": call_id, "content": item.get("output")}
        case {"type": "image_generation_call", "result": str(data)}:
            return _said({"type": "input_image", "image_url": f"data:image/png;base64,{data}"})
        case {"type": kind, "id": _} if kind in _HOSTED_CALLS:
            return _call({"name": kind.removesuffix("_call")} | item)
    return _said(item) if _is_reasoning_item(item) else item


def fields_of(message: Message) -> dict[str, Any]:
    """What a message holds that is no part of any form that we know."""
    return {key: message[key] for key in _extra_keys(message) if key not in _LOG_KEYS}


def _said(part: Any) -> Message:
    return {"role": "assistant", "content": [part]}


def _call(call: dict[str, Any]) -> Message:
    """A hosted tool's `status` is the only word of its failure, so that one stays."""
    hidden = ("call_id",) if call.get("status") == "failed" else ("call_id", "status")
    kept = {key: each for key, each in call.items() if key not in hidden}
    return {"role": "assistant", "tool_calls": [kept]}


def _is_conversation(messages: list[Any]) -> bool:
    if not all(map(_is_message, messages)):
        return False
    return not any(map(_extra_keys, messages)) or any(map(_is_no_record, messages))


def _is_log(items: list[Any]) -> bool:
    """Entries such as `{"type": "system", "content": …}`, with nobody speaking, are data."""
    return all(
        isinstance(item, dict)
        and (item.get("type") or item.get("from")) in ("system", "tool", "function")
        and item.keys() <= {"type", "content", "from", "value", "id", "name", *_LOG_KEYS}
        for item in items
    )


def _is_message(value: Any) -> bool:
    is_addressed = isinstance(value, dict) and role_of(value) is not None
    return is_addressed and any(key in value for key in BODY_KEYS)


def _extra_keys(message: Message) -> list[str]:
    others = (key for key in message if key not in BODY_KEYS and key not in _ENVELOPE_KEYS)
    return [key for key in others if message[key] not in (None, [], {})]  # `false` says something


def _is_no_record(message: Message) -> bool:
    """Whether it shows itself to be a message, whatever other keys it or its neighbours have."""
    content = message.get("content")
    if isinstance(content, list) and any(map(_is_opaque, content)):
        return True
    if role_of(message) != "assistant":
        return False
    return bool(
        any(message.get(key) for key in (*_MODEL_KEYS, "tool_calls", "function_call"))
        or (_extra_keys(message) and not fields_of(message))
        or (isinstance(content, str) and without_thinking(content) != content)
        or (isinstance(content, list) and any(isinstance(p, dict) and "type" in p for p in content))
    )


def _is_reasoning_item(item: Any) -> bool:
    match item:
        case {"type": "reasoning", "summary": list()} | {"type": "reasoning", "content": list()}:
            return True
    return False


def _is_text_part(part: Any) -> bool:
    is_text = isinstance(part, dict) and "text" in part and part.get("type", "text") == "text"
    return is_text and not part.get("thought")


def _is_opaque(part: Any) -> bool:
    """Whether this is a part of a message that must not be shown as its JSON."""
    match part:
        case {"type": "thinking", "thinking": str()} | {"type": "redacted_thinking"}:
            return True
        case {"type": "image", "source": {"type": _}} | {"type": "image_url" | "input_image"}:
            return True
    return False
