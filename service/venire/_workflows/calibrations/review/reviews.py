"""Everything that a reviewer can do."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

import msgspec
from msgspec import structs

from venire._engine.tenants import Tenant
from venire._panel.calibrated.scope import within_scope
from venire._panel.case import open_case
from venire._panel.tasks import SHAPES, read_label, task_of
from venire._panel.tasks.shapes import TwoSided
from venire._schema.api.calibration import Scope
from venire._schema.api.history import LabelAnswer
from venire._schema.api.labels import LabelChange, StoredLabel
from venire._schema.api.request import UNWATCHED, Candidate, EvaluationRequest
from venire._schema.api.review import (
    DisputeList,
    LabelDispute,
    ReviewAnswer,
    Reviewed,
    ReviewerAgreement,
    ReviewItem,
    ReviewQuery,
    ReviewQueue,
)
from venire._schema.config.tables import LimitsConfig
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.batches.batch_job import request_in
from venire._workflows.calibrations.calibrations import Calibrations
from venire._workflows.calibrations.labels.entries import (
    SERVING,
    certifying_label,
    entry_for,
    item_row,
    labelled_request,
)
from venire._workflows.calibrations.labels.store import mark_shown, read_labels
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.calibrations.records import Label
from venire._workflows.calibrations.review.disputes import agrees
from venire._workflows.calibrations.review.fine_tuning import examples_of
from venire._workflows.calibrations.review.items import AnsweredItem, Overlap
from venire._workflows.calibrations.review.judging import ReviewJob
from venire._workflows.calibrations.review.queue import (
    Fate,
    Found,
    Listed,
    ReviewStore,
    SecondOpinion,
)
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.store import Head

LabelInHistory = Callable[[Tenant, Sequence[str], LabelAnswer], Awaitable[None]]


class Reviews:
    def __init__(
        self,
        calibrations: Calibrations,
        queue: ReviewStore,
        judging: ReviewJob,
        *,
        store: Store,
        pool: StalenessChecker,
        limits: LimitsConfig,
        label_in_history: LabelInHistory | None,
    ) -> None:
        self._change_label, self._label_in_history = calibrations.change_label, label_in_history
        self._head, self._queue, self._judging = calibrations.head, queue, judging
        self._store, self._pool, self._limits = store, pool, limits

    async def waiting(self, tenant: Tenant, name: str, query: ReviewQuery) -> ReviewQueue:
        head = await self._head(tenant, name)
        page = await self._queue.page(
            head.address, limit=query.limit, reviewer=query.reviewer, skipped=query.skipped
        )
        twice = [each.agrees for each in page.overlap if each.agrees is not None]
        return ReviewQueue(
            enabled=self._queue.config.enabled,
            waiting=page.waiting,
            skipped=page.skipped,
            representative=page.skips_left >= 0,
            skips_left=max(page.skips_left, 0),
            agreement=ReviewerAgreement(items=len(twice), agreed=sum(twice)) if twice else None,
            judging=await self._judging.progress(tenant, head),
            items=[_shown(each, plain_scope(head.scope)) for each in page.items],
        )

    async def answer(self, tenant: Tenant, name: str, id: str, answer: ReviewAnswer) -> Reviewed:
        head = await self._head(tenant, name)
        scope = plain_scope(head.scope)
        found = await self._queue.find(head.address, id, reviewer=answer.reviewer)
        if isinstance(found, SecondOpinion):
            return await self._second_opinion(head, id, found, answer)
        if isinstance(found, Found):
            answered = await self._label(head, id, found, answer)
            found = answered or await self._queue.find(head.address, id)  # another came first
        if not isinstance(found, AnsweredItem):
            raise self._refusal(found if isinstance(found, str) else "gone")
        question = within_scope(EvaluationRequest(candidates=[], calibration=name), scope)
        if read_label(answer.label, question) != found.reviewed.label:
            raise self._refusal("answered")
        await self._tell_history(tenant, name, found, answer)
        return found.reviewed

    async def change(self, tenant: Tenant, name: str, id: str, change: LabelChange) -> StoredLabel:
        """A recent answer that is still blind changes in history too, if it came from there."""
        address = (await self._head(tenant, name)).address
        found = await self._queue.find(address, id)
        stored = await self._change_label(tenant, name, id, change)
        if isinstance(found, AnsweredItem) and found.origins and stored.row.blind_label is None:
            # The change erased this record, and the next one will need its origins too.
            reviewed = structs.replace(found.reviewed, label=stored.row.label)
            await self._queue.note_answer(address, id, structs.replace(found, reviewed=reviewed))
            await self._tell_history(tenant, name, found, change)
        return stored

    async def disputes(self, tenant: Tenant, name: str) -> DisputeList:
        head = await self._head(tenant, name)
        words, scope = await self._queue.disputes(head.address), plain_scope(head.scope)
        disputes = []
        for id, label in (await mark_shown(self._store, head, list(words))).items():
            (request, row), evaluation = labelled_request(label, scope), words[id].evaluation
            dispute = LabelDispute(
                id=id,
                request=request,
                choices=_choices(request),
                label=row.label,
                blind_label=row.blind_label,
                reviewer=row.reviewer,
                note=row.note,
                agrees=bool(agrees(evaluation, row.label, request)),
                evaluation=evaluation,
            )
            disputes.append(dispute)
        return DisputeList(sorted(disputes, key=lambda d: (-d.evaluation.confidence, d.id)))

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
    ) -> AnsweredItem | None:
        request = found.waiting.request
        evaluation = found.waiting.evaluation if answer.reveal else None
        label = read_label(answer.label, request)
        row = structs.replace(
            found.waiting.as_row(id, found.sampling),
            label=label,
            blind_label=label if evaluation else None,
            group=answer.group or found.waiting.group,
            reviewer=answer.reviewer,
            note=answer.note,
        )
        entry = await entry_for(row, plain_scope(head.scope), self._pool.panel(head.scope.panel))
        reviewed = Reviewed(
            id=id,
            label=label,
            sampling=found.sampling,
            agrees=agrees(evaluation, label, request),
            evaluation=evaluation,
        )
        most = self._limits.max_batch_rows
        answered = AnsweredItem(reviewed=reviewed, origins=found.waiting.origins)
        fate = await self._queue.answer(head, entry, answered, most=most)
        if fate == "full":
            raise self._refusal(fate)
        return answered if fate == "done" else None

    async def _tell_history(
        self, tenant: Tenant, name: str, item: AnsweredItem, said: ReviewAnswer | LabelChange
    ) -> None:
        if item.origins and self._label_in_history:
            answer = LabelAnswer(
                label=said.label, note=said.note, reviewer=said.reviewer, calibration=name
            )
            await self._label_in_history(tenant, item.origins, answer)

    async def _second_opinion(
        self, head: Head, id: str, found: SecondOpinion, answer: ReviewAnswer
    ) -> Reviewed:
        """It measures the people, and leaves the label as it is."""
        request, row = labelled_request(found.label, plain_scope(head.scope))
        label = read_label(answer.label, request)
        is_alike = task_of(request).shape.agree(label, certifying_label(row))
        overlap = Overlap(first=found.first, second=answer.reviewer, label=label, agrees=is_alike)
        await self._queue.note_overlap(head.address, id, overlap)
        return Reviewed(id=id, label=label, sampling="targeted", agrees=None, evaluation=None)

    def _refusal(self, fate: Fate) -> ProblemError:
        if fate == "full":
            most = self._limits.max_batch_rows
            detail = f"A calibration holds at most max_batch_rows labels, which is {most:,}."
            return ProblemError("limit_exceeded", detail, limit="max_batch_rows")
        if fate in ("answered", "labelled"):
            detail = "This item has a label already. To change it, `PUT` it under `labels/{id}`."
            return ProblemError("already_answered", detail)
        detail = "No such item waits for review. It may have expired, or have been discarded."
        return ProblemError("not_found", detail)


def _shown(listed: Listed, scope: Scope) -> ReviewItem:
    """People, too, favour an author that they know."""
    if isinstance(item := listed.item, Label):
        request, queued_at = labelled_request(item, scope)[0], item.added_at
    else:
        served = {name: getattr(item.request, name) for name in SERVING}
        request = structs.replace(request_in(item_row(item.as_row(listed.id), scope)), **served)
        queued_at = item.queued_at
    candidates = [Candidate(candidate.output) for candidate in request.candidates]
    return ReviewItem(
        id=listed.id,
        request=structs.replace(request, candidates=candidates, metadata={}, **UNWATCHED),
        choices=_choices(request),
        queued_at=queued_at,
        counts=listed.uncounted is None,
        uncounted=listed.uncounted,
        skipped=listed.is_skipped,
    )


def _choices(request: EvaluationRequest) -> list[str] | None:
    if isinstance(shape := SHAPES[request.task], TwoSided):
        return list(shape.verdicts)
    return list(request.labels) if request.labels else None
