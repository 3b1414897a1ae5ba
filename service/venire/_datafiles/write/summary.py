"""The findings, for a terminal or a CI log."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from venire._datafiles.write.changes import ChangeList, reasons_of, transition
from venire._datafiles.write.figures import count, outcomes, spending
from venire._datafiles.write.findings import Findings
from venire._datafiles.write.section import Section
from venire._datafiles.write.sections import sections_of
from venire._datafiles.write.text import one_line, shortened
from venire._schema.api.batch import BatchEstimate

_GATE_STYLES = {"passed": "bold green", "failed": "bold red", "undecided": "bold yellow"}
_EXPLAINED_ROWS = {"Worse": 3, "Better": 1}
_LONGEST_REASON_CHARACTERS = 240


def print_summary(findings: Findings, console: Console) -> None:
    """The gate comes last, where a reader of a long log looks first."""
    counts = findings.report.counts
    say(console, f"{findings.file_name}: {count(counts.total, 'row')}", style="bold")
    say(console, outcomes(counts))
    for section in sections_of(findings):
        console.print()
        print_section(section, console)
    console.print()
    say(console, findings.bill, style="dim")
    if gate := findings.gate:
        for line in gate.advice:
            say(console, line, style="yellow")
        say(console, f"Gate {gate.state}. {gate.detail}", style=_GATE_STYLES[gate.state])


def print_estimate(file_name: str, estimate: BatchEstimate, console: Console) -> None:
    rows = f"{count(estimate.rows, 'row')}, {estimate.malformed:,} malformed"
    say(console, f"{file_name}: {rows}", style="bold")
    for result in estimate.errors:
        if result.error:
            say(console, f"  line {result.line}: {result.error.detail}")
    if least := estimate.least_usage:
        say(console, f"Judging would take at most about {spending(estimate.usage)}.")
        say(console, f"If every row ends after one round: about {spending(least)}.")
    else:
        say(console, f"Judging would take about {spending(estimate.usage)}.")
    say(console, f"The cache already answers {count(estimate.cached_calls, 'call')}.")


def say(console: Console, line: str, *, style: str = "") -> None:
    """Print one line as it is: never as markup, and unbroken, so that it can be searched for."""
    console.print(_plain(line, style), soft_wrap=True)


def _plain(text: str, style: str = "") -> Text:
    return Text(one_line(text), style)


def print_section(section: Section, console: Console) -> None:
    say(console, section.title, style="bold")
    if section.lines:
        table = Table(box=None, header_style="dim", pad_edge=False)
        for position, head in enumerate(section.heads):
            table.add_column(_plain(head), justify="right" if position else "left", overflow="fold")
        for line in section.lines:
            table.add_row(*map(_plain, line.cells))
        console.print(Padding.indent(table, 2))
    for remark in section.remarks:
        say(console, f"  {remark}", style="dim" if section.lines else "")
    if section.changes:
        _print_changes(section.changes, console)


def _print_changes(changes: ChangeList, console: Console) -> None:
    for line in changes.ids_by_transition():
        say(console, f"  {line}")
    for row in changes.rows[
        : 0 if changes.is_told_by_criteria else _EXPLAINED_ROWS[changes.direction]
    ]:
        say(console, f"  {row.custom_id}, {transition(row)}")
        for when, reason in reasons_of(row, most=1):
            told = shortened(reason, _LONGEST_REASON_CHARACTERS)
            say(console, f"    {when}: {told}", style="dim")
