"""A checklist's rows, taken apart into rows for each of its criteria."""

from collections import Counter
from collections.abc import Iterator, Sequence

from venire._schema.api.rates import Note
from venire._stats.rates.rows import ReportRow

MAX_CRITERIA = 50


def criterion_names(rows: Sequence[ReportRow]) -> list[str]:
    """Commonest first, and else in the checklist's order."""
    return [name for name, _ in Counter(n for row in rows for n in row.criteria).most_common()]


def criterion_rows(rows: Sequence[ReportRow], name: str) -> list[ReportRow]:
    return [part for row in rows if (part := row.on_criterion(name))]


def notes_on_criteria(names: Sequence[str]) -> Iterator[Note]:
    if len(names) > MAX_CRITERIA:
        yield Note(
            "too_many_criteria",
            f"The rows name {len(names):,} criteria. Only the {MAX_CRITERIA} commonest have "
            "figures of their own.",
        )
