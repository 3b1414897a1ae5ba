"""How the verdicts fell, for the tasks that have no rate."""

from collections import Counter
from collections.abc import Iterator, Sequence

from venire._schema.api.report import Distribution
from venire._schema.api.request import TaskName
from venire._stats.rates.rate import count_rows
from venire._stats.rates.rows import UNRATED_TASKS, ReportRow

_MAX_VERDICTS = 100


def distributions(rows: Sequence[ReportRow]) -> Iterator[Distribution]:
    for task in UNRATED_TASKS:
        if part := [row for row in rows if row.task == task]:
            decided = [row for row in part if row.verdict is not None]
            verdicts = Counter(_counted(str(row.verdict), task) for row in decided)
            yield Distribution(
                task=task,
                counts=count_rows(part),
                verdicts=dict(verdicts.most_common(_MAX_VERDICTS)),
                labelled=sum(row.label is not None for row in decided),
                agreed=sum(row.label == row.verdict for row in decided),
            )


def _counted(verdict: str, task: TaskName) -> str:
    return verdict.partition(">")[0] if task == "rank" else verdict
