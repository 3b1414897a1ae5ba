"""Anthropic's Messages."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Raw, Struct

from venire._judges.llm.hosted.formats.answer import (
    TokenCount,
    VendorAnswer,
    json_text,
    read_optional,
    tokens_with_cache_apart,
)
from venire._judges.llm.hosted.formats.content import marks_system, marks_user, user_parts
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._schema.api.ballots import FailureKind
from venire._schema.completion import Image, Prompt, Tokens
from venire._schema.errors import JudgeError

_FAILURES: dict[str | None, FailureKind] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "pause_turn": "truncated",
    "refusal": "refused",
    "tool_use": "unreadable",
    "schema_enforcement_failed": "unreadable",
}
_LEAST_BUDGET_TOKENS = 1024
_BUDGET_SHARES = {"minimal": 0.0, "low": 0.25}  # of the output limit
_USUAL_BUDGET_SHARE = 0.75


class _AnthropicBlock(Struct):
    type: str | None = None
    text: str | None = None
    input: Raw = Raw()


class _AnthropicReply(Struct):
    content: list[_AnthropicBlock] | None = None
    stop_reason: str | None = None
    model: str | None = None
    usage: Any = None
    error: Any = None


class _AnthropicUsage(Struct):
    input_tokens: TokenCount  # leaves out both cache counts
    output_tokens: TokenCount | None = None
    cache_read_input_tokens: TokenCount | None = None
    cache_creation_input_tokens: TokenCount | None = None


def url(base_url: str, model: str) -> str:
    return base_url.removesuffix("/v1/messages").removesuffix("/v1") + "/v1/messages"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    """There is no temperature: this version of the API rejects one for every model."""
    cached = _cached if marks_user(prompt, parameters) else None
    user = user_parts(prompt, _text, _image, cached) if prompt.images or cached else prompt.user
    fields = {
        "model": model,
        "max_tokens": parameters.max_output_tokens,
        "messages": [{"role": "user", "content": user}],
        **thinking_fields(parameters),
    }
    if marks_system(prompt, parameters):
        fields["system"] = _cached(prompt.system)
    elif prompt.system:
        fields["system"] = prompt.system
    output: dict[str, Any] = {}
    if prompt.schema and parameters.json_mode == "json_schema":
        output["format"] = {"type": "json_schema", "schema": prompt.schema}
    if effort := effort_level(parameters):
        output["effort"] = effort
    return fields | {"output_config": output} if output else fields


def thinking_fields(parameters: Parameters) -> dict[str, Any]:
    """Claude's own switch, the same on every host. It is touched only for a chosen effort."""
    if not (parameters.effort_is_chosen and parameters.thinking and parameters.effort):
        return {}
    if parameters.effort == "none":
        return {"thinking": {"type": "disabled"}}
    if parameters.thinking == "budget":
        if parameters.max_output_tokens <= _LEAST_BUDGET_TOKENS:
            detail = (
                f"an output limit of {parameters.max_output_tokens} leaves no room for this "
                f"model's least thinking budget, of {_LEAST_BUDGET_TOKENS} tokens"
            )
            advice = "Raise `max_output_tokens`, or remove `reasoning_effort`."
            raise JudgeError("unavailable", detail, rejected=True, advice=advice)
        share = _BUDGET_SHARES.get(parameters.effort, _USUAL_BUDGET_SHARE)
        budget = max(_LEAST_BUDGET_TOKENS, int(share * parameters.max_output_tokens))
        return {"thinking": {"type": "enabled", "budget_tokens": budget}}
    return {"thinking": {"type": "adaptive"}} if parameters.thinking == "adaptive" else {}


def effort_level(parameters: Parameters) -> str | None:
    said_by_thinking = parameters.effort == "none" or parameters.thinking == "budget"
    return None if said_by_thinking else parameters.effort


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def _cached(text: str) -> list[dict[str, Any]]:
    return [_text(text) | {"cache_control": {"type": "ephemeral"}}]


def _image(image: Image) -> dict[str, Any]:
    source = {"type": "base64", "media_type": image.media_type, "data": image.base64}
    return {"type": "image", "source": source}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    # If an error names `output_config` as a whole, its parts are dropped one by one.
    whole = r"output_config(?!\.\w)"
    names = {"effort": f"effort|thinking|{whole}", "cache_marks": "cache_control"}
    if parameters.json_mode == "json_schema":
        names["json_mode"] = rf"output_config\.format|output[_ ]format|structured outputs?|{whole}"
    return names


def read(body: bytes, preset: Preset) -> VendorAnswer:
    reply = msgspec.json.decode(body, type=_AnthropicReply)
    tokens = _tokens(reply.usage)
    if reply.error:
        return VendorAnswer(error=reply.error, tokens=tokens)
    if reply.content is None and reply.stop_reason is None:
        return VendorAnswer(failure="unavailable", tokens=tokens)
    return VendorAnswer(
        text="".join(block.text or "" for block in reply.content or () if block.type == "text"),
        tool_inputs=[json_text(b.input) for b in reply.content or () if b.type == "tool_use"],
        tokens=tokens,
        served_model=reply.model,
        ending=reply.stop_reason,
        failure=_FAILURES.get(reply.stop_reason),
    )


def _tokens(reported: object) -> Tokens | None:
    usage = read_optional(reported, _AnthropicUsage)
    if usage is None:
        return None
    return tokens_with_cache_apart(
        fresh=usage.input_tokens,
        output=usage.output_tokens,
        cache_read=usage.cache_read_input_tokens,
        cache_write=usage.cache_creation_input_tokens,
    )
