"""OpenAI's Decisions: the odds of each choice, and no words."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from venire._judges.llm.hosted.formats.answer import VendorAnswer, read_optional
from venire._judges.llm.hosted.formats.responses import read_tokens, user_message
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._schema.completion import Prompt

_PLAIN_QUESTION = "Answer the question at the end of the input."


class _DecisionsOdds(Struct):
    value: str
    probability: Annotated[float, Meta(ge=0, le=1)]


class _DecisionsAnswer(Struct):
    type: str | None = None
    probabilities: Any = None


class _DecisionsReply(Struct):
    answers: list[_DecisionsAnswer] | None = None
    model: str | None = None
    usage: Any = None
    error: Any = None


def url(base_url: str, model: str) -> str:
    return base_url.removesuffix("/decisions") + "/decisions"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    """Every task is a `choice`: predicates and scores would give the same odds in other shapes."""
    question = {
        "type": "choice",
        "instructions": prompt.system or _PLAIN_QUESTION,
        "choices": [{"value": choice} for choice in prompt.choices],
    }
    return {"model": model, "input": [user_message(prompt)], "questions": [question]}


def spellings(parameters: Parameters) -> Mapping[str, str]:
    return {}


def read(body: bytes, preset: Preset) -> VendorAnswer:
    reply = msgspec.json.decode(body, type=_DecisionsReply)
    tokens = read_tokens(reply.usage)
    if reply.error:
        return VendorAnswer(error=reply.error, tokens=tokens)
    if not reply.answers:
        return VendorAnswer(failure="unavailable", tokens=tokens)
    answer = reply.answers[0]
    if answer.type == "refusal":
        return VendorAnswer(failure="refused", ending="refusal", tokens=tokens)
    odds = read_optional(answer.probabilities, list[_DecisionsOdds]) or []
    probabilities = {each.value: each.probability for each in odds}
    if len(reply.answers) > 1 or not 0 < len(probabilities) == len(odds):
        return VendorAnswer(failure="unreadable", tokens=tokens)
    return VendorAnswer(tokens=tokens, served_model=reply.model, probabilities=probabilities)
