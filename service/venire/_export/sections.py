"""The report as titled tables and remarks, so that the terminal and the page say the same."""

from collections.abc import Iterator

from msgspec import Struct

from venire._contract.rates import Interval
from venire._contract.report import (
    Breakdown,
    Comparisons,
    Difference,
    Distribution,
    Estimate,
    Rate,
    Report,
)
from venire._export.figures import NOTHING, RATE_NAMES, change, count, figure, outcomes, span
from venire._export.findings import Findings


class Mark(Struct, frozen=True):
    """What a plot shows of one line."""

    value: float | None
    interval: Interval | None


class Line(Struct, frozen=True):
    cells: list[str]
    mark: Mark | None = None


class Axis(Struct, frozen=True):
    ends: Interval
    labels: tuple[str, str]
    rule: float | None  # a value to read the marks against
    rule_name: str


class Section(Struct, frozen=True, kw_only=True):
    title: str
    heads: list[str] = []
    lines: list[Line] = []
    axis: Axis | None = None
    remarks: list[str] = []


def sections_of(findings: Findings) -> Iterator[Section]:
    report = findings.report
    level = f"{100 * report.confidence:g}% interval"
    for rate in report.rates:
        yield _rate(rate, level, findings.gate.mark if findings.gate else None)
    yield from map(_distribution, report.distributions)
    if findings.difference:
        yield _difference(findings.difference, findings.baseline, level)
    if report.breakdown:
        yield _breakdown(report.breakdown, report.rate, level)
    if report.comparisons and report.comparisons.leaderboard:
        yield _leaderboard(report.comparisons, level)
    if report.comparisons and (controlled := report.comparisons.controlled_win_rate):
        remark = f"At equal length and formatting, A would win {_rate_with_span(controlled)}."
        yield Section(title="Style", remarks=[remark])
    if report.abstentions or report.errors:
        yield _without_verdict(findings)
    if report.warnings:
        lines = [Line([code, f"{rows:,}"]) for code, rows in report.warnings.items()]
        yield Section(title="Warnings", heads=["", "Rows"], lines=lines)
    if report.agreement:
        yield _agreement(report)
    if remarks := list(_remarks(findings)):
        yield Section(title="Notes", remarks=remarks)


def _distribution(found: Distribution) -> Section:
    title = "First place" if found.task == "rank" else "Labels"
    agreed = f"{found.agreed:,} of {found.labelled:,} verdicts on labelled rows equal the label."
    return Section(
        title=title,
        heads=["", "Rows", "Of decided"],
        lines=[
            Line([verdict, f"{rows:,}", figure("pass_rate", rows / found.counts.decided)])
            for verdict, rows in found.verdicts.items()
        ],
        remarks=[agreed] if found.labelled else [],
    )


def _axis(rate: Rate, rule: float | None, rule_name: str) -> Axis:
    low, high = (f"{end:g}" if rate.kind == "mean_score" else f"{end:.0%}" for end in rate.scale)
    return Axis(rate.scale, (low, high), rule, rule_name)


def _rate(rate: Rate, level: str, mark: float | None) -> Section:
    def line(name: str, value: float | None, interval: Interval | None) -> Line:
        cells = [name, figure(rate.kind, value), span(rate.kind, interval)]
        return Line(cells, Mark(value, interval))

    lines = [line("As judged", rate.raw, rate.interval if rate.corrected is None else None)]
    if rate.corrected is not None:
        name = f"Corrected by {count(rate.labels.random, 'label')}"
        lines.append(line(name, rate.corrected, rate.interval))
    remarks = [note.detail for note in rate.notes if note.code != "undecided_rows"]
    if rate.counts.decided < rate.counts.total:
        remarks.insert(
            0,
            f"Of {count(rate.counts.total, 'row')}: {outcomes(rate.counts)}. With every row "
            f"decided, the judged figure could be anywhere from {span(rate.kind, rate.bounds)}.",
        )
    scale = f" ({rate.scale[0]:g} to {rate.scale[1]:g})" if rate.kind == "mean_score" else ""
    return Section(
        title=RATE_NAMES[rate.kind] + scale,
        heads=["", "Estimate", level],
        lines=lines,
        axis=_axis(rate, mark, "the gate's mark"),
        remarks=remarks,
    )


def _difference(difference: Difference, baseline: str | None, level: str) -> Section:
    kind, pairs, interval = difference.kind, difference.counts, difference.interval
    title = f"Against {baseline}"
    remarks = [
        f"{count(pairs.pairs, 'pair')}: {pairs.better:,} better, {pairs.worse:,} worse, "
        f"{pairs.same:,} the same, {pairs.undecided:,} undecided.",
        *(note.detail for note in difference.notes),
    ]
    if difference.difference is None or interval is None:
        return Section(title=title, remarks=remarks)
    reading = "Higher" if interval[0] > 0 else "Lower" if interval[1] < 0 else "No clear change"
    unit = "" if kind == "mean_score" else " points"
    cells = [reading, figure(kind, difference.baseline_rate), figure(kind, difference.rate)]
    cells += [change(kind, difference.difference) + unit]
    cells += [" to ".join(change(kind, end) for end in interval)]
    reach = 1.25 * max(map(abs, interval)) or 1
    return Section(
        title=title,
        heads=["", "Baseline", "Now", "Change", level],
        lines=[Line(cells, Mark(difference.difference, interval))],
        axis=Axis((-reach, reach), (change(kind, -reach), change(kind, reach)), 0, "no change"),
        remarks=remarks,
    )


def _breakdown(breakdown: Breakdown, whole: Rate | None, level: str) -> Section:
    named = [("(none)" if each.value is None else each.value, each) for each in breakdown.slices]
    named += [("(all others)", breakdown.other)] if breakdown.other else []
    corrected = any(each.rate and each.rate.corrected is not None for _, each in named)
    lines = []
    for name, part in named:
        counts, rate = part.counts, part.rate
        tally = f"{counts.decided:,}/{counts.abstained:,}/{counts.failed + counts.pending:,}"
        if rate is None:
            lines.append(Line([name, tally, *[NOTHING] * (2 + corrected)]))
            continue
        values = [rate.raw, rate.corrected] if corrected else [rate.raw]
        cells = [name, tally, *(figure(rate.kind, value) for value in values)]
        lines.append(
            Line([*cells, span(rate.kind, rate.interval)], Mark(_best(rate), rate.interval))
        )
    return Section(
        title=f"By {breakdown.key}",
        heads=["", "Rows", "As judged", *["Corrected"] * corrected, level],
        lines=lines,
        axis=_axis(whole, _best(whole), "all rows together") if whole else None,
        remarks=["Rows are given as decided/abstained/failed."],
    )


def _best(rate: Rate) -> float | None:
    return rate.raw if rate.corrected is None else rate.corrected


def _leaderboard(comparisons: Comparisons, level: str) -> Section:
    standings = comparisons.leaderboard
    split = len({each.component for each in standings}) > 1
    lines = []
    for each in standings:
        rating, controlled = each.rating, each.controlled_win_rate
        cells = [
            each.author + (f" (set {each.component})" if split else ""),
            f"{rating.value:.0f}" if rating else NOTHING,
            " to ".join(f"{end:.0f}" for end in rating.interval) if rating else NOTHING,
            figure("win_rate", each.win_rate),
            figure("win_rate", controlled.value if controlled else None),
            f"{each.wins:,}/{each.ties:,}/{each.losses:,}/{each.undecided:,}",
        ]
        lines.append(Line(cells, Mark(rating.value, rating.interval) if rating else None))
    ends = [end for each in standings if each.rating for end in each.rating.interval]
    low, high = min([990, *ends]), max([1010, *ends])
    remarks = [
        "Rows are given as won/tied/lost/undecided. The controlled win rate is at equal "
        "length and formatting."
    ]
    return Section(
        title="Leaderboard",
        heads=["", "Rating", level, "Win rate", "Controlled", "Rows"],
        lines=lines,
        axis=Axis((low, high), (f"{low:.0f}", f"{high:.0f}"), 1000, "the average author"),
        remarks=remarks + [note.detail for note in comparisons.notes],
    )


def _rate_with_span(estimate: Estimate) -> str:
    return f"{figure('win_rate', estimate.value)} ({span('win_rate', estimate.interval)})"


def _without_verdict(findings: Findings) -> Section:
    causes = {"Abstained": findings.report.abstentions, "Failed": findings.report.errors}
    return Section(
        title="Rows without a verdict",
        heads=["", "Rows"],
        lines=[
            Line([f"{status}: {cause}", f"{rows:,}"])
            for status, rows_of_cause in causes.items()
            for cause, rows in rows_of_cause.items()
        ],
        remarks=[
            f"The first {code} is on line {result.line}: {result.error.detail}"
            for code, result in findings.first_errors.items()
            if result.error
        ],
    )


def _agreement(report: Report) -> Section:
    mixed = len({each.task for each in report.agreement}) > 1
    lines = [
        Line(
            [
                " and ".join(each.judges) + (f" ({each.task})" if mixed else ""),
                f"{each.n:,}",
                figure("pass_rate", each.agreement),
                NOTHING if each.kappa is None else f"{each.kappa:.2f}",
            ]
        )
        for each in report.agreement
    ]
    return Section(title="Agreement", heads=["", "Rows", "Same vote", "Kappa"], lines=lines)


def _remarks(findings: Findings) -> Iterator[str]:
    yield from (note.detail for note in findings.report.notes)
    for lines in findings.report.duplicates.lines[:3]:
        yield f"The same item stands on lines {', '.join(map(str, lines))}."
    if findings.metadata_keys:
        yield f"Kept as metadata, which no judge sees: {', '.join(findings.metadata_keys[:30])}."
    yield from findings.warnings
