"""What all wire formats decide alike about a prompt, before each spells it in its own way."""

from collections.abc import Callable
from typing import Any

from venire._exchange import Image, Prompt
from venire._vendors.parameters import Parameters

Part = dict[str, Any]
_LEAST_CACHED_BYTES = 1800  # no vendor caches under 512 tokens


def user_parts(
    prompt: Prompt, text: Callable[[str], Part], image: Callable[[Image], Part]
) -> list[Part]:
    """Images come first, so that the last thing a judge reads is ours and not the caller's."""
    parts = []
    for each in prompt.images:
        parts += [text(each.caption), image(each)] if each.caption else [image(each)]
    return [*parts, text(prompt.user)]


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{image.base64}"


def marks_system(prompt: Prompt, parameters: Parameters) -> bool:
    """Only the system text recurs between items, and a cache write costs more than plain input."""
    return parameters.cache_marks and len(prompt.system.encode()) >= _LEAST_CACHED_BYTES


def wants_odds(prompt: Prompt, parameters: Parameters) -> bool:
    return parameters.token_probabilities and prompt.odds_of is not None
