"""The parts of a report that compare it with a baseline."""

from collections.abc import Iterator

from venire._datafiles.write.changes import change_lists, direction_of, movement, parts_of
from venire._datafiles.write.figures import NOTHING, change, count, figure, interval_name
from venire._datafiles.write.section import Axis, PlotMark, Section, TableRow
from venire._schema.api.rates import Interval
from venire._schema.api.report import Difference, PairedFigures, RateKind


def baseline_sections(baseline: str, comparison: Difference | str) -> Iterator[Section]:
    """`comparison` is the difference, or why there is none."""
    title = f"Against {baseline}"
    if isinstance(comparison, str):
        yield Section(title=title, remarks=[comparison])
        return
    kind, parts = comparison.kind, parts_of(comparison)
    reach = 1.25 * max((abs(end) for _, p in parts for end in p.interval or ()), default=0) or 1
    yield Section(
        title=title,
        heads=["", "Baseline", "Now", "Change", interval_name(comparison.confidence), "Reading"],
        lines=[_line(name, part) for name, part in parts],
        axis=Axis((-reach, reach), (change(kind, -reach), change(kind, reach)), 0, "no change"),
        remarks=list(_remarks(comparison)),
    )
    for each in change_lists(comparison):
        yield Section(title=f"{each.name}: {count(each.total, 'row')}", changes=each)


def _line(name: str | None, part: PairedFigures) -> TableRow:
    kind = part.kind
    cells = [name or "The whole", figure(kind, part.baseline_rate), figure(kind, part.rate)]
    cells.append(
        NOTHING if part.difference is None else change(kind, part.difference) + _unit(kind)
    )
    cells += [_span(kind, part.interval) if part.interval else NOTHING, direction_of(part)]
    return TableRow(cells, PlotMark(part.difference, part.interval))


def _remarks(difference: Difference) -> Iterator[str]:
    kind, pairs = difference.kind, difference.counts
    yield f"{count(pairs.pairs, 'pair')}: {movement(difference.regression)}."
    for name, part in parts_of(difference):
        if undecided := part.counts.undecided:
            yield (
                f"{name or 'The whole'}: the table leaves out {count(undecided, 'pair')} with a "
                "missing verdict. With them, the change could be anywhere from "
                f"{_span(kind, part.bounds)}{_unit(kind)}."
            )
    if pairs.unmatched or pairs.unmatched_baseline:
        yield (
            f"Not compared, as their id is missing, repeated or on one side only: "
            f"{count(pairs.unmatched, 'row')} here, and {pairs.unmatched_baseline:,} in the "
            "baseline. With them, the change could be anywhere from "
            f"{_span(kind, difference.bounds_with_unmatched)}{_unit(kind)}."
        )
    told_above = ("undecided_rows", "unmatched_rows")
    yield from (note.detail for note in difference.notes if note.code not in told_above)


def _span(kind: RateKind, interval: Interval) -> str:
    return " to ".join(change(kind, end) for end in interval)


def _unit(kind: RateKind) -> str:
    return "" if kind == "mean_score" else " points"
