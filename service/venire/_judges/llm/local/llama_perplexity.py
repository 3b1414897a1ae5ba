"""How likely a local model finds a given text. llama.cpp scores no prompt, so we walk the text."""

from msgspec import Struct

from venire._judges.llm.local.server import EngineServer
from venire._schema.errors import JudgeError

_IRRESISTIBLE_BIAS = 1000
_LIST_LENGTHS = (256, 4096, 1_000_000)  # the last is the whole vocabulary, and takes seconds


class _WeighedToken(Struct):
    id: int
    logprob: float | None


class _WeighedPosition(_WeighedToken):
    top_logprobs: list[_WeighedToken]


class _Step(Struct):
    completion_probabilities: list[_WeighedPosition] = []


async def log_probabilities(
    server: EngineServer, *, before: list[int], text: list[int], plain_token: int
) -> list[float]:
    """`plain_token` is any token that is a whole character."""
    found = []
    for index, token in enumerate(text):
        context = before + text[:index]
        # The first step reads afresh, so that what was asked earlier changes no rounding.
        weighed = await _step(server, context, force=token, listed=1, cached=index > 0)
        for length in _LIST_LENGTHS:
            if token in weighed:
                break
            # llama.cpp reports nothing on a token that ends inside a character.
            weighed = await _step(server, context, force=plain_token, listed=length, cached=True)
        if (logprob := weighed.get(token)) is None:
            raise JudgeError("unreadable", "the model gave a token of the text no probability")
        found.append(logprob)
    return found


async def _step(
    server: EngineServer, context: list[int], *, force: int, listed: int, cached: bool
) -> dict[int, float | None]:
    """The probabilities that come back are the model's own, from before the bias."""
    request = {
        "prompt": context,
        "n_predict": 1,
        "n_probs": listed,
        "temperature": 0,
        "logit_bias": [[force, _IRRESISTIBLE_BIAS]],
        "cache_prompt": cached,
    }
    positions = (await server.call("/completion", request, _Step)).completion_probabilities
    return {each.id: each.logprob for at in positions for each in (at, *at.top_logprobs)}
