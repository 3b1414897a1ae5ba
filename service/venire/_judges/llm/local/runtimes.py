"""The service's side of the two runtimes. In both, earlier calls change no odds."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from itertools import chain, takewhile
from typing import Protocol

from msgspec import Struct

from venire._judges.llm.local import llama_perplexity
from venire._judges.llm.local.child_args import BATCH_TOKENS, OnnxRequest, Segments, Writing
from venire._judges.llm.local.server import EngineServer
from venire._judges.llm.local.template import plain_tokens
from venire._schema.errors import JudgeError

Likeliest = list[tuple[str, float | None]]  # log-probabilities; null for a probability of zero


class Runtime(Protocol):
    def turn(self, tokens: int) -> AbstractAsyncContextManager[None]:
        """Held for all the steps of one call, which reads and writes at most so many tokens."""

    async def likeliest(self, prompt: Segments, count: int) -> Likeliest: ...

    async def write(self, prompt: Segments, limit: int) -> Writing: ...

    async def go_on(self, prompt: Segments, limit: int, stops: tuple[str, ...]) -> Writing:
        """Write after the prompt that was just read, to which one segment has been added."""

    async def log_probabilities(self, before: list[int], text: list[int]) -> list[float]: ...


class OnnxRuntime:
    def __init__(self, server: EngineServer) -> None:
        self._server = server
        self._queue, self._has_room = asyncio.Lock(), asyncio.Event()
        self._tokens_in_use = 0

    @asynccontextmanager
    async def turn(self, tokens: int) -> AsyncIterator[None]:
        """Let in as many calls as one context holds, which is all that the process remembers.

        With more, each prompt would be forgotten before its justification, and read again.
        """
        room = (self._server.info.context_tokens or 0) - tokens
        async with self._queue:
            while self._tokens_in_use > max(room, 0):
                self._has_room.clear()
                await self._has_room.wait()
            self._tokens_in_use += tokens
        try:
            yield
        finally:
            self._tokens_in_use -= tokens
            self._has_room.set()

    async def likeliest(self, prompt: Segments, count: int) -> Likeliest:
        request = OnnxRequest(prompt=prompt, limit=count)
        return await self._server.call("/likeliest", request, Likeliest)

    async def write(self, prompt: Segments, limit: int) -> Writing:
        return await self.go_on(prompt, limit, ())

    async def go_on(self, prompt: Segments, limit: int, stops: tuple[str, ...]) -> Writing:
        request = OnnxRequest(prompt=prompt, limit=limit, stops=stops)
        return await self._server.call("/write", request, Writing)

    async def log_probabilities(self, before: list[int], text: list[int]) -> list[float]:
        request = OnnxRequest(prompt=[before, text])
        return await self._server.call("/log-probabilities", request, list[float])


class _TopToken(Struct):
    token: str
    logprob: float | None


class _GeneratedPosition(Struct):
    top_logprobs: list[_TopToken]


class _Generation(Struct):
    content: str
    tokens_predicted: int
    stop_type: str
    completion_probabilities: list[_GeneratedPosition] = []

    def as_writing(self) -> Writing:
        is_cut = self.stop_type == "limit"
        return Writing(text=self.content, tokens=self.tokens_predicted, is_cut=is_cut)


class LlamaRuntime:
    def __init__(self, server: EngineServer) -> None:
        self._server = server
        self._queue = asyncio.Lock()
        self._last_read: list[int] = []

    def turn(self, tokens: int) -> asyncio.Lock:
        """First come, first served: an item's two orders run back to back, and share a prefix."""
        return self._queue

    async def likeliest(self, prompt: Segments, count: int) -> Likeliest:
        reply = await self._read(prompt, n_predict=1, n_probs=count)
        if not reply.completion_probabilities:
            raise JudgeError("unreadable", "the model gave no token probabilities")
        return [(top.token, top.logprob) for top in reply.completion_probabilities[0].top_logprobs]

    async def write(self, prompt: Segments, limit: int) -> Writing:
        return (await self._read(prompt, n_predict=limit)).as_writing()

    async def go_on(self, prompt: Segments, limit: int, stops: tuple[str, ...]) -> Writing:
        return (await self._generate([*chain(*prompt)], n_predict=limit, stop=stops)).as_writing()

    async def log_probabilities(self, before: list[int], text: list[int]) -> list[float]:
        self._last_read = []
        *_, full_stop = await plain_tokens(self._server, ".")
        return await llama_perplexity.log_probabilities(
            self._server, before=before, text=text, plain_token=full_stop
        )

    async def _read(self, prompt: Segments, **options: object) -> _Generation:
        tokens = [*chain(*prompt)]
        reply = await self._generate(tokens, cache_prompt=await self._rewind(tokens), **options)
        self._last_read = tokens
        return reply

    async def _rewind(self, tokens: list[int]) -> bool:
        """Cut llama.cpp's cache back to whole batches of `tokens`, and say whether any are left.

        Rounding depends on where batches begin. Left to resume at any token, llama.cpp gives odds
        that differ by several points according to what it was asked before.
        """
        last, self._last_read = self._last_read, []  # stays empty if this call is cancelled
        shared = shared_length(last, tokens[:-1])
        kept = shared - shared % BATCH_TOKENS
        if kept:
            another_token = int(tokens[kept] == 0)
            await self._generate([*tokens[:kept], another_token], n_predict=1)
        return kept > 0

    async def _generate(self, tokens: list[int], **options: object) -> _Generation:
        request = {"prompt": tokens, "temperature": 0, "cache_prompt": True, **options}
        return await self._server.call("/completion", request, _Generation)


def shared_length(first: list[int], second: list[int]) -> int:
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
