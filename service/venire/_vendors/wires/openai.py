"""OpenAI's Chat Completions, which most other providers speak too."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from venire._contract.ballots import FailureKind
from venire._exchange import Image, Prompt, Tokens
from venire._vendors.parameters import Parameters
from venire._vendors.presets import Preset
from venire._vendors.token_odds import ALTERNATIVES, Position
from venire._vendors.wires.answer import Answer, TokenCount, read_optional
from venire._vendors.wires.content import data_url, marks_system, user_parts, wants_odds

_FAILURES: dict[str | None, FailureKind] = {
    "length": "truncated",
    "model_length": "truncated",
    "content_filter": "refused",
    "refusal": "refused",
    "tool_calls": "unreadable",
    "function_call": "unreadable",
    "repetition": "unreadable",
    "error": "unavailable",
    "abort": "unavailable",
    "insufficient_system_resource": "unavailable",
}


# Without this, newer models write every item to the cache, which costs more than plain input.
ONLY_MARKED_IS_CACHED = {"prompt_cache_options": {"mode": "explicit"}}
CACHE_MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}


class _Alternative(Struct):
    token: str
    logprob: float | None = None  # llama.cpp writes null for a probability of zero
    exact: list[Annotated[int, Meta(ge=0, le=255)]] | None = field(default=None, name="bytes")

    def spelling(self) -> bytes:
        return bytes(self.exact) if self.exact else self.token.encode()


class _Token(_Alternative):
    top_logprobs: list[_Alternative] = []


class _Part(Struct):
    type: str | None = None
    text: str | None = None


class _Message(Struct):
    content: str | list[_Part] | None = None  # Mistral sends parts, with its thinking among them
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    logprobs: Any = None
    error: Any = None


class _Reply(Struct):
    choices: list[_Choice] | None = None
    model: str | None = None
    usage: Any = None
    error: Any = None


class _Details(Struct):
    cached_tokens: TokenCount | None = None
    cache_write_tokens: TokenCount | None = None
    reasoning_tokens: TokenCount | None = None


class _Usage(Struct):
    prompt_tokens: TokenCount
    completion_tokens: TokenCount | None = None
    total_tokens: TokenCount | None = None
    prompt_cache_hit_tokens: TokenCount | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None
    cost: Annotated[float, Meta(ge=0, le=1e6)] | dict[str, Any] | None = None


def url(base_url: str, model: str) -> str:
    return base_url.removesuffix("/chat/completions") + "/chat/completions"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    fields = {
        "model": model,
        "messages": _messages(prompt, parameters),
        parameters.limit_field: parameters.max_output_tokens,
        **parameters.extras,
    }
    if prompt.schema and parameters.json_mode == "json_schema":
        schema = {"name": "ballot", "schema": prompt.schema, "strict": True}
        fields["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif prompt.schema and parameters.json_mode == "json_object":
        fields["response_format"] = {"type": "json_object"}
    if parameters.temperature is not None:
        fields["temperature"] = parameters.temperature
    if parameters.effort:
        fields["reasoning_effort"] = parameters.effort
    if wants_odds(prompt, parameters):
        fields |= {"logprobs": True, "top_logprobs": ALTERNATIVES}
    return fields | ONLY_MARKED_IS_CACHED if parameters.cache_marks else fields


def _messages(prompt: Prompt, parameters: Parameters) -> list[dict[str, Any]]:
    marked = marks_system(prompt, parameters)
    system = [_text(prompt.system) | CACHE_MARK] if marked else prompt.system
    user = user_parts(prompt, _text, _image) if prompt.images else prompt.user
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return messages if system else messages[1:]


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def _image(image: Image) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": data_url(image)}}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    return {
        "temperature": "temperature",
        "effort": "reasoning[_. ]?effort|support thinking",
        "json_mode": "response[_ ]?format|json[_ ](?:schema|object|mode)|structured outputs?",
        "limit_field": parameters.limit_field,
        "token_probabilities": "(?:top_)?log_?probs",
        "cache_marks": "prompt_cache_(?:options|breakpoint)",
        "store": "store",
        # A bare "provider" is in the text of every error that OpenRouter passes on.
        "provider": "require_parameters|requested parameters",
    }


def read(body: bytes, preset: Preset) -> Answer:
    reply = msgspec.json.decode(body, type=_Reply)
    tokens = read_tokens(reply.usage, preset)
    choice = reply.choices[0] if reply.choices else _Choice()
    if error := reply.error or choice.error:
        return Answer(error=error, tokens=tokens)
    if choice.message is None and choice.finish_reason is None:
        return Answer(failure="unavailable", tokens=tokens)
    message = choice.message or _Message()
    text = message.content or ""
    if isinstance(text, list):
        text = "".join(part.text or "" for part in text if part.type == "text")
    logprobs = choice.logprobs if isinstance(choice.logprobs, dict) else {}
    ending = "refusal" if message.refusal else choice.finish_reason
    return Answer(
        text=text,
        tokens=tokens,
        served_model=reply.model,
        ending=ending,
        failure=_FAILURES.get(ending),
        positions=read_positions(logprobs.get("content")),
    )


def read_positions(logprobs: object) -> list[Position]:
    return [
        Position(token.spelling(), [(each.spelling(), each.logprob) for each in token.top_logprobs])
        for token in (read_optional(logprobs, list[_Token]) if logprobs else None) or ()
    ]


def read_tokens(reported: object, preset: Preset) -> Tokens | None:
    usage = read_optional(reported, _Usage)
    if usage is None:
        return None
    cache = usage.prompt_tokens_details or _Details()
    output = usage.completion_tokens or 0
    if preset.counts_thinking_apart and usage.completion_tokens_details:
        output += usage.completion_tokens_details.reasoning_tokens or 0
    return Tokens(
        input=usage.prompt_tokens,
        # Some gateways count thinking in the total alone.
        output=max(output, (usage.total_tokens or 0) - usage.prompt_tokens),
        cache_read=cache.cached_tokens or usage.prompt_cache_hit_tokens or 0,
        cache_write=cache.cache_write_tokens or 0,
        billed_usd=usage.cost if isinstance(usage.cost, float) else None,
    )
