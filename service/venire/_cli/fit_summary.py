"""A fit's report, for a terminal or a CI log."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from venire._datafiles.write.figures import NOTHING, count, figure, spending
from venire._datafiles.write.summary import say
from venire._datafiles.write.text import one_line
from venire._schema.api.calibration import (
    Bias,
    Calibration,
    FitReport,
    JudgeReport,
    Offer,
    PassOffer,
    Performance,
    PoolOption,
)
from venire._schema.api.labels import BoundChange, CalibrationState


def print_fit(state: CalibrationState, version: Calibration, console: Console) -> None:
    report = version.report
    title = f"{state.name}@{version.version}: {count(report.labels, 'label')}"
    say(console, f"{title}, {report.held_out:,} held out", style="bold")
    heads = ["", "Accuracy", "Kappa", "TPR", "TNR", "RMSE", "Weight", "Self-preference"]
    _table(console, "Agreement with the labels", heads, _agreement(report))
    heads = ["", "Accuracy", "Cost per call", "Asked on"]
    _table(console, "What each judge costs", heads, map(_judge_cost, report.judges.items()))
    heads = ["max_error", "Decided", "Calls per item", "Cost per verdict", "More labels needed"]
    _table(console, "What can be guaranteed", heads, map(_offer, report.offers))
    heads = ["max_false_pass", "Good outputs passed", "More labels needed"]
    _table(console, "Bounds on false passes", heads, map(_pass_offer, report.pass_offers))
    heads = ["Judges", "Expected to decide", "Cost per item", "Rounds", "Seconds"]
    _table(console, "Pools that were tried", heads, _pools(report.pools))
    if comparison := state.comparison:
        heads = ["max_error", "Decided before", "Decided now", "In use"]
        _table(
            console, f"Beside version {comparison.against}", heads, map(_change, comparison.bounds)
        )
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
        yield [name, *_performance(performance), NOTHING, NOTHING]
    for name, judge in report.judges.items():
        own = _bias(judge.self_preference.own if judge.self_preference else None)
        yield [
            name,
            *_performance(judge.performance),
            _number(judge.weight),
            own,
        ]


def _performance(p: Performance) -> list[str]:
    return [_share(p.accuracy), _number(p.kappa), _share(p.tpr), _share(p.tnr), _number(p.rmse)]


def _offer(offer: Offer) -> list[str]:
    return [
        f"{offer.max_error:g}",
        _decided(offer.decided),
        f"{offer.calls_per_item:.1f}",
        _dollars(offer.cost_per_verdict_usd),
        _needed(offer.more_labels),
    ]


def _judge_cost(named: tuple[str, JudgeReport]) -> list[str]:
    name, judge = named
    asked = judge.seated if judge.asked is None else judge.asked
    return [name, _share(judge.performance.accuracy), _dollars(judge.call_cost_usd), _share(asked)]


def _pass_offer(offer: PassOffer) -> list[str]:
    passed = "not certified" if offer.good_passed is None else _share(offer.good_passed)
    return [f"{offer.max_false_pass:g}", passed, _needed(offer.more_labels)]


def _pools(pools: Sequence[PoolOption]) -> Iterable[list[str]]:
    """Each pool is the one above it, less a judge."""
    for larger, pool in zip([None, *pools], pools, strict=False):
        dropped = [name for name in larger.judges if name not in pool.judges] if larger else []
        name = f"… without {', '.join(dropped)}" if dropped else f"All {len(pool.judges)}"
        yield [
            f"{name} (chosen)" if pool.chosen else name,
            _share(pool.decided),
            _dollars(pool.cost_per_item_usd),
            f"{pool.rounds:.1f}",
            NOTHING if pool.seconds is None else f"{pool.seconds:.1f}",
        ]


def _dollars(cost: float | None) -> str:
    return NOTHING if cost is None else f"${cost:.6f}"


def _needed(labels: int | None) -> str:
    return "unlikely to do" if labels is None else f"about {labels:,}" if labels else NOTHING


def _change(bound: BoundChange) -> list[str]:
    shares = map(_decided, (bound.decided_before, bound.decided_after))
    return [f"{bound.max_error:g}", *shares, "yes" if bound.in_use else NOTHING]


def _decided(share: float) -> str:
    return _share(share) if share else "not certified"


def _table(console: Console, title: str, heads: list[str], rows: Iterable[Sequence[str]]) -> None:
    """Leave out the columns that have no figure."""
    if not (rows := list(rows)):
        return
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
