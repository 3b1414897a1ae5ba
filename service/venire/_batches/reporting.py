"""Builds reports from stored rows: in a thread, and one at a time, since each holds all of them."""

import asyncio
from typing import TypeVar

from msgspec import structs

from venire._batches import records
from venire._batches.terms import Terms, readable_terms
from venire._contract.rates import Note
from venire._contract.report import Difference, Report
from venire._jobs import Archive, Job
from venire._reports.rows import ReportRow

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
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._turn = asyncio.Lock()

    async def report(self, job: Job, *, by: str | None, confidence: float) -> Report:
        def build(rows: list[ReportRow]) -> Report:
            from venire._reports.report import build_report  # loads NumPy and SciPy

            return build_report(rows, by=by, confidence=confidence)

        terms = readable_terms(job)
        async with self._turn:
            return _noted(await asyncio.to_thread(build, await self._rows(job)), terms)

    async def difference(self, job: Job, baseline: Job, *, confidence: float) -> Difference:
        def build(rows: list[ReportRow], baseline_rows: list[ReportRow]) -> Difference:
            from venire._reports.difference import paired_difference  # loads NumPy and SciPy

            return paired_difference(rows, baseline_rows, confidence=confidence)

        terms = readable_terms(job), readable_terms(baseline)
        async with self._turn:
            rows = await self._rows(job), await self._rows(baseline)
            return _noted(await asyncio.to_thread(build, *rows), *terms)

    async def _rows(self, job: Job) -> list[ReportRow]:
        return [
            records.unpack_summary(summary, is_settled=bool(is_settled))
            async for page in self._archive.summaries(job)
            for summary, is_settled in page
        ]


def _noted(reply: _T, *terms: Terms) -> _T:
    notes = list(reply.notes)
    if any(each.mixed_judges for each in terms):
        notes.append(_MIXED)
    if len({frozenset(panel.digest for panel in each.panels.values()) for each in terms}) > 1:
        notes.append(_OTHER)
    return structs.replace(reply, notes=notes)
