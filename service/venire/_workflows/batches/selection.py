"""Picks some of a batch's results by their summaries, so that the others are never unpacked."""

from collections.abc import AsyncIterator
from contextlib import suppress

from venire._schema.api.batch import ResultsQuery
from venire._stats.rates.rows import ReportRow
from venire._workflows.batches.stored_rows import unpack_summary
from venire._workflows.jobs import Job, JobStore


async def selected_results(
    jobs: JobStore, job: Job, query: ResultsQuery
) -> AsyncIterator[list[bytes]]:
    first, room = 0, query.limit or job.total
    async for page in jobs.summaries(job):
        wanted = [
            index
            for index, (summary, is_settled) in enumerate(page, first)
            if is_settled and _is_wanted(unpack_summary(summary, is_settled=True), query)
        ][:room]
        async for results in jobs.results_at(job, wanted):
            yield list(results.values())
        first, room = first + len(page), room - len(wanted)
        if not room:
            return


def _is_wanted(row: ReportRow, query: ResultsQuery) -> bool:
    if row.line <= query.after or query.status not in (None, row.status):
        return False
    if query.verdict is not None and isinstance(row.verdict, int | float):
        with suppress(ValueError):
            return row.verdict == float(query.verdict)
    return query.verdict in (None, row.verdict)
