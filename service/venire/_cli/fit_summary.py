"""A fit's report, for a terminal or a CI log."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from venire._contract.calibration import Bias, FitReport, Offer, Performance
from venire._contract.labels import CalibrationState
from venire._export.figures import NOTHING, count, figure, spending
from venire._export.summary import say
from venire._export.text import one_line


def print_fit(state: CalibrationState, console: Console) -> None:
    report = state.report
    assert report
    title = f"{state.name}@{state.version}: {count(report.labels, 'label')}"
    say(console, f"{title}, {report.held_out:,} held out", style="bold")
    heads = ["", "Accuracy", "Kappa", "TPR", "TNR", "RMSE", "Weight", "Sits on", "Self-preference"]
    _table(console, "Agreement with the labels", heads, _agreement(report))
    heads = ["max_error", "Decided", "Calls per item", "Cost per verdict", "More labels needed"]
    _table(console, "What can be guaranteed", heads, map(_offer, report.offers))
    console.print()
    lowest = "none" if report.lowest_error is None else f"{report.lowest_error:g}"
    say(console, f"Lowest max_error certified: {lowest}.")
    say(console, f"Calibration error: {_number(report.calibration_error)}.")
    say(console, f"Also weighed, besides the votes: {', '.join(report.terms) or 'nothing'}.")
    for advice in report.advice:
        say(console, f"Advice: {advice.detail}")
    for warning in filter(None, [state.stale, *(each.detail for each in state.warnings)]):
        say(console, f"Warning: {warning}", style="yellow")
    if state.fit:
        say(console, f"The fit took {spending(state.fit.usage)}.", style="dim")


def _agreement(report: FitReport) -> Iterable[list[str]]:
    rivals = {
        "Fitted panel": report.panel,
        "Majority": report.majority,
        "Constant": report.constant,
    }
    for name, performance in rivals.items():
        yield [name, *_performance(performance), NOTHING, NOTHING, NOTHING]
    for name, judge in report.judges.items():
        own = _bias(judge.self_preference.own if judge.self_preference else None)
        yield [
            name,
            *_performance(judge.performance),
            _number(judge.weight),
            _share(judge.seated),
            own,
        ]


def _performance(p: Performance) -> list[str]:
    return [_share(p.accuracy), _number(p.kappa), _share(p.tpr), _share(p.tnr), _number(p.rmse)]


def _offer(offer: Offer) -> list[str]:
    cost, needed = offer.cost_per_verdict_usd, offer.more_labels
    return [
        f"{offer.max_error:g}",
        _share(offer.decided) if offer.decided else "not certified",
        f"{offer.calls_per_item:.1f}",
        NOTHING if cost is None else f"${cost:.6f}",
        "unlikely to do" if needed is None else f"about {needed:,}" if needed else NOTHING,
    ]


def _table(console: Console, title: str, heads: list[str], rows: Iterable[Sequence[str]]) -> None:
    """Leave out the columns that have no figure."""
    rows = list(rows)
    shown = [i for i in range(len(heads)) if any(row[i] != NOTHING for row in rows)]
    table = Table(box=None, header_style="dim", pad_edge=False)
    for i in shown:
        table.add_column(heads[i], justify="right" if i else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(row[i])) for i in shown))
    console.print()
    say(console, title, style="bold")
    console.print(Padding.indent(table, 2))


def _share(value: float | None) -> str:
    return figure("pass_rate", value)


def _number(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.3f}"


def _bias(bias: Bias | None) -> str:
    if bias is None:
        return NOTHING
    low, high = bias.interval
    return f"{bias.value:+.2f} ({low:+.2f} to {high:+.2f})"
