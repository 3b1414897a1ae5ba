"""The report as titled tables and remarks, so that the terminal and the page say the same."""

from collections.abc import Iterator

from venire._datafiles.write.baseline_sections import baseline_sections
from venire._datafiles.write.figures import (
    NOTHING,
    RATE_NAMES,
    count,
    figure,
    interval_name,
    outcomes,
    span,
)
from venire._datafiles.write.findings import Findings
from venire._datafiles.write.gate import GateOutcome
from venire._datafiles.write.section import Axis, PlotMark, Section, TableRow
from venire._schema.api.rates import Interval
from venire._schema.api.report import (
    Breakdown,
    Comparisons,
    Counts,
    Distribution,
    Estimate,
    Rate,
    Report,
)

_TALLIES = "Rows are given as decided/abstained/not judged."
_NOT_ALWAYS_ASKED = (
    "A criterion leaves out the rows that do not have it, and those in which a failed must_pass "
    "rule skipped it."
)


def sections_of(findings: Findings) -> Iterator[Section]:
    yield from main_sections(findings)
    yield from further_sections(findings)


def main_sections(findings: Findings) -> Iterator[Section]:
    report, level = findings.report, interval_name(findings.report.confidence)
    for rate in report.rates:
        yield _rate(rate, level, findings.gate.mark if findings.gate else None)
    yield from map(_distribution, report.distributions)
    if report.criteria:
        yield _criteria(report, level, findings.gate)
    if findings.baseline:
        yield from baseline_sections(
            findings.baseline, findings.difference or findings.no_difference
        )


def further_sections(findings: Findings) -> Iterator[Section]:
    report, level = findings.report, interval_name(findings.report.confidence)
    if report.breakdown:
        yield _breakdown(report.breakdown, report.rate, level)
    if report.comparisons and report.comparisons.leaderboard:
        yield _leaderboard(report.comparisons, level)
    elif report.comparisons:
        notes = (note for note in report.comparisons.notes if note.code == "too_many_authors")
        remark = next((note.detail for note in notes), "No row names two different authors.")
        yield Section(title="No leaderboard", remarks=[remark])
    if report.comparisons and (controlled := report.comparisons.controlled_win_rate):
        remark = f"At equal length and formatting, A would win {_rate_with_span(controlled)}."
        yield Section(title="Style", remarks=[remark])
    if report.abstentions or report.errors:
        yield _without_verdict(findings)
    if report.warnings:
        lines = [TableRow([code, f"{rows:,}"]) for code, rows in report.warnings.items()]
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
            TableRow([verdict, f"{rows:,}", figure("pass_rate", rows / found.counts.decided)])
            for verdict, rows in found.verdicts.items()
        ],
        remarks=[agreed] if found.labelled else [],
    )


def _axis(rate: Rate, rule: float | None, rule_name: str) -> Axis:
    low, high = (f"{end:g}" if rate.kind == "mean_score" else f"{end:.0%}" for end in rate.scale)
    return Axis(rate.scale, (low, high), rule, rule_name)


def _rate(rate: Rate, level: str, mark: float | None) -> Section:
    def line(name: str, value: float | None, interval: Interval | None) -> TableRow:
        cells = [name, figure(rate.kind, value), span(rate.kind, interval)]
        return TableRow(cells, PlotMark(value, interval))

    lines = [line("As judged", rate.raw, rate.interval if rate.corrected is None else None)]
    if rate.corrected is not None:
        name = f"Corrected by {count(rate.labels.random, 'label')}"
        lines.append(line(name, rate.corrected, rate.interval))
    remarks = [note.detail for note in rate.notes if note.code != "undecided_rows"]
    if rate.counts.decided < rate.counts.total:
        remarks.insert(
            0,
            f"Of {count(rate.counts.total, 'row')}: {outcomes(rate.counts, failed='not judged')}. "
            "With every row decided, the judged figure could be anywhere from "
            f"{span(rate.kind, rate.bounds)}.",
        )
    scale = f" ({rate.scale[0]:g} to {rate.scale[1]:g})" if rate.kind == "mean_score" else ""
    return Section(
        title=RATE_NAMES[rate.kind] + scale,
        heads=["", "Estimate", level],
        lines=lines,
        axis=_axis(rate, mark, "the gate's mark"),
        remarks=remarks,
    )


def _criteria(report: Report, level: str, gate: GateOutcome | None) -> Section:
    checks = gate.checks if gate else ()
    marks = {each.criterion: each for each in checks if each.kind == "mark" and each.criterion}
    lines = []
    for name, rate in report.criteria.items():
        cells = [name, _tally(rate.counts), figure(rate.kind, rate.raw)]
        cells.append(span(rate.kind, rate.interval))
        if marks:
            check = marks.get(name)
            cells.append(f"{figure(rate.kind, check.mark)}: {check.state}" if check else NOTHING)
        lines.append(TableRow(cells, PlotMark(rate.raw, rate.interval)))
    is_partial = any(rate.counts.total < report.counts.total for rate in report.criteria.values())
    return Section(
        title="By criterion",
        heads=["", "Rows", "As judged", level, *["Mark"] * bool(marks)],
        lines=lines,
        axis=_axis(report.rate, None, "") if report.rate else None,
        remarks=[_TALLIES, *[_NOT_ALWAYS_ASKED] * is_partial],
    )


def _tally(counts: Counts) -> str:
    return f"{counts.decided:,}/{counts.abstained:,}/{counts.failed + counts.pending:,}"


def _breakdown(breakdown: Breakdown, whole: Rate | None, level: str) -> Section:
    named = [("(none)" if each.value is None else each.value, each) for each in breakdown.slices]
    named += [("(all others)", breakdown.other)] if breakdown.other else []
    corrected = any(each.rate and each.rate.corrected is not None for _, each in named)
    lines = []
    for name, part in named:
        tally, rate = _tally(part.counts), part.rate
        if rate is None:
            lines.append(TableRow([name, tally, *[NOTHING] * (2 + corrected)]))
            continue
        values = [rate.raw, rate.corrected] if corrected else [rate.raw]
        cells = [name, tally, *(figure(rate.kind, value) for value in values)]
        lines.append(
            TableRow([*cells, span(rate.kind, rate.interval)], PlotMark(_best(rate), rate.interval))
        )
    return Section(
        title=f"By {' / '.join(breakdown.keys) or breakdown.key}",
        heads=["", "Rows", "As judged", *["Corrected"] * corrected, level],
        lines=lines,
        axis=_axis(whole, _best(whole), "all rows together") if whole else None,
        remarks=[_TALLIES],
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
        lines.append(TableRow(cells, PlotMark(rating.value, rating.interval) if rating else None))
    ends = [end for each in standings if each.rating for end in each.rating.interval]
    low, high = min([990, *ends]), max([1010, *ends])
    remarks = [
        "Rows are given as won/tied/lost/undecided. The controlled win rate is at equal "
        "length and formatting."
    ]
    if left_out := comparisons.unattributed:
        remarks.append(f"Left out, as they do not name two authors: {count(left_out, 'row')}.")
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
    causes = {"Abstained": findings.report.abstentions, "Not judged": findings.report.errors}
    return Section(
        title="Rows without a verdict",
        heads=["", "Rows"],
        lines=[
            TableRow([f"{status}: {cause}", f"{rows:,}"])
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
        TableRow(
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
        yield f"The same item appears on lines {', '.join(map(str, lines))}."
    if findings.metadata_keys:
        yield f"Kept as metadata, which no judge sees: {', '.join(findings.metadata_keys[:30])}."
    yield from findings.warnings
