"""A batch's rows, gathered into its report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from math import fsum
from typing import TypeVar

from venire._panel.tasks import SHAPES
from venire._schema.api.evaluation import Usage
from venire._schema.api.rates import DEFAULT_CONFIDENCE, Note
from venire._schema.api.report import Breakdown, Duplicates, Rate, Report, Slice
from venire._stats.rates.agreement import judge_agreement
from venire._stats.rates.comparisons import summarise_comparisons
from venire._stats.rates.criteria import (
    MAX_CRITERIA,
    criterion_names,
    criterion_rows,
    notes_on_criteria,
)
from venire._stats.rates.distribution import distributions
from venire._stats.rates.intervals import check_confidence
from venire._stats.rates.rate import count_rows, estimate_rate
from venire._stats.rates.rows import Measure, ReportRow, RowStatus

_Key = TypeVar("_Key", bound=Hashable)

_MAX_RATES = 20
_MAX_SLICES = 50
_MAX_EXAMPLES = 20


def build_report(
    rows: Sequence[ReportRow], *, by: str | None = None, confidence: float = DEFAULT_CONFIDENCE
) -> Report:
    """The order of `rows` changes nothing. This can take seconds, so run it off the event loop."""
    check_confidence(confidence)
    rows = sorted(rows, key=lambda row: row.line)
    measures = _by_measure(rows)
    rates = [estimate_rate(part, measure, confidence) for measure, part in measures]
    unrated = list(distributions(rows))
    compared = [row for row in rows if row.task and SHAPES[row.task].mirrors]
    breakdown = None if by is None else _break_down(rows, by, confidence)
    duplicates = _find_duplicates(rows)
    names = criterion_names(rows)
    return Report(
        counts=count_rows(rows),
        confidence=confidence,
        rate=rates[0] if len(rates) == 1 and not unrated else None,
        rates=rates,
        criteria=dict(_criterion_rates(rows, names[:MAX_CRITERIA], confidence)),
        distributions=unrated,
        comparisons=summarise_comparisons(compared, confidence) if compared else None,
        breakdown=breakdown,
        agreement=judge_agreement(rows),
        duplicates=duplicates,
        abstentions=_reasons(rows, "abstained"),
        errors=_reasons(rows, "failed"),
        warnings=dict(Counter(code for row in rows for code in row.warnings).most_common()),
        usage=_spent(rows),
        notes=[*_notes(rates, breakdown, duplicates), *notes_on_criteria(names)],
    )


def _split(
    rows: Sequence[ReportRow], key: Callable[[ReportRow], _Key]
) -> dict[_Key, list[ReportRow]]:
    """Return the rows of each key, commonest first."""
    parts = defaultdict(list)
    for row in rows:
        parts[key(row)].append(row)
    return dict(sorted(parts.items(), key=lambda part: -len(part[1])))


def _by_measure(rows: Sequence[ReportRow]) -> list[tuple[Measure, list[ReportRow]]]:
    """A malformed row could have been of any task, so it stands as failed in each."""
    parts = _split(rows, lambda row: row.measure)
    malformed = parts.get(None, [])
    known = (
        (measure, part + malformed)
        for measure, part in parts.items()
        if measure and measure.has_rate
    )
    return list(islice(known, _MAX_RATES))


def _criterion_rates(
    rows: Sequence[ReportRow], names: list[str], confidence: float
) -> Iterator[tuple[str, Rate]]:
    """A name that rows use on several scales stands for the commonest."""
    for name in names:
        for measure, part in _by_measure(criterion_rows(rows, name))[:1]:
            yield name, estimate_rate(part, measure, confidence)


def _break_down(rows: Sequence[ReportRow], by: str, confidence: float) -> Breakdown:
    def slice_of(values: Sequence[str | None], part: list[ReportRow]) -> Slice:
        measures = {measure for row in part if (measure := row.measure)}
        has_rate = len(measures) == 1 and min(measures).has_rate
        rate = estimate_rate(part, measures.pop(), confidence) if has_rate else None
        joined = " / ".join("(none)" if value is None else value for value in values)
        has_value = any(value is not None for value in values)
        return Slice(joined if has_value else None, count_rows(part), rate, list(values))

    is_one_key = "," not in by or any(by in row.metadata for row in rows)
    keys = [by] if is_one_key else list(dict.fromkeys(key.strip() for key in by.split(",")))
    parts = list(_split(rows, lambda row: tuple(map(row.metadata.get, keys))).items())
    rest = [row for _, part in parts[_MAX_SLICES:] for row in part]
    slices = [slice_of(values, part) for values, part in parts[:_MAX_SLICES]]
    return Breakdown(",".join(keys), slices, slice_of((), rest) if rest else None, keys)


def _find_duplicates(rows: Sequence[ReportRow]) -> Duplicates:
    copies = Counter(row.digest for row in rows if row.digest is not None)
    lines = defaultdict(list)
    for row in rows:
        if row.digest is not None and copies[row.digest] > 1:
            lines[row.digest].append(row.line)
    examples = [each[:_MAX_EXAMPLES] for each in islice(lines.values(), _MAX_EXAMPLES)]
    return Duplicates(rows=copies.total() - len(copies), sets=len(lines), lines=examples)


def _reasons(rows: Sequence[ReportRow], status: RowStatus) -> dict[str, int]:
    found = Counter(row.reason for row in rows if row.status == status and row.reason)
    return dict(found.most_common())


def _spent(rows: Sequence[ReportRow]) -> Usage:
    costs = [row.cost_usd for row in rows if row.cost_usd is not None]
    return Usage(
        calls=sum(row.calls for row in rows),
        input_tokens=sum(row.input_tokens for row in rows),
        output_tokens=sum(row.output_tokens for row in rows),
        cost_usd=round(fsum(costs), 12) if len(costs) == len(rows) else None,
    )


def _notes(
    rates: list[Rate], breakdown: Breakdown | None, duplicates: Duplicates
) -> Iterator[Note]:
    if len(rates) > 1:
        yield Note(
            "mixed_tasks",
            "The rows mix tasks or scales, which have no common mean. `rates` has one for each, "
            f"up to the {_MAX_RATES} commonest.",
        )
    if duplicates.rows:
        yield Note(
            "duplicates",
            f"Rows that repeat an earlier one: {duplicates.rows:,}. Intervals count each as fresh "
            "evidence, unless the copies share a `group`.",
        )
    for position, key in enumerate(breakdown.keys if breakdown else ()):
        if breakdown and all(each.values[position] is None for each in breakdown.slices):
            yield Note(
                "unknown_key",
                f"No row's `metadata` has text, a number or a boolean under the key `{key}`.",
            )
