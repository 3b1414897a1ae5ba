"""Amazon Bedrock's Converse."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from venire._contract.ballots import FailureKind
from venire._exchange import Image, Prompt, Tokens
from venire._vendors.parameters import Parameters
from venire._vendors.presets import Preset
from venire._vendors.wires.answer import Answer, TokenCount, read_optional, tokens_with_cache_apart
from venire._vendors.wires.anthropic import effort_level, thinking_fields
from venire._vendors.wires.content import marks_system, user_parts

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


class _Block(Struct):
    text: str | None = None


class _Message(Struct):
    content: list[_Block] = []


class _Output(Struct):
    message: _Message | None = None


class _Reply(Struct, rename="camel"):
    output: _Output | None = None
    stop_reason: str | None = None
    usage: Any = None


class _Usage(Struct, rename="camel"):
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
        system.append({"cachePoint": {"type": "default"}})
    output: dict[str, Any] = {}
    if prompt.schema and parameters.json_mode == "json_schema":
        schema = {"name": "ballot", "schema": msgspec.json.encode(prompt.schema).decode()}
        output["textFormat"] = {"type": "json_schema", "structure": {"jsonSchema": schema}}
    if effort := effort_level(parameters):
        output["effort"] = effort
    fields = {
        "system": system,
        "messages": [{"role": "user", "content": user_parts(prompt, _text, _image)}],
        "inferenceConfig": inference,
        "outputConfig": output,
        "additionalModelRequestFields": thinking_fields(parameters),
    }
    return {name: value for name, value in fields.items() if value}


def _text(text: str) -> dict[str, Any]:
    return {"text": text}


def _image(image: Image) -> dict[str, Any]:
    kind = image.media_type.removeprefix("image/")
    return {"image": {"format": kind, "source": {"bytes": image.base64}}}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    # Bedrock passes on the maker's own complaints, in the maker's spelling.
    whole = r"output_?config(?!\.\w)"
    names = {}
    if parameters.json_mode == "json_schema":
        names["json_mode"] = rf"textformat|output_config\.format|structured outputs?|{whole}"
    return names | {
        "effort": f"effort|thinking|{whole}",
        "temperature": "temperature",
        "cache_marks": "cachepoint|cache_control|prompt caching",
    }


def read(body: bytes, preset: Preset) -> Answer:
    reply = msgspec.json.decode(body, type=_Reply)
    tokens = _tokens(reply.usage)
    message = reply.output.message if reply.output else None
    if message is None and reply.stop_reason is None:
        return Answer(failure="unavailable", tokens=tokens)
    return Answer(
        text="".join(block.text or "" for block in (message or _Message()).content),
        tokens=tokens,
        ending=reply.stop_reason,
        failure=_FAILURES.get(reply.stop_reason),
    )


def _tokens(reported: object) -> Tokens | None:
    usage = read_optional(reported, _Usage)
    if usage is None:
        return None
    return tokens_with_cache_apart(
        fresh=usage.input_tokens,
        output=usage.output_tokens,
        cache_read=usage.cache_read_input_tokens,
        cache_write=usage.cache_write_input_tokens,
    )
