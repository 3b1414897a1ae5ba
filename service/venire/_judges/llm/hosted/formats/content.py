"""What all wire formats decide alike about a prompt, before each spells it in its own way."""

from collections.abc import Callable
from typing import Any

from venire._judges.llm.hosted.parameters import Parameters
from venire._schema.completion import Image, Prompt

Part = dict[str, Any]
_LEAST_CACHED_BYTES = 1800  # no vendor caches under 512 tokens


def user_parts(
    prompt: Prompt,
    text: Callable[[str], Part],
    image: Callable[[Image], Part],
    cached: Callable[[str], list[Part]] | None = None,
) -> list[Part]:
    """Images come first, so that the last thing a judge reads is ours and not the caller's.

    Only the text that recurs goes before them, where `cached` is given to mark it for the cache.
    """
    cut = (prompt.recurring_characters or 0) if cached else 0
    parts = cached(prompt.user[:cut]) if cached and cut else []
    for each in prompt.images:
        parts += [text(each.caption), image(each)] if each.caption else [image(each)]
    return [*parts, text(prompt.user[cut:])]


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{image.base64}"


def marks_system(prompt: Prompt, parameters: Parameters) -> bool:
    """Only what recurs between items is marked, as a cache write costs more than plain input."""
    return parameters.cache_marks and len(prompt.system.encode()) >= _LEAST_CACHED_BYTES


def marks_user(prompt: Prompt, parameters: Parameters) -> bool:
    return parameters.cache_marks and (prompt.recurring_characters or 0) >= _LEAST_CACHED_BYTES


def wants_odds(prompt: Prompt, parameters: Parameters) -> bool:
    return parameters.token_probabilities and prompt.odds_of is not None
