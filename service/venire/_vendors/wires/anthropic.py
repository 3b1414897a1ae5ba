"""Anthropic's Messages."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from venire._contract.ballots import FailureKind
from venire._exchange import Prompt, Tokens
from venire._vendors.parameters import Parameters
from venire._vendors.presets import Preset
from venire._vendors.wires.answer import Answer, TokenCount, read_usage

_FAILURES: dict[str | None, FailureKind] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "pause_turn": "truncated",
    "refusal": "refused",
    "tool_use": "unreadable",
    "schema_enforcement_failed": "unreadable",
}


class _Block(Struct):
    type: str | None = None
    text: str | None = None


class _Reply(Struct):
    content: list[_Block] | None = None
    stop_reason: str | None = None
    model: str | None = None
    usage: Any = None
    error: Any = None


class _Usage(Struct):
    input_tokens: TokenCount  # leaves out both cache counts
    output_tokens: TokenCount | None = None
    cache_read_input_tokens: TokenCount | None = None
    cache_creation_input_tokens: TokenCount | None = None


def url(base_url: str, model: str) -> str:
    return base_url.removesuffix("/v1/messages").removesuffix("/v1") + "/v1/messages"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    """There is no temperature: this version of the API rejects one for every model."""
    fields = {
        "model": model,
        "max_tokens": parameters.max_output_tokens,
        "system": prompt.system,
        "messages": [{"role": "user", "content": prompt.user}],
    }
    output: dict[str, Any] = {}
    if prompt.schema and parameters.json_mode == "json_schema":
        output["format"] = {"type": "json_schema", "schema": prompt.schema}
    if parameters.effort:
        output["effort"] = parameters.effort
    return fields | {"output_config": output} if output else fields


def spellings(parameters: Parameters) -> Mapping[str, str]:
    # A complaint about `output_config` as a whole takes its parts away one by one.
    whole = r"output_config(?!\.\w)"
    names = {"effort": f"effort|{whole}"}
    if parameters.json_mode == "json_schema":
        names["json_mode"] = rf"output_config\.format|output[_ ]format|structured outputs?|{whole}"
    return names


def read(body: bytes, preset: Preset) -> Answer:
    reply = msgspec.json.decode(body, type=_Reply)
    tokens = _tokens(reply.usage)
    if reply.error:
        return Answer(error=reply.error, tokens=tokens)
    if reply.content is None and reply.stop_reason is None:
        return Answer(failure="unavailable", tokens=tokens)
    return Answer(
        text="".join(block.text or "" for block in reply.content or () if block.type == "text"),
        tokens=tokens,
        served_model=reply.model,
        ending=reply.stop_reason,
        failure=_FAILURES.get(reply.stop_reason),
    )


def _tokens(reported: object) -> Tokens | None:
    usage = read_usage(reported, _Usage)
    if usage is None:
        return None
    cache_read = usage.cache_read_input_tokens or 0
    cache_write = usage.cache_creation_input_tokens or 0
    return Tokens(
        input=usage.input_tokens + cache_read + cache_write,
        output=usage.output_tokens or 0,
        cache_read=cache_read,
        cache_write=cache_write,
    )
