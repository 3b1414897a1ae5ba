"""Rewrites LangChain's, Gemini's, Bedrock's and ShareGPT's messages into the chat form."""

from typing import Any

_LANGCHAIN_ROLES = {"human": "user", "ai": "assistant", "system": "system"}
_LANGCHAIN_ROLES |= {"tool": "tool", "function": "tool"}
_LANGCHAIN_KEYS = frozenset(
    {"type", "additional_kwargs", "response_metadata", "usage_metadata", "example", "artifact"}
    | {"invalid_tool_calls", "tool_call_chunks", "chunk_position"}
)
_LANGCHAIN_EXTRAS = ("reasoning_content", "reasoning", "tool_calls", "function_call", "refusal")
_SHAREGPT_ROLES = {
    **dict.fromkeys(("human", "user"), "user"),
    **dict.fromkeys(("gpt", "chatgpt", "bard", "bing", "assistant", "model"), "assistant"),
    **dict.fromkeys(("tool", "observation", "function", "function_response"), "tool"),
    "system": "system",
    "function_call": "assistant",
}
_SHAREGPT_KEYS = frozenset({"from", "value", "weight", "loss", "markdown"})
_BEDROCK_PARTS = frozenset(
    {"text", "reasoningContent", "toolUse", "toolResult", "image", "document", "cachePoint"}
    | {"citationsContent", "guardContent"}
)
# What a server or an SDK puts beside a message, and nothing that could be the user's own data.
_RESPONSE_KEYS = frozenset(
    {"id", "type", "index", "model", "created", "created_at", "usage", "logprobs", "done"}
    | {"finish_reason", "native_finish_reason", "stop_reason", "done_reason", "total_duration"}
    | {"load_duration", "prompt_eval_count", "prompt_eval_duration", "eval_count", "eval_duration"}
    | {"uuid", "session_id", "parent_tool_use_id", "content_filter_results"}
)
# Gemini's REST API and its Python SDK spell each name differently.
_GEMINI_NAMES = {
    "function_call": "functionCall",
    "function_response": "functionResponse",
    "inline_data": "inlineData",
    "file_data": "fileData",
    "thought_signature": "thoughtSignature",
}


def in_chat_form(item: Any) -> Any:
    """Return the very same object where it is none of these."""
    match item:
        case {"lc": 1, "id": [*_, str(kind)], "kwargs": dict(fields)} if "Message" in kind:
            return _langchain(fields | {"type": kind}) or item
        case {"type": str(kind), "data": {"content": _} as fields}:
            return _langchain(fields | {"type": kind}) or item
        case {"role": str(), "parts": list(parts)} if not item.get("content") or any(
            map(is_thinking_part, parts)  # Vercel's `content` repeats the text of its parts
        ):
            rest = {key: each for key, each in item.items() if key != "parts"}
            return rest | {"content": [new for part in parts for new in _gemini_part(part)]}
        case {"role": _, "content": [_, *_] as parts} if all(map(_is_bedrock_part, parts)):
            return item | {"content": [new for part in parts for new in _bedrock_part(part)]}
        case {"role": "assistant", "channel": "analysis" | "final", "content": _}:
            return _harmony(item)
        case {"content": _, "additional_kwargs": dict(), "response_metadata": dict(made)} if (
            made and item.get("type", "chat") == "chat" and item.get("role") in (None, "assistant")
        ):
            return _langchain(item | {"type": "ai"})
        case {"role": _}:
            return item
        case {"type": str(), "content": str() | list()}:
            return _langchain(item) or item
        case {"from": str(speaker), "value": str(text)} if speaker.lower() in _SHAREGPT_ROLES:
            rest = {key: each for key, each in item.items() if key not in _SHAREGPT_KEYS}
            return rest | {"role": _SHAREGPT_ROLES[speaker.lower()], "content": text}
    return item


def message_in_response(value: Any) -> Any:
    """Return the message of a vendor's whole response, or None."""
    match value:
        case {"candidates": [{"content": {"parts": list()} as content}]}:
            return content | {"role": "model"}
        case {"content": {"role": "model", "parts": list()} as content}:  # one of those candidates
            return content if value.keys() & {"finishReason", "finish_reason"} else None
        case {"output": {"message": {"role": "assistant"} as message}, "stopReason": _}:
            return message
        case {"model": _, "choices": [{"message": {"role": "assistant"} as message}]}:
            return message
        case {"object": "text_completion", "choices": [{"text": str(text)}]}:
            return {"role": "assistant", "content": text}
        case {"message": {"role": "assistant"} as message, **rest}:  # a choice, Ollama or Cohere
            return message if rest and rest.keys() <= _RESPONSE_KEYS else None
        case {"model": _, "done": True, "response": str(text)}:  # Ollama's /api/generate
            return {"role": "assistant", "content": text, "thinking": value.get("thinking")}
    return None


def is_thinking_part(part: Any) -> bool:
    match part:
        case {"thought": True, "text": str()} | {"reasoningContent": dict()}:
            return True
        case {"type": "reasoning" | "reasoning_content" | "think" as kind}:
            return kind in part or "text" in part
    return False


def _harmony(item: dict[str, Any]) -> dict[str, Any]:
    message = {key: each for key, each in item.items() if key != "channel"}
    thought = [{"type": "thinking", "thinking": item["content"]}]
    return message | {"content": thought} if item["channel"] == "analysis" else message


def _langchain(item: dict[str, Any]) -> dict[str, Any] | None:
    kind = item["type"].removesuffix("Chunk").removesuffix("Message").lower()
    if kind not in _LANGCHAIN_ROLES:
        return None
    extras = found if isinstance(found := item.get("additional_kwargs"), dict) else {}
    message = {key: extras[key] for key in _LANGCHAIN_EXTRAS if extras.get(key)}
    message |= {key: each for key, each in item.items() if key not in _LANGCHAIN_KEYS and each}
    calls = [*_listed(item.get("tool_calls")), *_listed(item.get("invalid_tool_calls"))]
    content = item.get("content") or None
    if calls:
        message["tool_calls"] = calls
        if isinstance(content, list):  # a vendor's own parts repeat each call
            content = [part for part in content if not _repeats_a_call(part)]
    if kind == "tool" and item.get("status") == "error":
        result = {"tool_use_id": item.get("tool_call_id"), "content": content, "is_error": True}
        return {"role": "user", "content": [{"type": "tool_result", **result}]}
    return message | {"role": _LANGCHAIN_ROLES[kind], "content": content}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _repeats_a_call(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in ("tool_use", "tool_call", "function_call")


def _gemini_part(part: Any) -> list[Any]:
    match part:  # Vercel and OpenTelemetry call theirs `parts` too
        case {"type": "step-start"}:
            return []
        case {"type": "text", "content": str(text)}:
            return [{"type": "text", "text": text}]
    if not isinstance(part, dict) or "type" in part:
        return [part]
    given = {_GEMINI_NAMES.get(key, key): each for key, each in part.items() if each is not None}
    given.pop("thoughtSignature", None)
    match given:
        case {"thought": True}:
            return [{"type": "thinking", "thinking": given.get("text", "")}]
        case {"text": text}:
            return [{"type": "text", "text": text}]
        case {"functionCall": dict(call)}:
            return [_call(call.get("id"), call.get("name"), call.get("args"))]
        case {"functionResponse": dict(result)}:
            return [_result(result.get("id"), result.get("response"))]
        case {"inlineData": {"data": data} as blob}:
            is_image = str(blob.get("mimeType") or blob.get("mime_type")).startswith("image/")
            # The Python SDK writes base64 in its alphabet for URLs.
            data = str(data).replace("-", "+").replace("_", "/")
            return [{"type": "image" if is_image else "file", "data": data}]
        case {"fileData": stored}:
            return [{"type": "file", "file": stored}]
    return [given] if given else []


def _is_bedrock_part(part: Any) -> bool:
    return isinstance(part, dict) and len(part) == 1 and part.keys() <= _BEDROCK_PARTS


def _bedrock_part(part: Any) -> list[Any]:
    match part:
        case {"text": text} | {"json": text} | {"guardContent": {"text": {"text": text}}}:
            return [{"type": "text", "text": text}]
        case {"reasoningContent": {"reasoningText": {"text": text}}}:
            return [{"type": "thinking", "thinking": text}]
        case {"reasoningContent": _} | {"cachePoint": _}:
            return []
        case {"toolUse": dict(call)}:
            return [_call(call.get("toolUseId"), call.get("name"), call.get("input"))]
        case {"toolResult": dict(result)}:
            content = [
                new for each in _listed(result.get("content")) for new in _bedrock_part(each)
            ]
            failed = result.get("status") == "error"
            return [_result(result.get("toolUseId"), content) | {"is_error": failed}]
        case {"image": {"source": dict(source)}}:
            return [{"type": "image", "data": source.get("bytes")}]
        case {"document": {"source": dict(source)}} if "text" not in source:
            return [{"type": "file", "source": source}]
    return [part]


def _call(call_id: Any, name: Any, arguments: Any) -> dict[str, Any]:
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments or {}}


def _result(call_id: Any, content: Any) -> dict[str, Any]:
    return {"type": "tool_result", "tool_use_id": call_id, "content": content}
