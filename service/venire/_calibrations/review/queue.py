"""A calibration's review queue in Redis. An item has the id that its label will have.

The random sample and the abstentions have room of their own, and whichever is full refuses
newcomers. So nothing about an item, nor about the others, decides whether it stays in the sample.
"""

from typing import Any, Literal, NamedTuple

from venire._calibrations.entries import Entry
from venire._calibrations.keyspace import Address, run_script
from venire._calibrations.review.records import Answered, Waiting
from venire._calibrations.shelf import Head
from venire._config.oversight import ReviewConfig
from venire._contract.calibration import Sampling
from venire._store import Store
from venire._store.link import Argument

# Among about the last 50 of the random sample. Two people at work pass each other's items.
_MOST_PASSED_OVER = 2.5

Fate = Literal["done", "answered", "labelled", "gone", "full"]


class Page(NamedTuple):
    waiting: int
    representative: bool
    items: list[tuple[str, Waiting]]


class Found(NamedTuple):
    waiting: Waiting
    sampling: Sampling


class ReviewStore:
    def __init__(self, store: Store, config: ReviewConfig) -> None:
        self.config = config
        self._store = store

    async def offer(self, address: Address, id: str, item: Waiting, sampling: Sampling) -> bool:
        """Return whether there is room for more of its kind."""
        room = (self.config.max_items, self.config.max_bytes)
        return bool(await self._run("offer", address, id, sampling, *room, item.pack()))

    async def page(self, address: Address, *, limit: int) -> Page:
        waiting, passed_over, items = await self._run("list", address, limit)
        listed = [(id.decode(), Waiting.unpack(item)) for id, item in items]
        return Page(waiting, float(passed_over) <= _MOST_PASSED_OVER, listed)

    async def find(self, address: Address, id: str) -> Found | Answered | Fate:
        """People skip what is hard, and what is left would flatter the panel: it is `targeted`."""
        fate, *found = await self._run("find", address, id)
        if fate == b"waiting":
            item, is_drawn, passed_over = found
            is_random = is_drawn and float(passed_over) <= _MOST_PASSED_OVER
            return Found(Waiting.unpack(item), "random" if is_random else "targeted")
        return Answered.unpack(found[0]) if found else _fate(fate)

    async def answer(self, head: Head, entry: Entry, answered: Answered, *, most: int) -> Fate:
        label = (entry.id, entry.claim, entry.record)
        return _fate(await self._run("answer", head.address, *label, answered.pack(), most))

    async def skip(self, address: Address, id: str) -> Fate:
        return _fate(await self._run("skip", address, id))

    async def discard(self, address: Address, id: str) -> Fate:
        return _fate(await self._run("discard", address, id))

    async def expire(self, address: Address) -> None:
        await self._run("list", address, 0)

    async def _run(self, name: str, address: Address, *arguments: Argument) -> Any:
        keep_ms = self.config.retention_seconds * 1000
        return await run_script(self._store, f"review/{name}", address, keep_ms, *arguments)


def _fate(reply: Any) -> Fate:
    fate: Fate = reply.decode()
    return fate
