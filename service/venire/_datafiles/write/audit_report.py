"""An audit's report cards: the words that the terminal and the page share, and the page."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from venire._datafiles.write.document import (
    folded_group,
    folded_row,
    section_element,
    write_document,
)
from venire._datafiles.write.figures import count, spending
from venire._datafiles.write.markup import element
from venire._datafiles.write.section import Section, TableRow
from venire._datafiles.write.text import as_text
from venire._schema.api.audit import Audit, Card, Dispute, Figure

NO_FINDING = "No bias was shown. The intervals say how much could have been missed."
_PROBE_FIGURES = (
    "For each probe, _moved is how often the verdict changed, _excess is that less how often a "
    "plain repeat changed it, and _shift is the mean move toward the perturbed candidate."
)


def write_audit_html(audit: Audit, out: IO[bytes]) -> None:
    told = list(findings_in(audit))
    state = "failed" if told else "undecided"  # no finding is no proof of fairness
    lines = (element("p", line) for line in told or [NO_FINDING])
    parts = [
        element(
            "header",
            element("p", "Venire · audit", class_="quiet"),
            element("h1", audit_title(audit)),
            element("div", *lines, class_=f"gate gate-{state}"),
        ),
        section_element(cards_section(audit)),
    ]
    if audit.disputes:
        shown = list(map(_dispute, audit.disputes))
        group = folded_group("Disputed by every judge", shown, audit.dispute_count)
        parts.append(element("section", element("h2", "Rows to check"), group))
    if left_out := audit.estimate.plan.left_out:
        parts.append(section_element(Section(title="Left out", remarks=left_out)))
    parts.append(element("footer", audit_bill(audit)))
    write_document(f"Audit of {audit.panel_name}", parts, out)


def audit_title(audit: Audit) -> str:
    return f"Panel {audit.panel_name} on {count(audit.items, 'item')}"


def audit_bill(audit: Audit) -> str:
    return f"Audit {audit.id}: {spending(audit.usage)}."


def findings_in(audit: Audit) -> Iterator[str]:
    for finding in audit.findings:
        yield f"{finding.judge or 'The panel'}: {finding.detail}"
    for name, card in audit.judges.items():
        if card.failure_rate.value == 1:
            yield f"{name} never answered, so nothing is known of it."


def cards_section(audit: Audit) -> Section:
    cards = [*audit.judges.items(), *([("the panel", audit.panel)] if audit.panel else [])]
    lines = []
    unmeasured: dict[str, list[str]] = {}
    for name in Card.__struct_fields__:
        figures: list[Figure] = [getattr(card, name) for _, card in cards]
        if any(figure.value is not None for figure in figures):
            lines.append(TableRow([name, *map(_cell, figures)]))
        else:
            unmeasured.setdefault(figures[0].reason or "", []).append(name)
    remarks = [
        "Each cell has the value, its 95% interval, and the number of items.",
        _PROBE_FIGURES,
    ]
    remarks += ["The labels are a model's."] if audit.model_labelled else []
    remarks += [f"Not measurable: {', '.join(names)}. {why}" for why, names in unmeasured.items()]
    heads = ["", *(name for name, _ in cards)]
    return Section(title="Report cards", heads=heads, lines=lines, remarks=remarks)


def _cell(figure: Figure) -> str:
    if figure.value is None:
        return "not measurable"
    interval = "({:.2f} to {:.2f}) ".format(*figure.interval) if figure.interval else ""
    return f"{figure.value:.2f} {interval}n={figure.n}"


def _dispute(dispute: Dispute) -> Element:
    line = f"line {dispute.line}"
    facts = [] if dispute.label is None else [("label", as_text(dispute.label))]
    return folded_row(
        f"{dispute.custom_id} ({line})" if dispute.custom_id else line,
        f"The {dispute.disputed} is disputed ({dispute.confidence:.0%} sure)",
        as_text(dispute.verdict),
        [*facts, *dispute.justifications.items()],
    )
