"""A batch's rows, gathered into its report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from math import fsum
from typing import TypeVar

from venire._contract.evaluation import Usage
from venire._contract.rates import DEFAULT_CONFIDENCE, Note
from venire._contract.report import Breakdown, Duplicates, Rate, Report, Slice
from venire._reports.agreement import judge_agreement
from venire._reports.comparisons import summarise_comparisons
from venire._reports.distribution import distributions
from venire._reports.intervals import check_confidence
from venire._reports.rate import count_rows, estimate_rate
from venire._reports.rows import Measure, ReportRow, RowStatus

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
    compared = [row for row in rows if row.task == "compare"]
    breakdown = None if by is None else _break_down(rows, by, confidence)
    duplicates = _find_duplicates(rows)
    return Report(
        counts=count_rows(rows),
        confidence=confidence,
        rate=rates[0] if len(rates) == 1 and not unrated else None,
        rates=rates,
        distributions=unrated,
        comparisons=summarise_comparisons(compared, confidence) if compared else None,
        breakdown=breakdown,
        agreement=judge_agreement(rows),
        duplicates=duplicates,
        abstentions=_reasons(rows, "abstained"),
        errors=_reasons(rows, "failed"),
        warnings=dict(Counter(code for row in rows for code in row.warnings).most_common()),
        usage=_spent(rows),
        notes=list(_notes(rates, breakdown, duplicates)),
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


def _break_down(rows: Sequence[ReportRow], key: str, confidence: float) -> Breakdown:
    def slice_of(value: str | None, part: list[ReportRow]) -> Slice:
        measures = {measure for row in part if (measure := row.measure)}
        has_rate = len(measures) == 1 and min(measures).has_rate
        rate = estimate_rate(part, measures.pop(), confidence) if has_rate else None
        return Slice(value, count_rows(part), rate)

    parts = list(_split(rows, lambda row: row.metadata.get(key)).items())
    rest = [row for _, part in parts[_MAX_SLICES:] for row in part]
    slices = [slice_of(value, part) for value, part in parts[:_MAX_SLICES]]
    return Breakdown(key, slices, slice_of(None, rest) if rest else None)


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
    if breakdown and all(each.value is None for each in breakdown.slices):
        yield Note(
            "unknown_key",
            "No row's `metadata` has text, a number or a boolean under the key given as `by`.",
        )
