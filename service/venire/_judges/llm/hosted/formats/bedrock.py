"""Amazon Bedrock's Converse."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Raw, Struct

from venire._judges.llm.hosted.formats.answer import (
    TokenCount,
    VendorAnswer,
    json_text,
    read_optional,
    tokens_with_cache_apart,
)
from venire._judges.llm.hosted.formats.anthropic import effort_level, thinking_fields
from venire._judges.llm.hosted.formats.content import marks_system, marks_user, user_parts
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._schema.api.ballots import FailureKind
from venire._schema.completion import Image, Prompt, Tokens

_FAILURES: dict[str | None, FailureKind] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "guardrail_intervened": "refused",  # the text is then the guardrail's, not the model's
    "content_filtered": "refused",
    "refusal": "refused",
    "tool_use": "unreadable",
    "malformed_model_output": "unreadable",
    "malformed_tool_use": "unreadable",
}


class _BedrockToolUse(Struct):
    input: Raw = Raw()


class _BedrockBlock(Struct, rename="camel"):
    text: str | None = None
    tool_use: _BedrockToolUse | None = None


class _BedrockMessage(Struct):
    content: list[_BedrockBlock] = []


class _BedrockOutput(Struct):
    message: _BedrockMessage | None = None


class _BedrockReply(Struct, rename="camel"):
    output: _BedrockOutput | None = None
    stop_reason: str | None = None
    usage: Any = None


class _BedrockUsage(Struct, rename="camel"):
    input_tokens: TokenCount  # leaves out both cache counts
    output_tokens: TokenCount | None = None
    cache_read_input_tokens: TokenCount | None = None
    cache_write_input_tokens: TokenCount | None = None


def url(base_url: str, model: str) -> str:
    return f"{base_url}/model/{quote(model, safe='')}/converse"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    inference: dict[str, Any] = {"maxTokens": parameters.max_output_tokens}
    if parameters.temperature is not None:
        inference["temperature"] = parameters.temperature
    system = [_text(prompt.system)] if prompt.system else []
    if marks_system(prompt, parameters):
        system = _cached(prompt.system)
    cached = _cached if marks_user(prompt, parameters) else None
    output: dict[str, Any] = {}
    if prompt.schema and parameters.json_mode == "json_schema":
        schema = {"name": "ballot", "schema": msgspec.json.encode(prompt.schema).decode()}
        output["textFormat"] = {"type": "json_schema", "structure": {"jsonSchema": schema}}
    own_fields = thinking_fields(parameters)
    if parameters.effort and parameters.effort_fields:
        own_fields = parameters.effort_fields
    elif effort := effort_level(parameters):
        output["effort"] = effort
    fields = {
        "system": system,
        "messages": [{"role": "user", "content": user_parts(prompt, _text, _image, cached)}],
        "inferenceConfig": inference,
        "outputConfig": output,
        "additionalModelRequestFields": own_fields,
    }
    return {name: value for name, value in fields.items() if value}


def _text(text: str) -> dict[str, Any]:
    return {"text": text}


def _cached(text: str) -> list[dict[str, Any]]:
    return [_text(text), {"cachePoint": {"type": "default"}}]


def _image(image: Image) -> dict[str, Any]:
    kind = image.media_type.removeprefix("image/")
    return {"image": {"format": kind, "source": {"bytes": image.base64}}}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    # Bedrock passes on the model maker's errors, with the maker's parameter names.
    whole = r"output_?config(?!\.\w)"
    names = {}
    if parameters.json_mode == "json_schema":
        names["json_mode"] = rf"textformat|output_config\.format|structured outputs?|{whole}"
    return names | {
        "effort": f"(?:maxreasoning|reasoning_)?effort|thinking|reasoning(?:config)?|{whole}",
        "temperature": "temperature",
        "cache_marks": "cachepoint|cache_control|prompt caching",
    }


def read(body: bytes, preset: Preset) -> VendorAnswer:
    reply = msgspec.json.decode(body, type=_BedrockReply)
    tokens = _tokens(reply.usage)
    message = reply.output.message if reply.output else None
    if message is None and reply.stop_reason is None:
        return VendorAnswer(failure="unavailable", tokens=tokens)
    blocks = message.content if message else []
    return VendorAnswer(
        text="".join(block.text or "" for block in blocks),
        tool_inputs=[json_text(block.tool_use.input) for block in blocks if block.tool_use],
        tokens=tokens,
        ending=reply.stop_reason,
        failure=_FAILURES.get(reply.stop_reason),
    )


def _tokens(reported: object) -> Tokens | None:
    usage = read_optional(reported, _BedrockUsage)
    if usage is None:
        return None
    return tokens_with_cache_apart(
        fresh=usage.input_tokens,
        output=usage.output_tokens,
        cache_read=usage.cache_read_input_tokens,
        cache_write=usage.cache_write_input_tokens,
    )
