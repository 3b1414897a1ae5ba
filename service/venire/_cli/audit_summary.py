"""An audit's cost and its report cards, for a terminal."""

from collections.abc import Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from venire._contract.audit import Audit, AuditEstimate, Card, Figure
from venire._export.figures import count, spending
from venire._export.summary import say

_MAX_DISPUTES = 20


def describe_estimate(estimate: AuditEstimate) -> Iterator[str]:
    for result in estimate.errors:
        if result.error:
            yield f"Line {result.line} is left out: {result.error.detail}"
    plan = estimate.plan
    yield f"Auditing {count(plan.rows, 'row')} takes about {spending(estimate.usage)}."
    if plan.calls < plan.calls_for_everything:
        yield f"A --call-budget of {plan.calls_for_everything:,} would leave nothing out."


def print_audit(audit: Audit, console: Console) -> None:
    """Findings come last, where a reader of a long log looks first."""
    labels = " The labels are a model's." if audit.model_labelled else ""
    say(console, f"Panel {audit.panel_name} on {count(audit.items, 'item')}.{labels}", style="bold")
    cards = [*audit.judges.items(), *([("the panel", audit.panel)] if audit.panel else [])]
    _print_cards(cards, console)
    for dispute in audit.disputes[:_MAX_DISPUTES]:
        said = f"every judge disputes the {dispute.disputed} ({dispute.confidence:.0%} sure)"
        say(console, f"Check line {dispute.line}: {said}.")
    if audit.dispute_count > _MAX_DISPUTES:
        say(console, f"That is {_MAX_DISPUTES} of {audit.dispute_count:,}: see --format json.")
    say(console, f"Audit {audit.id}: {spending(audit.usage)}.", style="dim")
    for finding in audit.findings:
        say(console, f"{finding.judge or 'The panel'}: {finding.detail}", style="bold yellow")
    for name, card in audit.judges.items():
        if card.failure_rate.value == 1:
            say(console, f"{name} never answered, so nothing is known of it.", style="bold red")
    if not audit.findings:
        say(console, "No bias was shown. The intervals say how much could have been missed.")


def _print_cards(cards: list[tuple[str, Card]], console: Console) -> None:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for head in ("value (95% interval) n", *(name for name, _ in cards)):
        table.add_column(Text(head), overflow="fold")
    unmeasured: dict[str, list[str]] = {}
    for name in Card.__struct_fields__:
        figures: list[Figure] = [getattr(card, name) for _, card in cards]
        if any(figure.value is not None for figure in figures):
            table.add_row(name, *map(_cell, figures))
        else:
            unmeasured.setdefault(figures[0].reason or "", []).append(name)
    console.print(table)
    for reason, names in unmeasured.items():
        say(console, f"Not measurable: {', '.join(names)}. {reason}", style="dim")


def _cell(figure: Figure) -> str:
    if figure.value is None:
        return "not measurable"
    interval = "({:.2f} to {:.2f}) ".format(*figure.interval) if figure.interval else ""
    return f"{figure.value:.2f} {interval}{figure.n}"
