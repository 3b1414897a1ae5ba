"""OpenAI's Responses, which is the only way to some of its models."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Raw, Struct

from venire._judges.llm.hosted.formats.answer import (
    TokenCount,
    VendorAnswer,
    json_text,
    read_optional,
)
from venire._judges.llm.hosted.formats.content import (
    data_url,
    marks_system,
    marks_user,
    user_parts,
    wants_odds,
)
from venire._judges.llm.hosted.formats.openai import (
    CACHE_MARK,
    ONLY_MARKED_IS_CACHED,
    read_positions,
)
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._judges.llm.hosted.token_odds import ALTERNATIVES
from venire._schema.api.ballots import FailureKind
from venire._schema.completion import Image, Prompt, Tokens

_FAILURES: dict[str | None, FailureKind] = {
    "refusal": "refused",
    "content_filter": "refused",
    "failed": "unavailable",
    "cancelled": "unavailable",
    "queued": "unavailable",
    "in_progress": "unavailable",
}


class _ResponsesPart(Struct):
    type: str | None = None
    text: str | None = None
    logprobs: Any = None


class _ResponsesItem(Struct):
    type: str | None = None
    phase: str | None = None
    content: list[_ResponsesPart] | None = None
    arguments: Raw = Raw()


class _ResponsesIncomplete(Struct):
    reason: str | None = None


class _ResponsesReply(Struct):
    status: str | None = None
    output: list[_ResponsesItem] | None = None
    incomplete_details: _ResponsesIncomplete | None = None
    model: str | None = None
    usage: Any = None
    error: Any = None


class _ResponsesDetails(Struct):
    cached_tokens: TokenCount | None = None
    cache_write_tokens: TokenCount | None = None


class _ResponsesUsage(Struct):
    input_tokens: TokenCount
    output_tokens: TokenCount | None = None
    input_tokens_details: _ResponsesDetails | None = None


def url(base_url: str, model: str) -> str:
    return base_url.removesuffix("/responses") + "/responses"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    mark = CACHE_MARK if marks_system(prompt, parameters) else {}
    system = {"role": "developer", "content": [_text(prompt.system) | mark]}
    user = user_message(prompt, marked=marks_user(prompt, parameters))
    fields = {
        "model": model,
        "input": [system, user] if prompt.system else [user],
        "max_output_tokens": parameters.max_output_tokens,
        **parameters.extras,
    }
    if prompt.schema and parameters.json_mode == "json_schema":
        schema = {"type": "json_schema", "name": "ballot", "schema": prompt.schema, "strict": True}
        fields["text"] = {"format": schema}
    elif prompt.schema and parameters.json_mode == "json_object":
        fields["text"] = {"format": {"type": "json_object"}}
    if parameters.temperature is not None:
        fields["temperature"] = parameters.temperature
    if parameters.effort:
        fields["reasoning"] = {"effort": parameters.effort}
    if wants_odds(prompt, parameters):
        fields |= {"include": ["message.output_text.logprobs"], "top_logprobs": ALTERNATIVES}
    return fields | ONLY_MARKED_IS_CACHED if parameters.cache_marks else fields


def user_message(prompt: Prompt, *, marked: bool = False) -> dict[str, Any]:
    content = user_parts(prompt, _text, _image, _cached if marked else None)
    return {"role": "user", "content": content}


def _text(text: str) -> dict[str, Any]:
    return {"type": "input_text", "text": text}


def _cached(text: str) -> list[dict[str, Any]]:
    return [_text(text) | CACHE_MARK]


def _image(image: Image) -> dict[str, Any]:
    return {"type": "input_image", "image_url": data_url(image), "detail": "auto"}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    return {
        "temperature": "temperature",
        "effort": "reasoning[_. ]effort|^reasoning$",
        "json_mode": r"text\.format|json[_ ](?:schema|object|mode)|structured outputs?",
        "token_probabilities": "(?:top_)?logprobs|^include$",
        "cache_marks": "prompt_cache_(?:options|breakpoint)",
        "store": "store",
    }


def read(body: bytes, preset: Preset) -> VendorAnswer:
    reply = msgspec.json.decode(body, type=_ResponsesReply)
    tokens = read_tokens(reply.usage)
    if reply.error:
        return VendorAnswer(error=reply.error, tokens=tokens)
    if reply.output is None and reply.status is None:
        return VendorAnswer(failure="unavailable", tokens=tokens)
    parts = [
        part
        for item in reply.output or ()
        if item.type == "message" and item.phase != "commentary"
        for part in item.content or ()
    ]
    texts = [part for part in parts if part.type == "output_text"]
    ending = (reply.incomplete_details or _ResponsesIncomplete()).reason or reply.status
    if any(part.type == "refusal" for part in parts):
        ending = "refusal"
    return VendorAnswer(
        text="".join(part.text or "" for part in texts),
        tool_inputs=[
            json_text(i.arguments) for i in reply.output or () if i.type == "function_call"
        ],
        tokens=tokens,
        served_model=reply.model,
        ending=ending,
        failure=_FAILURES.get(ending, "truncated" if reply.status == "incomplete" else None),
        positions=[position for part in texts for position in read_positions(part.logprobs)],
    )


def read_tokens(reported: object) -> Tokens | None:
    usage = read_optional(reported, _ResponsesUsage)
    if usage is None:
        return None
    cache = usage.input_tokens_details or _ResponsesDetails()
    return Tokens(
        input=usage.input_tokens,
        output=usage.output_tokens or 0,
        cache_read=cache.cached_tokens or 0,
        cache_write=cache.cache_write_tokens or 0,
    )
