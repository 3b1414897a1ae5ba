"""The findings as one HTML page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree.ElementTree import Element

from venire._datafiles.write.changes import ChangeList, reasons_of, transition
from venire._datafiles.write.claims import marked_answers
from venire._datafiles.write.document import (
    folded_group,
    folded_row,
    section_element,
    write_document,
)
from venire._datafiles.write.figures import count
from venire._datafiles.write.findings import Findings, JudgedRow
from venire._datafiles.write.markup import element
from venire._datafiles.write.plots import histogram, shares_plot
from venire._datafiles.write.sections import further_sections, main_sections
from venire._datafiles.write.shown import is_against_label, question_of, texts_of
from venire._datafiles.write.text import as_text

_BINS = 10
_MOST_ROWS_IN_A_GROUP = 100
_GROUPS = ("Not judged", "Against the label", "Abstained", "Verdict: fail", "Other verdicts")
# Beside a verdict of `fail`, "failed" would be misread.
_STATUS_NAMES = {"failed": "not judged", "pending": "not reached"}


def write_html(findings: Findings, rows: Iterable[JudgedRow], out: IO[bytes]) -> None:
    sections = list(main_sections(findings))
    lists = [section.changes for section in sections if section.changes]
    tally = _RowTally({row.custom_id for c in lists for row in c.rows[:_MOST_ROWS_IN_A_GROUP]})
    for row in rows:
        tally.add(row)
    parts = [_header(findings), *(section_element(s) for s in sections if not s.changes)]
    if lists:
        groups = (_changed_group(each, tally.changed) for each in lists)
        parts.append(element("section", element("h2", "Rows that changed"), *groups))
    parts += [*map(section_element, further_sections(findings)), *tally.sections()]
    write_document(findings.file_name, [*parts, element("footer", findings.bill)], out)


class _RowTally:
    """What the page keeps of the rows, which pass by only once."""

    def __init__(self, changed_ids: set[str]) -> None:
        self.changed: dict[str, JudgedRow] = {}
        self._changed_ids = changed_ids
        self._bins = [{"decided": 0, "abstained": 0} for _ in range(_BINS)]
        self._shown: dict[str, list[Element]] = {group: [] for group in _GROUPS}
        self._totals: Counter[str] = Counter()

    def add(self, row: JudgedRow) -> None:
        if evaluation := row.result.evaluation:
            self._bins[min(int(evaluation.confidence * _BINS), _BINS - 1)][evaluation.status] += 1
        if (custom_id := row.result.custom_id) and custom_id in self._changed_ids:
            self.changed[custom_id] = row
        for group in _groups_of(row):
            self._totals[group] += 1
            if self._totals[group] <= _MOST_ROWS_IN_A_GROUP:
                self._shown[group].append(_row(row))

    def sections(self) -> Iterator[Element]:
        totals = self._totals
        if totals.total() > totals["Not judged"]:
            plot = histogram(self._bins, label="Rows by the panel's confidence")
            legend = _legend({name: name for name in self._bins[0]})
            yield element("section", element("h2", "The panel's confidence"), plot, legend)
        groups = [folded_group(n, self._shown[n], totals[n]) for n in _GROUPS if totals[n]]
        if totals["Against the label"]:
            remark = (
                "A row that is against its label is also listed by its verdict. A score without "
                "a pass mark is against it when they are over an eighth of the scale apart."
            )
            groups.append(element("p", remark, class_="quiet"))
        yield element("section", element("h2", "Rows"), *groups)


def _header(findings: Findings) -> Element:
    counts = findings.report.counts
    parts = {"decided": counts.decided, "abstained": counts.abstained, "failed": counts.failed}
    parts |= {"pending": counts.pending} if counts.pending else {}
    return element(
        "header",
        element("p", f"Venire · {count(counts.total, 'row')}", class_="quiet"),
        element("h1", findings.file_name),
        _banner(findings),
        shares_plot(parts),
        _legend({name: f"{n:,} {_STATUS_NAMES.get(name, name)}" for name, n in parts.items()}),
    )


def _banner(findings: Findings) -> Element | None:
    if gate := findings.gate:
        verdict = element("p", element("strong", f"Gate {gate.state}. "), gate.detail)
        advice = (element("p", line) for line in gate.advice)
        return element("div", verdict, *advice, class_=f"gate gate-{gate.state}")
    if findings.no_difference:
        return element("div", element("p", findings.no_difference), class_="gate gate-undecided")
    return None


def _legend(texts: dict[str, str]) -> Element:
    keys = (element("span", element("i", class_=name), text) for name, text in texts.items())
    return element("p", *keys, class_="legend")


def _groups_of(row: JudgedRow) -> Iterator[str]:
    if row.status != "decided":
        yield "Abstained" if row.status == "abstained" else "Not judged"
        return
    if is_against_label(row):
        yield "Against the label"
    yield "Verdict: fail" if row.passed is False else "Other verdicts"


def _changed_group(changes: ChangeList, rows: dict[str, JudgedRow]) -> Element:
    shown = []
    for each in changes.rows[:_MOST_ROWS_IN_A_GROUP]:
        row = rows.get(each.custom_id)
        facts = [*(texts_of(row).items() if row else ()), *reasons_of(each)]
        name, preview = (row.name, question_of(row)) if row else (each.custom_id, "")
        shown.append(folded_row(name, preview, transition(each), facts))
    return folded_group(changes.name, shown, changes.total)


def _row(row: JudgedRow) -> Element:
    code, detail = row.cause
    label = row.request.get("label")
    shown: dict[str, Element | str] = {**texts_of(row)}
    answers = list(marked_answers(row))
    if row.result.evaluation and row.result.evaluation.claims and "output" in shown:
        shown["output"] = answers.pop(0)[1]
    facts = [
        *([("why", detail)] if detail else []),
        *shown.items(),
        *answers,
        *([] if label is None else [("label", as_text(label))]),
        *(("finding", finding) for finding in row.findings),
        *(("ballot", opinion) for opinion in row.opinions),
    ]
    verdict = round(row.verdict, 2) if isinstance(row.verdict, float) else row.verdict
    return folded_row(row.name, question_of(row), code or as_text(verdict), facts)
