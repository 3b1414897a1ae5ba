"""Builds reports from stored rows: in a thread, and one at a time, since each holds all of them."""

import asyncio

from venire._batches import records
from venire._batches.terms import readable_terms
from venire._contract.report import Difference, Report
from venire._jobs import Archive, Job
from venire._reports.rows import ReportRow


class Reporting:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._turn = asyncio.Lock()

    async def report(self, job: Job, *, by: str | None, confidence: float) -> Report:
        def build(rows: list[ReportRow]) -> Report:
            from venire._reports.report import build_report  # loads NumPy and SciPy

            return build_report(rows, by=by, confidence=confidence)

        async with self._turn:
            return await asyncio.to_thread(build, await self._rows(job))

    async def difference(self, job: Job, baseline: Job, *, confidence: float) -> Difference:
        def build(rows: list[ReportRow], baseline_rows: list[ReportRow]) -> Difference:
            from venire._reports.difference import paired_difference  # loads NumPy and SciPy

            return paired_difference(rows, baseline_rows, confidence=confidence)

        async with self._turn:
            rows = await self._rows(job), await self._rows(baseline)
            return await asyncio.to_thread(build, *rows)

    async def _rows(self, job: Job) -> list[ReportRow]:
        readable_terms(job)
        return [
            records.unpack_summary(summary, is_settled=bool(is_settled))
            async for page in self._archive.summaries(job)
            for summary, is_settled in page
        ]
