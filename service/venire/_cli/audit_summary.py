"""An audit's cost and its report cards, for a terminal."""

from collections.abc import Iterator

from rich.console import Console

from venire._datafiles.write.audit_report import (
    NO_FINDING,
    audit_bill,
    audit_title,
    cards_section,
    findings_in,
)
from venire._datafiles.write.figures import count, spending
from venire._datafiles.write.summary import print_section, say
from venire._schema.api.audit import Audit, AuditEstimate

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
    say(console, f"{audit_title(audit)}.", style="bold")
    print_section(cards_section(audit), console)
    for dispute in audit.disputes[:_MAX_DISPUTES]:
        said = f"every judge disputes the {dispute.disputed} ({dispute.confidence:.0%} sure)"
        say(console, f"Check line {dispute.line}: {said}.")
    if audit.dispute_count > _MAX_DISPUTES:
        say(console, f"That is {_MAX_DISPUTES} of {audit.dispute_count:,}: see --format json.")
    say(console, audit_bill(audit), style="dim")
    for finding in findings_in(audit):
        say(console, finding, style="bold yellow")
    if not audit.findings:
        say(console, NO_FINDING)
