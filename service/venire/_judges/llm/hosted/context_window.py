"""Keeps a call within the context window, and notices where a server cut the input."""

import re
import string

from venire._schema.completion import Prompt, Tokens
from venire._schema.errors import JudgeError

_TEMPLATE_TOKENS = 100  # what a chat template adds around the prompt
LEAST_ROOM_TOKENS = 256  # a ballot needs about this much
_IMAGE_TOKENS = 1600  # a guess, since each model has its own rate; `check_not_cut` backs it up
_PROSE_BYTES = (string.ascii_letters + " ").encode()
_NON_ASCII_BYTES = bytes(range(128, 256))
_LONG_WORD = re.compile(r"\S{24,}")
_ENCODED_DATA = re.compile(r"[A-Za-z0-9+/]{64,}")
_LEAST_CUT_TOKENS = 1024  # a smaller count may be of the part that a server had not cached
_KEPT_TOKENS = 4  # Ollama keeps a few beyond the size that it cuts to
_TELLING_CHARS_PER_TOKEN = 32  # so much text shows a cut, and the rest need not be read


def prompt_estimate(prompt: Prompt) -> int:
    """Return a number of tokens that is meant to be too high."""
    estimate = _TEMPLATE_TOKENS + _high_estimate(prompt.system) + _high_estimate(prompt.user)
    return estimate + sum(_IMAGE_TOKENS + _high_estimate(image.caption) for image in prompt.images)


def output_room(prompt: Prompt, *, context_tokens: int, wanted_tokens: int) -> int:
    """Return how many output tokens fit beside the prompt, or raise `too_long`."""
    estimate = prompt_estimate(prompt)
    room = context_tokens - estimate
    if room < min(wanted_tokens, LEAST_ROOM_TOKENS):
        raise JudgeError(
            "too_long",
            f"the prompt may take {estimate} tokens, which leaves no room to reply within "
            f"the judge's context_tokens of {context_tokens}",
        )
    return min(room, wanted_tokens)


def check_not_cut(prompt: Prompt, tokens: Tokens, *, context_tokens: int | None) -> None:
    """Catch text that beats the estimate, such as base64, and a context smaller than was said."""
    if context_tokens and tokens.input + tokens.output >= context_tokens:
        detail = f"the call filled the judge's context_tokens of {context_tokens}"
        raise JudgeError("too_long", detail, tokens=tokens)
    if tokens.input >= _LEAST_CUT_TOKENS and _is_cut(prompt, tokens.input, context_tokens):
        detail = f"the server read only {tokens.input} tokens, so it cut the prompt"
        raise JudgeError("too_long", detail, tokens=tokens)


def _is_cut(prompt: Prompt, read_tokens: int, context_tokens: int | None) -> bool:
    text = prompt.system + prompt.user[: _TELLING_CHARS_PER_TOKEN * read_tokens]
    if read_tokens < _low_estimate(text):
        return True
    # Ollama cuts to half its context, and a context is mostly a power of two.
    sizes = (1 << (read_tokens.bit_length() - 1), (context_tokens or 0) // 2)
    if not any(0 <= read_tokens - size <= _KEPT_TOKENS for size in sizes):
        return False
    dense_chars = sum(map(len, _LONG_WORD.findall(text)))
    most = _high_estimate(_LONG_WORD.sub("", text)) + dense_chars
    return most + _IMAGE_TOKENS * len(prompt.images) > 2 * read_tokens


def _low_estimate(text: str) -> int:
    """Nearly every word is a token at least, and encoded data takes one for two characters."""
    encoded = (run for run in _ENCODED_DATA.findall(text) if len(set(run)) > 20)
    return (len(text.split()) + sum(map(len, encoded)) // 2) * 3 // 4


def _high_estimate(text: str) -> int:
    """Prose runs to over 4 letters a token, but a digit or a mark is often a token alone."""
    data = text.encode()
    rest = data.translate(None, _PROSE_BYTES)
    marks = len(rest.translate(None, _NON_ASCII_BYTES))
    return (len(data) - len(rest)) // 3 + (len(rest) - marks) // 2 + marks
