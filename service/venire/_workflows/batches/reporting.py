"""Builds reports from stored rows: in a thread, and one at a time, since each holds all of them."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

from msgspec import structs

from venire._schema.api.evaluation import Evaluation
from venire._schema.api.rates import Note
from venire._schema.api.report import Difference, Report
from venire._stats.rates.reasons import Reasons, ids_to_explain, reasons_in, with_reasons
from venire._stats.rates.rows import ReportRow, criteria_in
from venire._workflows.batches import stored_rows as records
from venire._workflows.batches.spec import BatchSpec, readable_spec
from venire._workflows.jobs import Job, JobStore

_T = TypeVar("_T", Report, Difference)
_MIXED = Note(
    "mixed_judges",
    "A batch was retried after its judges had changed, so its rows met different judges. Each "
    "result's ballots name its own.",
)
_OTHER = Note(
    "different_judges",
    "The two batches were judged by different judges, which may itself move the rate.",
)


class Reporting:
    def __init__(self, jobs: JobStore) -> None:
        self._jobs = jobs
        self._turn = asyncio.Lock()

    async def report(self, job: Job, *, by: str | None, confidence: float) -> Report:
        def build(rows: list[ReportRow]) -> Report:
            from venire._stats.rates.report import build_report  # loads NumPy and SciPy

            return build_report(rows, by=by, confidence=confidence)

        spec = readable_spec(job)
        async with self._turn:
            return _noted(await asyncio.to_thread(build, await self._rows(job)), spec)

    async def difference(self, job: Job, baseline: Job, *, confidence: float) -> Difference:
        def build(rows: list[ReportRow], baseline_rows: list[ReportRow]) -> Difference:
            from venire._stats.rates.difference import paired_difference  # loads NumPy and SciPy

            return paired_difference(rows, baseline_rows, confidence=confidence)

        spec = readable_spec(job), readable_spec(baseline)
        async with self._turn:
            rows, baseline_rows = await self._rows(job), await self._rows(baseline)
            difference = await asyncio.to_thread(build, rows, baseline_rows)
            ids = ids_to_explain(difference)
            before = await self._reasons(baseline, baseline_rows, ids)
            after = await self._reasons(job, rows, ids)
        return _noted(with_reasons(difference, before=before, after=after), *spec)

    async def _rows(self, job: Job) -> list[ReportRow]:
        rows = [
            records.unpack_summary(summary, is_settled=bool(is_settled))
            async for page in self._jobs.summaries(job)
            for summary, is_settled in page
        ]
        older = [index for index, row in enumerate(rows) if records.may_hide_criteria(row)]
        async for index, evaluation in self._evaluations(job, older):
            rows[index] = rows[index].with_criteria(criteria_in(evaluation))
        return rows

    async def _reasons(self, job: Job, rows: list[ReportRow], ids: set[str]) -> dict[str, Reasons]:
        wanted = {index: row.custom_id for index, row in enumerate(rows) if row.custom_id in ids}
        return {
            str(wanted[index]): reasons_in(evaluation)
            async for index, evaluation in self._evaluations(job, wanted)
        }

    async def _evaluations(
        self, job: Job, indexes: Iterable[int]
    ) -> AsyncIterator[tuple[int, Evaluation]]:
        async for page in self._jobs.results_at(job, indexes):
            for index, result in page.items():
                if evaluation := records.evaluation_in(result):
                    yield index, evaluation


def _noted(reply: _T, *spec: BatchSpec) -> _T:
    notes = list(reply.notes)
    if any(each.mixed_judges for each in spec):
        notes.append(_MIXED)
    if len({frozenset(panel.digest for panel in each.panels.values()) for each in spec}) > 1:
        notes.append(_OTHER)
    return structs.replace(reply, notes=notes)
