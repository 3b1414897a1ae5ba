"""How a run differs from its baseline, in words."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from venire._datafiles.write.text import as_text
from venire._schema.api.ballots import Verdict
from venire._schema.api.report import ChangedRow, Difference, PairedFigures, Regression

_MOST_IDS = 50
_MOST_TRANSITIONS = 10


class ChangeList(Struct, frozen=True, kw_only=True):
    """The rows that moved one way, on the whole or on one criterion."""

    direction: str
    criterion: str | None
    total: int
    rows: list[ChangedRow]  # the first of them
    is_told_by_criteria: bool  # so a short summary need not repeat the reasons

    @property
    def name(self) -> str:
        part = "the whole" if self.is_told_by_criteria else self.criterion
        return f"{self.direction} on {part}" if part else self.direction

    def ids_by_transition(self) -> Iterator[str]:
        ids = defaultdict(list)
        for row in self.rows[:_MOST_IDS]:
            ids[transition(row)].append(row.custom_id)
        shown = list(ids.items())[:_MOST_TRANSITIONS]
        yield from (f"{name}: {', '.join(each)}" for name, each in shown)
        if left := self.total - sum(len(each) for _, each in shown):
            yield f"And {left:,} more."


def parts_of(difference: Difference) -> list[tuple[str | None, PairedFigures]]:
    """The whole, which has no name, and then each criterion."""
    return [(None, difference), *difference.criteria.items()]


def change_lists(difference: Difference) -> Iterator[ChangeList]:
    """Worse before better, and first of all what is worse beyond chance."""
    parts = sorted(parts_of(difference), key=lambda part: part[1].regression.state != "failed")
    worse = [("Worse", name, part.regression.worse, part.worse) for name, part in parts]
    better = [("Better", name, part.regression.better, part.better) for name, part in parts]
    for direction, name, total, rows in worse + better:
        if rows:
            yield ChangeList(
                direction=direction,
                criterion=name,
                total=total,
                rows=rows,
                is_told_by_criteria=name is None and bool(difference.criteria),
            )


def direction_of(part: PairedFigures) -> str:
    """A direction is claimed only where the undecided pairs could not reverse it."""
    if part.interval is None:
        return "Unsettled"
    if part.interval[0] > 0:
        return "Higher" if part.bounds[0] > 0 else "Unsettled"
    if part.interval[1] < 0:
        return "Lower" if part.bounds[1] < 0 else "Unsettled"
    return "Unsettled" if part.regression.state != "passed" else "No clear change"


def movement(found: Regression) -> str:
    abstaining = f" ({found.now_abstaining:,} by abstaining)" if found.now_abstaining else ""
    return f"{found.worse:,} worse{abstaining}, {found.better:,} better"


def transition(row: ChangedRow) -> str:
    return f"{_verdict(row.before)} to {_verdict(row.after)}"


def reasons_of(row: ChangedRow, *, most: int | None = None) -> Iterator[tuple[str, str]]:
    """What the judges said `before` and `now`, up to `most` of each."""
    yield from (("before", reason) for reason in row.before_reasons[:most])
    yield from (("now", reason) for reason in row.after_reasons[:most])


def _verdict(verdict: Verdict | None) -> str:
    if verdict is None:
        return "abstained"
    return as_text(round(verdict, 2) if isinstance(verdict, float) else verdict)
