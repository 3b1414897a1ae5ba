"""One local judge: the odds of each choice at the first token, then a sentence on why."""

import asyncio
import math
from itertools import takewhile
from pathlib import Path

from msgspec import Struct

from venire import __version__
from venire._config.schema import JudgeConfig
from venire._errors import JudgeError
from venire._exchange import Completion, Perplexity, Prompt, Tokens
from venire._local.errors import LoadError
from venire._local.orders import BATCH_TOKENS
from venire._local.perplexity import log_probabilities
from venire._local.server import LlamaServer
from venire._local.source import source_of
from venire._local.template import ChatTemplate, plain_tokens, read_template, start_tokens

DEFAULT_CONTEXT_TOKENS = 4096
DEFAULT_OUTPUT_TOKENS = 40
DEFAULT_FREE_TEXT_TOKENS = 512

_LIKELIEST_TOKENS = 200  # a choice outside these holds under 1/200, and is counted as 0
_LONGEST_TOKEN_CHARACTERS = 256
_NO_PREFIX = "\n"  # a first token has no probability, so something must stand before the text
_LEAD_IN = ", because it"  # "it", so that the sentence holds whichever order the reader knows


class _Candidate(Struct):
    token: str
    logprob: float | None  # null for a probability of zero


class _Position(Struct):
    top_logprobs: list[_Candidate]


class _Generation(Struct):
    content: str
    tokens_predicted: int
    stop_type: str
    completion_probabilities: list[_Position] = []


class LocalModel:
    def __init__(self, config: JudgeConfig, *, models_dir: Path, threads: int) -> None:
        self.source = source_of(config)
        self._name = config.model
        self._context_tokens = config.context_tokens or DEFAULT_CONTEXT_TOKENS
        self._output_tokens = config.max_output_tokens or DEFAULT_OUTPUT_TOKENS
        self._free_text_tokens = config.max_output_tokens or DEFAULT_FREE_TEXT_TOKENS
        limits = f"{self._output_tokens} {self._free_text_tokens}"
        self.fingerprint = f"local {__version__} {self.source.identity} {limits}"
        self.server = LlamaServer(
            self.source.location(models_dir), context_tokens=self._context_tokens, threads=threads
        )
        self._template: ChatTemplate | None = None
        self._last_read: list[int] = []
        # Both queues are first come, first served. So an item's two orders run back to back and
        # share llama.cpp's cached prefix, yet a prompt that is too long waits for no thinking.
        self._tokenizing = asyncio.Lock()
        self._thinking = asyncio.Lock()

    async def start(self) -> None:
        await self.server.start()
        try:
            self._template = await read_template(self.server)
        except (JudgeError, LoadError) as error:
            raise LoadError(
                f"{self._name} cannot judge ({error}). Name an instruction-tuned chat model."
            ) from error

    async def complete(self, prompt: Prompt) -> Completion:
        if prompt.images:
            raise JudgeError("refused", "the item has images, and a local judge cannot see")
        if not prompt.choices:
            return await self._write(prompt)
        opening, gap = _opening(prompt.choices)
        async with self._tokenizing:
            tokens = await self._tokenize(prompt, opening, output_tokens=self._output_tokens)
        async with self._thinking:
            odds = await self._odds(tokens, prompt.choices)
            text, written = await self._justify(tokens, gap + max(odds, key=odds.__getitem__))
        return Completion(
            text=text, tokens=Tokens(input=len(tokens), output=1 + written), probabilities=odds
        )

    async def perplexity(self, *, prefix: str, text: str) -> Perplexity | None:
        if not text:
            return None
        _, context = self._loaded()
        if len(prefix) + len(text) > context * _LONGEST_TOKEN_CHARACTERS:
            raise _too_long(context)
        prefix = prefix or _NO_PREFIX
        async with self._tokenizing:
            start = await start_tokens(self.server)
            alone = start + await plain_tokens(self.server, prefix)
            whole = start + await plain_tokens(self.server, prefix + text)
            *_, full_stop = await plain_tokens(self.server, ".")
        if len(whole) >= context:
            raise _too_long(context)
        shared = max(1, _shared_length(alone, whole))
        if shared == len(whole):
            return None
        async with self._thinking:
            self._last_read = []
            logprobs = await log_probabilities(
                self.server, before=whole[:shared], text=whole[shared:], plain_token=full_stop
            )
        return Perplexity(
            mean_log=-math.fsum(logprobs) / len(logprobs),
            text_tokens=len(logprobs),
            tokens=Tokens(input=len(whole)),
        )

    async def _write(self, prompt: Prompt) -> Completion:
        async with self._tokenizing:
            tokens = await self._tokenize(prompt, "", output_tokens=self._free_text_tokens)
        async with self._thinking:
            cached = await self._rewind(tokens)
            reply = await self._generate(
                tokens, n_predict=self._free_text_tokens, cache_prompt=cached
            )
            self._last_read = tokens
        spent = Tokens(input=len(tokens), output=reply.tokens_predicted)
        if reply.stop_type == "limit":
            detail = "the reply was cut off; raise the judge's max_output_tokens"
            raise JudgeError("truncated", detail, tokens=spent)
        return Completion(text=reply.content, tokens=spent)

    def _loaded(self) -> tuple[ChatTemplate, int]:
        """Return the model's template, and how many tokens its context holds."""
        if self._template is None:
            raise JudgeError("unavailable", "the model is still loading", retry="later")
        return self._template, min(self._context_tokens, self._template.context_tokens)

    async def _tokenize(self, prompt: Prompt, opening: str, *, output_tokens: int) -> list[int]:
        template, context = self._loaded()
        room = context - output_tokens
        if len(prompt.system) + len(prompt.user) <= room * _LONGEST_TOKEN_CHARACTERS:
            tokens = await template.fill(self.server, prompt)
            tokens += await plain_tokens(self.server, opening)
            if len(tokens) < room:
                return tokens
        raise _too_long(context)

    async def _odds(self, tokens: list[int], choices: tuple[str, ...]) -> dict[str, float]:
        cached = await self._rewind(tokens)
        reply = await self._generate(
            tokens, n_predict=1, n_probs=_LIKELIEST_TOKENS, cache_prompt=cached
        )
        self._last_read = tokens
        if not reply.completion_probabilities:
            raise JudgeError("unreadable", "the model gave no token probabilities")
        shares = {choice.casefold(): 0.0 for choice in choices}
        for candidate in reply.completion_probabilities[0].top_logprobs:
            word = candidate.token.strip().casefold()
            if word in shares and candidate.logprob is not None:
                shares[word] += math.exp(candidate.logprob)
        return {choice: min(shares[choice.casefold()], 1.0) for choice in choices}

    async def _rewind(self, tokens: list[int]) -> bool:
        """Cut llama.cpp's cache back to whole batches of `tokens`, and say whether any are left.

        Rounding depends on where batches begin. Left to resume at any token, llama.cpp gives odds
        that differ by several points according to what it was asked before.
        """
        last, self._last_read = self._last_read, []  # stays empty if this call is cancelled
        shared = _shared_length(last, tokens[:-1])
        kept = shared - shared % BATCH_TOKENS
        if kept:
            another_token = int(tokens[kept] == 0)
            await self._generate([*tokens[:kept], another_token], n_predict=1)
        return kept > 0

    async def _justify(self, tokens: list[int], choice: str) -> tuple[str, int]:
        """Return a sentence on `choice`, and the number of tokens written for it."""
        answer = await plain_tokens(self.server, choice + _LEAD_IN)
        budget = self._output_tokens - len(answer)
        if budget < 1:
            return "", 0
        reply = await self._generate(tokens + answer, n_predict=budget, stop=["\n", ". "])
        words = reply.content.rstrip(": ")
        if words and not words.rstrip("\"”')").endswith((".", "!", "?")):
            words += "…" if reply.stop_type == "limit" else "."
        return f"It{words}" if words else "", reply.tokens_predicted

    async def _generate(self, tokens: list[int], **options: object) -> _Generation:
        request = {"prompt": tokens, "temperature": 0, "cache_prompt": True, **options}
        return await self.server.call("/completion", request, _Generation)


def _shared_length(first: list[int], second: list[int]) -> int:
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _too_long(context_tokens: int) -> JudgeError:
    return JudgeError("too_long", f"the item does not fit in context_tokens = {context_tokens}")


def _opening(choices: tuple[str, ...]) -> tuple[str, str]:
    """Return the words that begin the answer, and what stands between them and a choice.

    Told to answer "A" or "B", small models still begin with "Response", so we write that for them.
    """
    if all(choice.isdigit() for choice in choices):
        return "Score: ", ""  # a space is a token of its own before a digit
    if all(len(choice) == 1 for choice in choices):
        return "Response", " "
    if choices[-1] == "None":
        return "Answer:", " "
    return "", ""
