"""Puts a caller's own items in a review queue, or prices that."""

from collections.abc import AsyncIterator, Iterator, Sequence

from venire._engine.estimate import UsageEstimate
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._schema.api.batch import BatchEstimate, BatchResult
from venire._schema.api.review import MAX_SUPPLIED, ReviewReceipt
from venire._schema.config.tables import LimitsConfig
from venire._schema.errors import ProblemError
from venire._workflows.batches.estimate import shown
from venire._workflows.calibrations.calibrations import Calibrations
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.store import PAGE_BYTES, PAGE_ROWS
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.calibrations.review.draw import ItemDraw
from venire._workflows.calibrations.review.items import WaitingItem
from venire._workflows.calibrations.review.judging import ReviewJob
from venire._workflows.calibrations.review.queue import Fate, ReviewStore, Supplied
from venire._workflows.calibrations.store import Head

_ITEM_OVERHEAD_BYTES = 1536  # its id in each key, and what the panel will say of it


class Supplies:
    def __init__(
        self,
        calibrations: Calibrations,
        queue: ReviewStore,
        judging: ReviewJob,
        *,
        evaluator: Evaluator,
        limits: LimitsConfig,
    ) -> None:
        self._head, self._queue, self._judging = calibrations.head, queue, judging
        self._evaluator, self._limits = evaluator, limits

    async def add(
        self, tenant: Tenant, name: str, chunks: AsyncIterator[bytes], *, size: int = MAX_SUPPLIED
    ) -> ReviewReceipt:
        """`chunks` are JSON Lines of requests. It is safe to repeat."""
        head = await self._head(tenant, name)
        draw = self._draw(head.address, head, size)
        waiting, new = await self._new_among(head, await draw.of(chunks))
        added = await self._store(tenant, head, new)
        return ReviewReceipt(
            waiting=waiting + added,
            added=added,
            known=draw.rows - added - draw.left_out - draw.malformed,
            left_out=draw.left_out,
            malformed=draw.malformed,
            errors=draw.errors,
            ignored_labels=draw.labelled,
        )

    async def add_sample(
        self, tenant: Tenant, name: str, chunks: AsyncIterator[bytes]
    ) -> list[list[str]]:
        """Queue evaluations from history. Return each new item's, in the order of the queue."""
        head = await self._head(tenant, name)
        draw = self._draw(head.address, head, MAX_SUPPLIED, from_history=True)
        _, new = await self._new_among(head, await draw.of(chunks))
        await self._store(tenant, head, new)
        return [draw.origins[item.id] for item in new]

    async def estimate(
        self, tenant: Tenant, name: str, chunks: AsyncIterator[bytes], *, size: int = MAX_SUPPLIED
    ) -> BatchEstimate:
        """`rows` are the malformed ones, and those that would wait for a label."""
        try:
            head: Head | None = await self._head(tenant, name)
        except ProblemError as error:
            if error.code != "not_found":
                raise
            head = None
        address = Address.of(tenant, name)
        draw, total = self._draw(address, head, size), UsageEstimate()
        items = await draw.of(chunks)
        _, fates = await self._fates(address, items)
        wanted = [i for i, fate in zip(items, fates, strict=True) if fate in ("gone", "waiting")]
        judged = await self._queue.judged(address)
        for item in (each for each in wanted if each.id not in judged):
            total += await self._evaluator.estimate_pool(
                WaitingItem.unpack(item.record).request,
                tenant,
                cache_namespace=head.draw if head else "",
                familiarity=bool(head and head.scope.familiarity),
            )
        errors = [BatchResult(line=e.line, custom_id=None, error=e.error) for e in draw.errors]
        rows = len(wanted) + draw.malformed
        return shown(total, rows=rows, malformed=draw.malformed, errors=errors)

    async def clear(self, tenant: Tenant, name: str) -> None:
        head = await self._head(tenant, name)
        await self._judging.erase(await self._queue.clear(head.address))

    def _draw(
        self, address: Address, head: Head | None, size: int, *, from_history: bool = False
    ) -> ItemDraw:
        scope, limits = plain_scope(head.scope) if head else None, self._limits
        return ItemDraw(
            address, scope, self._evaluator, size=size, limits=limits, from_history=from_history
        )

    async def _new_among(self, head: Head, items: Sequence[Supplied]) -> tuple[int, list[Supplied]]:
        """Return how many wait already, and the items that are to join them."""
        waiting, fates = await self._fates(head.address, items)
        new = [item for item, fate in zip(items, fates, strict=True) if fate == "gone"]
        if waiting + len(new) > (most := self._limits.max_batch_rows):
            detail = f"A review queue holds at most max_batch_rows items, which is {most:,}."
            raise ProblemError("limit_exceeded", detail, limit="max_batch_rows")
        return waiting, new

    async def _store(self, tenant: Tenant, head: Head, new: Sequence[Supplied]) -> int:
        if new:
            await tenant.take_storage(sum(len(each.record) + _ITEM_OVERHEAD_BYTES for each in new))
        added = sum([await self._queue.supply(head, page) for page in _pages(new)])
        await self._judging.start(tenant, head, has_news=added > 0)
        return added

    async def _fates(self, address: Address, items: Sequence[Supplied]) -> tuple[int, list[Fate]]:
        waiting, fates = 0, []
        for page in _pages(items):
            waiting, found = await self._queue.fates(address, {e.id: e.sampling for e in page})
            fates += found
        return waiting, fates


def _pages(items: Sequence[Supplied]) -> Iterator[list[Supplied]]:
    page: list[Supplied] = []
    size = 0
    for item in items:
        page.append(item)
        if len(page) == PAGE_ROWS or (size := size + len(item.record)) >= PAGE_BYTES:
            yield page
            page, size = [], 0
    if page:
        yield page
