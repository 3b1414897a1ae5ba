"""Everything that a reviewer can do."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from msgspec import UNSET, structs

from venire._calibrations.calibrations import Calibrations
from venire._calibrations.entries import entry_for, labelled_request
from venire._calibrations.labels import read_labels
from venire._calibrations.pool import Pool
from venire._calibrations.question import plain_scope
from venire._calibrations.records import Label
from venire._calibrations.review.fine_tuning import examples_of
from venire._calibrations.review.queue import Fate, Found, ReviewStore
from venire._calibrations.review.records import Answered, Waiting
from venire._calibrations.shelf import Head
from venire._config.schema import LimitsConfig
from venire._contract.labels import LabelRow
from venire._contract.request import Candidate, EvaluationRequest
from venire._contract.review import ReviewAnswer, Reviewed, ReviewItem, ReviewQueue
from venire._drift.observation import is_right
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._judging.calibrated.scope import within_scope
from venire._judging.case import open_case
from venire._judging.tasks import task_of
from venire._reports.rows import read_label
from venire._store import Store

_CHOICES = {"check": ["pass", "fail"], "compare": ["a", "b", "tie"]}


class Desk:
    def __init__(
        self,
        calibrations: Calibrations,
        queue: ReviewStore,
        *,
        store: Store,
        pool: Pool,
        limits: LimitsConfig,
    ) -> None:
        self._head, self._queue = calibrations.head, queue
        self._store, self._pool, self._limits = store, pool, limits

    async def waiting(self, tenant: Tenant, name: str, *, limit: int) -> ReviewQueue:
        page = await self._queue.page((await self._head(tenant, name)).address, limit=limit)
        return ReviewQueue(
            enabled=self._queue.config.enabled,
            waiting=page.waiting,
            representative=page.representative,
            items=[_blind(id, waiting) for id, waiting in page.items],
        )

    async def answer(self, tenant: Tenant, name: str, id: str, answer: ReviewAnswer) -> Reviewed:
        head = await self._head(tenant, name)
        scope = plain_scope(head.scope)
        found = await self._queue.find(head.address, id)
        if isinstance(found, Found):
            if reviewed := await self._label(head, id, found, answer):
                return reviewed
            found = await self._queue.find(head.address, id)  # another answer came first
        if not isinstance(found, Answered):
            raise self._refusal("gone" if isinstance(found, Found) else found)
        question = within_scope(EvaluationRequest(candidates=[], calibration=name), scope)
        if read_label(answer.label, question) != found.reviewed.label:
            raise self._refusal("answered")
        return found.reviewed

    async def skip(self, tenant: Tenant, name: str, id: str) -> None:
        fate = await self._queue.skip((await self._head(tenant, name)).address, id)
        if fate != "done":
            raise self._refusal(fate)

    async def discard(self, tenant: Tenant, name: str, id: str) -> None:
        fate = await self._queue.discard((await self._head(tenant, name)).address, id)
        if fate != "done":
            raise self._refusal(fate)

    async def fine_tuning(self, tenant: Tenant, name: str) -> AsyncIterator[bytes]:
        """Raise before the stream starts where there is no such calibration."""
        head = await self._head(tenant, name)
        scope, encoder = plain_scope(head.scope), msgspec.json.Encoder()

        panel = self._pool.panel(scope.panel)

        def lines(page: list[tuple[int, bytes]]) -> bytes:
            rows = (labelled_request(Label.unpack(label), scope) for _, label in page)
            labelled = (
                (open_case(asked, panel).item, read_label(row.label, asked)) for asked, row in rows
            )
            return encoder.encode_lines([e for each in labelled for e in examples_of(*each)])

        pages = read_labels(self._store, head)
        return (await asyncio.to_thread(lines, page) async for page in pages)

    async def _label(
        self, head: Head, id: str, found: Found, answer: ReviewAnswer
    ) -> Reviewed | None:
        request, evaluation = found.waiting.request, found.waiting.evaluation
        label = read_label(answer.label, request)
        # The panel and the tolerance may have changed since, and say nothing of the label.
        fields: dict[str, Any] = structs.asdict(request) | {"panel": UNSET, "tolerance": None}
        row = LabelRow(**fields, label=label, group=answer.group, sampling=found.sampling)
        entry = await entry_for(row, plain_scope(head.scope), self._pool.panel(head.scope.panel))
        said = evaluation.abstention.leaning if evaluation.abstention else evaluation.verdict
        reviewed = Reviewed(
            id=id,
            label=label,
            sampling=found.sampling,
            agrees=is_right(task_of(request), said, label)
            if isinstance(said, str | float)
            else None,
            evaluation=evaluation,
        )
        most = self._limits.max_batch_rows
        fate = await self._queue.answer(head, entry, Answered(reviewed=reviewed), most=most)
        if fate == "full":
            raise self._refusal(fate)
        return reviewed if fate == "done" else None

    def _refusal(self, fate: Fate) -> ProblemError:
        if fate == "full":
            most = self._limits.max_batch_rows
            detail = f"A calibration holds at most max_batch_rows labels, which is {most:,}."
            return ProblemError("limit_exceeded", detail, limit="max_batch_rows")
        if fate in ("answered", "labelled"):
            detail = "This item has a label already. To change it, post it with `replace=true`."
            return ProblemError("already_answered", detail)
        detail = "No such item waits for review. It may have expired, or have been discarded."
        return ProblemError("not_found", detail)


def _blind(id: str, waiting: Waiting) -> ReviewItem:
    """People, too, favour an author that they know."""
    request = waiting.request
    candidates = [Candidate(candidate.output) for candidate in request.candidates]
    return ReviewItem(
        id=id,
        request=structs.replace(request, candidates=candidates, metadata={}, seat_key=None),
        choices=_choices(request),
        queued_at=waiting.queued_at,
    )


def _choices(request: EvaluationRequest) -> list[str] | None:
    return list(request.labels) if request.labels else _CHOICES.get(request.task)
