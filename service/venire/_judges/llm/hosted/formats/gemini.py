"""Google's `generateContent`."""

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
)
from venire._judges.llm.hosted.formats.content import user_parts, wants_odds
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._judges.llm.hosted.token_odds import ALTERNATIVES, Position
from venire._schema.api.ballots import FailureKind
from venire._schema.completion import Image, Prompt, Tokens

_FAILURES: dict[str | None, FailureKind] = {
    "MAX_TOKENS": "truncated",
    "CONTINUATION": "truncated",
    "SAFETY": "refused",
    "RECITATION": "refused",
    "LANGUAGE": "refused",
    "BLOCKLIST": "refused",
    "PROHIBITED_CONTENT": "refused",
    "SPII": "refused",
    "MODEL_ARMOR": "refused",
    "ESCALATION": "refused",
    "IMAGE_SAFETY": "refused",
    "IMAGE_PROHIBITED_CONTENT": "refused",
    "IMAGE_RECITATION": "refused",
    "PUP_LIMITED_DISABLED": "unauthorized",
    "MALFORMED_RESPONSE": "unreadable",
    "MALFORMED_FUNCTION_CALL": "unreadable",
    "UNEXPECTED_TOOL_CALL": "unreadable",
    "TOO_MANY_TOOL_CALLS": "unreadable",
    "MISSING_THOUGHT_SIGNATURE": "unreadable",
    "NO_IMAGE": "unreadable",
    "IMAGE_OTHER": "unreadable",
    "OTHER": "unavailable",
    "FINISH_REASON_UNSPECIFIED": "unavailable",
}


class _GeminiFunctionCall(Struct):
    args: Raw = Raw()


class _GeminiPart(Struct, rename="camel"):
    function_call: _GeminiFunctionCall | None = None
    text: str | None = None
    thought: bool | None = None


class _GeminiContent(Struct):
    parts: list[_GeminiPart] | None = None


class _GeminiToken(Struct, rename="camel"):
    token: str = ""
    log_probability: float = 0  # Google's JSON leaves out zeros


class _GeminiAlternatives(Struct):
    candidates: list[_GeminiToken] = []


class _GeminiLogprobs(Struct, rename="camel"):
    chosen_candidates: list[_GeminiToken]
    top_candidates: list[_GeminiAlternatives]


class _GeminiCandidate(Struct, rename="camel"):
    content: _GeminiContent | None = None
    finish_reason: str | None = None
    logprobs_result: Any = None


class _GeminiFeedback(Struct, rename="camel"):
    block_reason: str | None = None


class _GeminiReply(Struct, rename="camel"):
    candidates: list[_GeminiCandidate] | None = None
    prompt_feedback: _GeminiFeedback | None = None
    model_version: str | None = None
    usage_metadata: Any = None
    error: Any = None


class _GeminiUsage(Struct, rename="camel"):
    prompt_token_count: TokenCount
    candidates_token_count: TokenCount | None = None  # leaves out thinking
    thoughts_token_count: TokenCount | None = None
    cached_content_token_count: TokenCount | None = None


def url(base_url: str, model: str) -> str:
    # Aliases such as `gemini-flash-latest` exist only in the beta version.
    root = base_url if base_url.endswith(("/v1", "/v1beta")) else f"{base_url}/v1beta"
    if "/locations/" in base_url:  # Vertex
        root = f"{base_url}/publishers/google"
    return f"{root}/models/{quote(model.removeprefix('models/'), safe='')}:generateContent"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    generation: dict[str, Any] = {"maxOutputTokens": parameters.max_output_tokens}
    if prompt.schema and parameters.json_mode:
        generation["responseMimeType"] = "application/json"
        if parameters.json_mode == "json_schema":
            generation["responseJsonSchema"] = prompt.schema
    if parameters.temperature is not None:
        generation["temperature"] = parameters.temperature
    if parameters.effort:
        generation["thinkingConfig"] = {"thinkingLevel": parameters.effort.upper()}
    if wants_odds(prompt, parameters):
        generation |= {"responseLogprobs": True, "logprobs": ALTERNATIVES}
    fields: dict[str, Any] = {
        "contents": [{"role": "user", "parts": user_parts(prompt, _text, _image)}],
        "generationConfig": generation,
    }
    if prompt.system:
        fields["systemInstruction"] = {"parts": [_text(prompt.system)]}
    return fields


def _text(text: str) -> dict[str, Any]:
    return {"text": text}


def _image(image: Image) -> dict[str, Any]:
    return {"inlineData": {"mimeType": image.media_type, "data": image.base64}}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    return {
        "temperature": "temperature",
        "effort": "thinking[_ ]?(?:config|level)|thinking is|support thinking",
        "json_mode": "response_?(?:json_?schema|mime_?type)|json mode",
        "token_probabilities": "(?:response_?)?logprobs",
    }


def read(body: bytes, preset: Preset) -> VendorAnswer:
    reply = msgspec.json.decode(body, type=_GeminiReply)
    tokens = _tokens(reply.usage_metadata)
    if reply.error:
        return VendorAnswer(error=reply.error, tokens=tokens)
    if reply.prompt_feedback and reply.prompt_feedback.block_reason:
        return VendorAnswer(
            failure="refused", ending=reply.prompt_feedback.block_reason, tokens=tokens
        )
    if not reply.candidates:
        return VendorAnswer(failure="unavailable", tokens=tokens)
    candidate = reply.candidates[0]
    parts = candidate.content.parts if candidate.content else None
    return VendorAnswer(
        text="".join(part.text or "" for part in parts or () if not part.thought),
        tool_inputs=[
            json_text(p.function_call.args)
            for p in parts or ()
            if p.function_call and not p.thought
        ],
        tokens=tokens,
        served_model=reply.model_version,
        ending=candidate.finish_reason,
        failure=_FAILURES.get(candidate.finish_reason),
        positions=_positions(candidate.logprobs_result),
    )


def _positions(reported: object) -> list[Position]:
    result = read_optional(reported, _GeminiLogprobs) if reported else None
    if result is None or len(result.chosen_candidates) != len(result.top_candidates):
        return []
    return [
        Position(
            chosen.token.encode(),
            [(each.token.encode(), each.log_probability) for each in top.candidates],
        )
        for chosen, top in zip(result.chosen_candidates, result.top_candidates, strict=True)
    ]


def _tokens(reported: object) -> Tokens | None:
    usage = read_optional(reported, _GeminiUsage)
    if usage is None:
        return None
    return Tokens(
        input=usage.prompt_token_count,
        output=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
        cache_read=usage.cached_content_token_count or 0,
    )
