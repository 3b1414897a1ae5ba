"""A calibration's review queue in Redis. An item has the id that its label will have.

Live traffic's random sample and its abstentions have room of their own, and whichever is full
refuses newcomers. So nothing about an item, nor about the others, decides whether it stays in the
sample. Items that a caller supplied take none of that room, and never expire.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple, get_args

import msgspec
from msgspec import structs

from venire._schema.api.calibration import Sampling
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.review import Uncounted
from venire._schema.config.monitoring import ReviewConfig
from venire._store import Argument, Store
from venire._workflows.calibrations.keyspace import Address, run_script
from venire._workflows.calibrations.labels.entries import Entry, item_row, record_for
from venire._workflows.calibrations.labels.store import record_digest
from venire._workflows.calibrations.question import plain_scope, question_digest
from venire._workflows.calibrations.records import Label
from venire._workflows.calibrations.review.items import (
    AnsweredItem,
    Overlap,
    PanelsWord,
    WaitingItem,
    lot_of,
)
from venire._workflows.calibrations.store import Head, not_found

_PAGE_ITEMS = 50
_ONE_IN = 10  # of a named reviewer's answers are asked of a second person

Fate = Literal["done", "waiting", "answered", "labelled", "gone", "full"]


class Listed(NamedTuple):
    id: str
    item: WaitingItem | Label  # a label, for the overlap
    uncounted: Uncounted | None
    is_skipped: bool


class Page(NamedTuple):
    waiting: int
    skipped: int
    skips_left: int  # below 0 where too many were
    overlap: list[Overlap]
    items: list[Listed]


class Found(NamedTuple):
    waiting: WaitingItem
    sampling: Sampling


class SecondOpinion(NamedTuple):
    label: Label
    first: str


class Supplied(NamedTuple):
    id: str
    record: bytes  # a packed `WaitingItem`
    sampling: Sampling


class Queued(NamedTuple):
    id: str
    item: WaitingItem
    sampling: Sampling
    is_skipped: bool
    is_supplied: bool


class ReviewStore:
    def __init__(self, store: Store, config: ReviewConfig) -> None:
        self.config = config
        self._store = store

    async def offer(self, address: Address, id: str, item: WaitingItem, sampling: Sampling) -> bool:
        """Return whether there is room for more of its kind."""
        room = (self.config.max_items, self.config.max_bytes)
        return bool(await self._run("offer", address, id, sampling, *room, item.pack()))

    async def supply(self, head: Head, items: Sequence[Supplied]) -> int:
        """Return how many were new."""
        rows: list[Argument] = []
        for id, record, sampling in items:
            rows += [id, sampling, lot_of(head.address, id, purpose="order"), record]
        fates = await self._run("supply", head.address, question_digest(head.scope), *rows)
        if fates is None:
            raise not_found()
        return int(fates.count(b"gone"))

    async def fates(
        self, address: Address, items: Mapping[str, Sampling]
    ) -> tuple[int, list[Fate]]:
        """Return how many items wait, and what has become of each of these."""
        waiting, fates = await self._run("fates", address, *chain(*items.items()))
        return waiting, list(map(_fate, fates))

    async def page(
        self, address: Address, *, limit: int, reviewer: str | None = None, skipped: bool = False
    ) -> Page:
        asked = (limit, reviewer or "", int(skipped))
        waiting, skips, skips_left, overlap, items = await self._run("list", address, *asked)
        listed = [
            Listed(
                id.decode(),
                (Label if why == b"overlap" else WaitingItem).unpack(record),
                why.decode() or None,
                bool(is_skipped),
            )
            for id, record, why, *is_skipped in items
        ]
        return Page(waiting, skips, skips_left, list(map(_overlap, overlap)), listed)

    async def items(self, address: Address) -> AsyncIterator[Queued]:
        """Yield all that waits, in order."""
        for sampling in get_args(Sampling):
            first = 0
            while page := await self._run("read", address, sampling, first, _PAGE_ITEMS):
                for id, record, word, is_skipped, is_supplied in page:
                    item = _with_word(record, word)
                    yield Queued(id.decode(), item, sampling, bool(is_skipped), bool(is_supplied))
                first += len(page)

    async def first_items(self, head: Head, most: int) -> list[Label]:
        """In the form of labels, which is what a fit takes."""
        scope, found = plain_scope(head.scope), list[Label]()
        async for each in self.items(head.address):
            found.append(record_for(structs.asdict(item_row(each.item.as_row(each.id), scope))))
            if len(found) == most:
                break
        return found

    async def find(
        self, address: Address, id: str, *, reviewer: str | None = None
    ) -> Found | SecondOpinion | AnsweredItem | Fate:
        """People skip what is hard, and what is left would flatter the panel: it is `targeted`."""
        match await self._run("find", address, id, reviewer or ""):
            case [b"waiting", record, counts, word]:
                return Found(_with_word(record, word), "random" if counts else "targeted")
            case [b"overlap", label, first]:
                return SecondOpinion(Label.unpack(label), first.decode())
            case [b"answered", answered]:
                return AnsweredItem.unpack(answered)
            case reply:
                return _fate(reply[0])

    async def answer(self, head: Head, entry: Entry, answered: AnsweredItem, *, most: int) -> Fate:
        reviewer, overlap = entry.label.row.get("reviewer"), b""
        if reviewer and lot_of(head.address, entry.id, purpose="overlap") % _ONE_IN == 0:
            overlap = msgspec.json.encode(Overlap(first=reviewer))
        fate, rest = b"raced", (answered.pack(), most, entry.count, overlap)
        while fate == b"raced":  # with an upload of a model's label, which the answer replaces
            [(_, stored, _)] = await run_script(self._store, "find_labels", head.address, entry.id)
            record = entry.after(Label.unpack(stored) if stored else None).pack()
            label = (entry.id, record_digest(stored), entry.claim, record)
            fate = await self._run("answer", head.address, *label, *rest)
        await self._store.sync()
        return _fate(fate)

    async def skip(self, address: Address, id: str) -> Fate:
        return _fate(await self._run("skip", address, id))

    async def discard(self, address: Address, id: str) -> Fate:
        return _fate(await self._run("discard", address, id))

    async def clear(self, address: Address) -> str:
        """Return the job that was judging the queue, if any."""
        return str((await self._run("clear", address)).decode())

    async def expire(self, address: Address) -> None:
        await self.fates(address, {})

    async def unjudged(self, address: Address) -> list[bytes]:
        return list(await self._run("unjudged", address))

    async def judged(self, address: Address) -> set[str]:
        return set(map(bytes.decode, await self._store.run_durable("HKEYS", address.key("judged"))))

    async def name_job(self, head: Head, job_id: str) -> str:
        """Return the job whose place it takes, if any."""
        if (earlier := await self._run("name_job", head.address, head.birth, job_id)) is None:
            raise not_found()
        return str(earlier.decode())

    async def note_judged(self, address: Address, id: str, evaluation: Evaluation) -> None:
        await self._annotate("judged", address, {id: PanelsWord(evaluation=evaluation).pack()})

    async def note_answer(self, address: Address, id: str, answered: AnsweredItem) -> None:
        await self._annotate("answers", address, {id: answered.pack()})

    async def note_overlap(self, address: Address, id: str, overlap: Overlap) -> None:
        await self._annotate("overlap", address, {id: msgspec.json.encode(overlap)})

    async def overlap(self, address: Address) -> dict[str, Overlap]:
        return {id: _overlap(each) for id, each in (await self._all(address, "overlap")).items()}

    async def set_disputes(self, address: Address, disputes: Mapping[str, PanelsWord]) -> None:
        records = {id: word.pack() for id, word in disputes.items()}
        await self._annotate("disputes", address, records, is_whole=True)

    async def disputes(self, address: Address) -> dict[str, PanelsWord]:
        found = await self._all(address, "disputes")
        return {id: PanelsWord.unpack(each) for id, each in found.items()}

    async def _annotate(
        self, part: str, address: Address, records: Mapping[str, bytes], *, is_whole: bool = False
    ) -> None:
        pairs: list[Argument] = []
        for id, record in records.items():
            pairs += [id, record]
        await self._run("annotate", address, part, int(is_whole), *pairs)

    async def _all(self, address: Address, part: str) -> dict[str, bytes]:
        pairs = await self._store.run_durable("HGETALL", address.key(part))
        return dict(zip(map(bytes.decode, pairs[::2]), pairs[1::2], strict=True))

    async def _run(self, name: str, address: Address, *arguments: Argument) -> Any:
        keep_ms = self.config.retention_seconds * 1000
        return await run_script(self._store, f"review/{name}", address, keep_ms, *arguments)


def _with_word(record: bytes, word: bytes) -> WaitingItem:
    item = WaitingItem.unpack(record)
    return structs.replace(item, evaluation=PanelsWord.unpack(word).evaluation) if word else item


def _overlap(record: bytes) -> Overlap:
    return msgspec.json.decode(record, type=Overlap)


def _fate(reply: Any) -> Fate:
    fate: Fate = reply.decode()
    return fate
