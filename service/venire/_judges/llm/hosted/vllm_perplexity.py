"""A text's perplexity, from the log-probabilities that vLLM gives for a prompt that it echoes."""

import math
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import Struct

from venire._judges.llm.hosted.formats.openai import read_tokens
from venire._judges.llm.hosted.presets import Preset
from venire._schema.completion import Perplexity
from venire._schema.errors import JudgeError

_NO_PREFIX = "\n"  # a first token has no probability, so something must stand before the text
_IMPOSSIBLE = -9999.0  # what stands for minus infinity


class _VllmLogprobs(Struct):
    tokens: list[str]
    token_logprobs: list[float | None]


class _VllmChoice(Struct):
    index: int
    logprobs: _VllmLogprobs


class _VllmReply(Struct):
    choices: tuple[_VllmChoice, _VllmChoice]
    usage: Any = None


def url(chat_url: str) -> str:
    return chat_url.removesuffix("/chat/completions") + "/completions"


def body(model: str, *, prefix: str, text: str) -> dict[str, Any]:
    """The prefix also goes alone, to show where the text begins.

    `text_offset` cannot: it counts a start token's spelling, and miscounts split characters.
    """
    prefix = prefix or _NO_PREFIX
    prompts = [prefix, prefix + text]
    return {"model": model, "prompt": prompts, "echo": True, "logprobs": 1, "max_tokens": 0}


def read(body: bytes, preset: Preset) -> Perplexity:
    try:
        reply = msgspec.json.decode(body, type=_VllmReply)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise JudgeError("unreadable", "the reply has no prompt log-probabilities") from None
    tokens = read_tokens(reply.usage, preset)
    alone, whole = (choice.logprobs for choice in sorted(reply.choices, key=lambda c: c.index))
    pairs = zip(alone.tokens, whole.tokens, strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    # Where the text's start merges into the prompt's very first token, that one has no odds.
    of_text = whole.token_logprobs[max(shared, 1) :]
    logprobs = [each for each in of_text if each is not None and _IMPOSSIBLE < each <= 0]
    # Some servers ignore `echo`, and give the odds of what they wrote themselves.
    entries = len(alone.token_logprobs) + len(whole.token_logprobs)
    if tokens is None or entries != tokens.input or not 0 < len(logprobs) == len(of_text):
        detail = "the log-probabilities do not cover the text"
        raise JudgeError("unreadable", detail, tokens=tokens)
    mean_log = -math.fsum(logprobs) / len(logprobs)
    return Perplexity(mean_log=mean_log, text_tokens=len(logprobs), tokens=tokens)
