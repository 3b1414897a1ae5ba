"""OpenAI's Chat Completions, which most other providers speak too."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct, field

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
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._judges.llm.hosted.token_odds import ALTERNATIVES, Position
from venire._schema.api.ballots import FailureKind
from venire._schema.completion import Image, Prompt, Tokens

_FAILURES: dict[str | None, FailureKind] = {
    "length": "truncated",
    "model_length": "truncated",
    "max_tokens": "truncated",  # a gateway may pass on the word of the vendor behind it
    "model_context_window_exceeded": "truncated",
    "content_filter": "refused",
    "content_filtered": "refused",
    "guardrail_intervened": "refused",
    "safety": "refused",
    "recitation": "refused",
    "sensitive": "refused",
    "refusal": "refused",
    "tool_calls": "unreadable",
    "function_call": "unreadable",
    "repetition": "unreadable",
    "error": "unavailable",
    "abort": "unavailable",
    "network_error": "unavailable",
    "insufficient_system_resource": "unavailable",
}


# Without this, newer models write every item to the cache, which costs more than plain input.
ONLY_MARKED_IS_CACHED = {"prompt_cache_options": {"mode": "explicit"}}
CACHE_MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
_Cost = Annotated[float, Meta(ge=0, le=1e6)]


class _ChatAlternative(Struct):
    token: str
    logprob: float | None = None  # llama.cpp writes null for a probability of zero
    exact: list[Annotated[int, Meta(ge=0, le=255)]] | None = field(default=None, name="bytes")

    def spelling(self) -> bytes:
        return bytes(self.exact) if self.exact else self.token.encode()


class _ChatToken(_ChatAlternative):
    top_logprobs: list[_ChatAlternative] = []


class _ChatPart(Struct):
    type: str | None = None
    text: str | None = None


class _ChatFunction(Struct):
    arguments: Raw = Raw()


class _ChatToolCall(Struct):
    function: _ChatFunction | None = None


class _ChatMessage(Struct):
    content: str | list[_ChatPart] | None = None  # Mistral sends parts, its thinking among them
    refusal: str | None = None
    tool_calls: list[_ChatToolCall] | None = None
    function_call: _ChatFunction | None = None
    reasoning_content: Any = None
    reasoning: Any = None


class _ChatChoice(Struct):
    message: _ChatMessage | None = None
    finish_reason: str | None = None
    logprobs: Any = None
    error: Any = None


class _ChatReply(Struct):
    choices: list[_ChatChoice] | None = None
    model: str | None = None
    usage: Any = None
    error: Any = None


class _ChatDetails(Struct):
    cached_tokens: TokenCount | None = None
    cache_write_tokens: TokenCount | None = None
    reasoning_tokens: TokenCount | None = None


class _ChatCostDetails(Struct):
    upstream_inference_cost: _Cost


class _ChatUsage(Struct):
    prompt_tokens: TokenCount
    completion_tokens: TokenCount | None = None
    total_tokens: TokenCount | None = None
    prompt_cache_hit_tokens: TokenCount | None = None
    prompt_tokens_details: _ChatDetails | None = None
    completion_tokens_details: _ChatDetails | None = None
    cost: _Cost | dict[str, Any] | None = None
    is_byok: bool | None = None
    cost_details: Any = None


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
        fields |= {"temperature": parameters.temperature, **parameters.beside_temperature}
    if parameters.effort:
        fields["reasoning_effort"] = parameters.effort
    if wants_odds(prompt, parameters):
        fields |= {"logprobs": True, "top_logprobs": ALTERNATIVES}
    return fields | ONLY_MARKED_IS_CACHED if parameters.cache_marks else fields


def _messages(prompt: Prompt, parameters: Parameters) -> list[dict[str, Any]]:
    marked = marks_system(prompt, parameters)
    system = _cached(prompt.system) if marked else prompt.system
    cached = _cached if marks_user(prompt, parameters) else None
    user = user_parts(prompt, _text, _image, cached) if prompt.images or cached else prompt.user
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return messages if system else messages[1:]


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def _cached(text: str) -> list[dict[str, Any]]:
    return [_text(text) | CACHE_MARK]


def _image(image: Image) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": data_url(image)}}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    return {
        "temperature": "temperature|greedy sampling",  # Mistral's name for zero
        "effort": "reasoning[_. ]?effort|support thinking",
        "json_mode": "response[_ ]?format|json[_ ](?:schema|object|mode)|structured outputs?",
        "limit_field": parameters.limit_field,
        "token_probabilities": "(?:top_)?log_?probs",
        "cache_marks": "prompt_cache_(?:options|breakpoint)",
        "store": "store",
        # A bare "provider" is in the text of every error that OpenRouter passes on.
        "provider": "require_parameters|requested parameters",
    }


def read(body: bytes, preset: Preset) -> VendorAnswer:
    reply = msgspec.json.decode(body, type=_ChatReply)
    tokens = read_tokens(reply.usage, preset)
    choice = reply.choices[0] if reply.choices else _ChatChoice()
    if error := reply.error or choice.error:
        return VendorAnswer(error=error, tokens=tokens)
    if choice.message is None and choice.finish_reason is None:
        return VendorAnswer(failure="unavailable", tokens=tokens)
    message = choice.message or _ChatMessage()
    text = message.content or ""
    if isinstance(text, list):
        text = "".join(part.text or "" for part in text if part.type == "text")
    logprobs = choice.logprobs if isinstance(choice.logprobs, dict) else {}
    ending = "refusal" if message.refusal else choice.finish_reason
    functions = [*(call.function for call in message.tool_calls or ()), message.function_call]
    reasoning = message.reasoning_content or message.reasoning
    return VendorAnswer(
        text=text,
        tool_inputs=[json_text(function.arguments) for function in functions if function],
        reasoning=reasoning if isinstance(reasoning, str) else "",
        tokens=tokens,
        served_model=reply.model,
        ending=ending,
        # Gemini's compatible API adds a reason, as in "content_filter: RECITATION".
        failure=_FAILURES.get(ending and ending.partition(":")[0].lower()),
        positions=read_positions(logprobs.get("content")),
    )


def read_positions(logprobs: object) -> list[Position]:
    return [
        Position(token.spelling(), [(each.spelling(), each.logprob) for each in token.top_logprobs])
        for token in (read_optional(logprobs, list[_ChatToken]) if logprobs else None) or ()
    ]


def read_tokens(reported: object, preset: Preset) -> Tokens | None:
    usage = read_optional(reported, _ChatUsage)
    if usage is None:
        return None
    cache = usage.prompt_tokens_details or _ChatDetails()
    output = usage.completion_tokens or 0
    if preset.counts_thinking_apart and usage.completion_tokens_details:
        output += usage.completion_tokens_details.reasoning_tokens or 0
    return Tokens(
        input=usage.prompt_tokens,
        # Some gateways count thinking in the total alone.
        output=max(output, (usage.total_tokens or 0) - usage.prompt_tokens),
        cache_read=cache.cached_tokens or usage.prompt_cache_hit_tokens or 0,
        cache_write=cache.cache_write_tokens or 0,
        billed_usd=_billed_usd(usage),
    )


def _billed_usd(usage: _ChatUsage) -> float | None:
    if not isinstance(usage.cost, float):
        return None
    if not usage.is_byok:
        return usage.cost
    # With the user's own key at the upstream vendor, OpenRouter's `cost` is only its fee.
    details = read_optional(usage.cost_details, _ChatCostDetails)
    return usage.cost + details.upstream_inference_cost if details else None
