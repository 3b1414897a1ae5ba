"""Keeping a call inside a stated context, for servers that would cut the input without a word."""

import string

from venire._errors import JudgeError
from venire._exchange import Prompt, Tokens

_TEMPLATE_TOKENS = 100  # what a chat template adds around the prompt
_LEAST_ROOM_TOKENS = 256  # a ballot needs about this much
_IMAGE_TOKENS = 1600  # a guess, since each model has its own rate; `check_not_cut` backs it up
_PROSE_BYTES = (string.ascii_letters + " ").encode()
_NON_ASCII_BYTES = bytes(range(128, 256))


def output_room(prompt: Prompt, *, context_tokens: int, wanted_tokens: int) -> int:
    """Return how many output tokens fit beside the prompt, or raise `too_long`."""
    estimate = _TEMPLATE_TOKENS + _high_estimate(prompt.system) + _high_estimate(prompt.user)
    estimate += sum(_IMAGE_TOKENS + _high_estimate(image.caption) for image in prompt.images)
    room = context_tokens - estimate
    if room < min(wanted_tokens, _LEAST_ROOM_TOKENS):
        raise JudgeError(
            "too_long",
            f"the prompt may take {estimate} tokens, which leaves no room to reply within "
            f"the judge's context_tokens of {context_tokens}",
        )
    return min(room, wanted_tokens)


def check_not_cut(tokens: Tokens, *, context_tokens: int) -> None:
    """Catch text such as base64 that beats the estimate: a full context has lost something."""
    if tokens.input + tokens.output >= context_tokens:
        detail = f"the call filled the judge's context_tokens of {context_tokens}"
        raise JudgeError("too_long", detail, tokens=tokens)


def _high_estimate(text: str) -> int:
    """Prose runs to over 4 letters a token, but a digit or a mark is often a token alone."""
    data = text.encode()
    rest = data.translate(None, _PROSE_BYTES)
    marks = len(rest.translate(None, _NON_ASCII_BYTES))
    return (len(data) - len(rest)) // 3 + (len(rest) - marks) // 2 + marks
