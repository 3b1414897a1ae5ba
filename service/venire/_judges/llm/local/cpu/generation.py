"""Reads prompts in order of arrival, and writes the replies of all waiting calls together."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from venire._judges.llm.local.child_args import Segments, Writing
from venire._judges.llm.local.cpu.draft import DraftReply
from venire._judges.llm.local.cpu.network import ChatNetwork, Floats
from venire._judges.llm.local.cpu.pieces import Pieces

Result = TypeVar("Result")

_CHUNK_TOKENS = 64  # more are no faster, and a cancelled call is noticed only between chunks


class Generator:
    def __init__(self, network: ChatNetwork, pieces: Pieces, *, context_tokens: int) -> None:
        self._network, self._pieces, self.context_tokens = network, pieces, context_tokens
        self._turn = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1)
        # By all segments up to one: its keys and values, and its last state. The oldest is first.
        self._known: dict[tuple[tuple[int, ...], ...], tuple[Floats, Floats]] = {}
        self._drafts: list[DraftReply] = []
        self._batch: list[DraftReply] = []
        self._batch_cache = network.empty_cache(texts=0, tokens=0)

    async def likeliest(self, prompt: Segments, count: int) -> list[tuple[str, float]]:
        """Return the likeliest next tokens, with their log-probabilities."""
        _, weights = await self._read(prompt, room=0)
        pieces = {top: self._pieces.bytes_of(top) for top in np.argsort(-weights)[:count]}
        return [(p.decode(errors="replace"), float(weights[t])) for t, p in pieces.items() if p]

    async def write(self, prompt: Segments, limit: int, stops: Sequence[str]) -> Writing:
        cache, weights = await self._read(prompt, room=limit)
        draft = DraftReply([*chain(*prompt)], cache, limit=limit, stops=stops)
        draft.add(int(weights.argmax()), self._pieces)
        self._drafts.append(draft)
        try:
            while not draft.result:
                async with self._turn:
                    await self._run(partial(self._step, list(self._drafts)))
        finally:
            self._drafts.remove(draft)
        return draft.result

    async def log_probabilities(self, before: list[int], text: list[int]) -> list[float]:
        """Return the log-probability of each token of `text`."""
        tokens, found = before + text, list[float]()
        cache = self._network.empty_cache(texts=1, tokens=len(tokens))
        async with self._turn:
            async for at, states in self._chunks(tokens[:-1], cache, start=0):
                wanted = states[max(0, len(before) - 1 - at) :]
                if len(wanted):
                    weights = await self._run(partial(self._network.log_probabilities, wanted))
                    pairs = zip(weights, text[len(found) :], strict=False)
                    found += [float(row[token]) for row, token in pairs]
        return found

    async def _read(self, prompt: Segments, *, room: int) -> tuple[Floats, Floats]:
        """Return the prompt's cache, and the log-probabilities of what follows it.

        Rounding depends on where chunks begin. So only whole segments are reused, and the odds are
        the same whatever was asked before.
        """
        segments, at = tuple(map(tuple, filter(None, prompt))), 0
        async with self._turn:
            cache = self._network.empty_cache(texts=1, tokens=sum(map(len, segments)) + room)
            for count, segment in enumerate(segments, 1):
                own = cache[..., at : at + len(segment), :]
                if known := self._known.pop(segments[:count], None):
                    own[...] = known[0]
                else:
                    async for _, states in self._chunks(segment, cache, start=at):
                        state = states[-1:]
                    known = own.copy(), state
                self._remember(segments[:count], known)
                at += len(segment)
            assert known
            return cache, (await self._run(partial(self._network.log_probabilities, known[1])))[0]

    async def _chunks(
        self, tokens: Sequence[int], cache: Floats, *, start: int
    ) -> AsyncIterator[tuple[int, Floats]]:
        for at in range(0, len(tokens), _CHUNK_TOKENS):
            chunk = tokens[at : at + _CHUNK_TOKENS]
            states = await self._run(
                partial(self._network.advance, [chunk], cache, at=[start + at])
            )
            yield at, states[0]

    def _remember(self, key: tuple[tuple[int, ...], ...], known: tuple[Floats, Floats]) -> None:
        self._known[key] = known
        while sum(len(segments[-1]) for segments in self._known) > self.context_tokens:
            del self._known[next(iter(self._known))]

    def _step(self, drafts: list[DraftReply]) -> None:
        """Write a token of each reply. They share the pass over the weights, the main cost."""
        batch = [draft for draft in drafts if not draft.result]
        while len(batch) > 1 and len(batch) * _longest(batch) > self.context_tokens:
            batch.pop()
        if not batch:
            return
        if batch != self._batch:
            self._gather(batch)
        guess = batch[0].guess() if len(batch) == 1 else []
        tokens = [[draft.tokens[-1], *guess] for draft in batch]
        positions = [len(draft.tokens) - 1 for draft in batch]
        states = self._network.advance(tokens, self._batch_cache, at=positions)
        best = self._network.log_probabilities(np.concatenate(states)).argmax(axis=1)
        for draft, following in zip(batch, best.reshape(len(batch), -1).tolist(), strict=True):
            for token, guessed in zip(following, [*guess, None], strict=True):
                draft.add(token, self._pieces)
                if draft.result or token != guessed:
                    break

    def _gather(self, batch: list[DraftReply]) -> None:
        self._batch = batch
        self._batch_cache = self._network.empty_cache(texts=len(batch), tokens=_longest(batch))
        for index, draft in enumerate(batch):
            own = self._batch_cache[:, :, index : index + 1, :, : draft.most_tokens]
            own[...], draft.cache = draft.cache, own

    async def _run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def _longest(drafts: list[DraftReply]) -> int:
    return max(draft.most_tokens for draft in drafts)
