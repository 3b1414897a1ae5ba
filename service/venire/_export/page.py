"""The findings as one HTML file, with no script and nothing to fetch."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import IO
from xml.etree.ElementTree import Element, tostring

from venire._export.figures import count, spending
from venire._export.findings import Findings, JudgedRow
from venire._export.markup import element
from venire._export.plots import histogram, interval_plot, shares_plot
from venire._export.sections import Section, sections_of
from venire._export.text import as_text, shortened

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_BINS = 10
_MOST_ROWS_IN_A_GROUP = 100
_LONGEST_TEXT_CHARACTERS = 2000
_GROUPS = ("Not judged", "Against the label", "Abstained", "Verdict: fail", "Other verdicts")


def write_html(findings: Findings, rows: Iterable[JudgedRow], out: IO[bytes]) -> None:
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", f"{findings.file_name} · Venire"),
        element("style", files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    main = element(
        "main",
        _header(findings),
        *map(_section, sections_of(findings)),
        *_row_sections(rows),
        element("footer", f"Batch {findings.batch_id}: {spending(findings.report.usage)}."),
    )
    page = element("html", head, element("body", main), lang="en")
    out.write(f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n".encode())


def _header(findings: Findings) -> Element:
    counts, gate = findings.report.counts, findings.gate
    parts = {"decided": counts.decided, "abstained": counts.abstained, "failed": counts.failed}
    parts |= {"pending": counts.pending} if counts.pending else {}
    banner = None
    if gate:
        verdict = element("strong", f"Gate {gate.state}. ")
        banner = element("p", verdict, gate.detail, class_=f"gate gate-{gate.state}")
    return element(
        "header",
        element("p", f"Venire · {count(counts.total, 'row')}", class_="quiet"),
        element("h1", findings.file_name),
        banner,
        shares_plot(parts),
        _legend({name: f"{rows:,} {name}" for name, rows in parts.items()}),
    )


def _legend(texts: dict[str, str]) -> Element:
    keys = (element("span", element("i", class_=name), text) for name, text in texts.items())
    return element("p", *keys, class_="legend")


def _section(section: Section) -> Element:
    style = "quiet" if section.lines else "remark"
    remarks = [element("p", remark, class_=style) for remark in section.remarks]
    if section.axis and section.axis.rule is not None:
        remarks.append(element("p", f"The dashed line is {section.axis.rule_name}.", class_=style))
    table = element("div", _table(section), class_="scrolls") if section.lines else None
    return element("section", element("h2", section.title), table, *remarks)


def _table(section: Section) -> Element:
    heads = element("tr", *(element("th", head, scope="col") for head in section.heads))
    if axis := section.axis:
        ends = element("div", *(element("span", label) for label in axis.labels))
        heads.append(element("th", ends, class_="plot"))
    body = element("tbody")
    for line in section.lines:
        name, *figures = line.cells
        row = element("tr", element("th", name, scope="row"), *(element("td", f) for f in figures))
        if axis:
            plot = interval_plot(line.mark, axis) if line.mark else None
            row.append(element("td", plot, class_="plot"))
        body.append(row)
    return element("table", element("thead", heads), body)


def _row_sections(rows: Iterable[JudgedRow]) -> Iterator[Element]:
    bins = [{"decided": 0, "abstained": 0} for _ in range(_BINS)]
    shown: dict[str, list[Element]] = {group: [] for group in _GROUPS}
    totals: Counter[str] = Counter()
    for row in rows:
        if evaluation := row.result.evaluation:
            bins[min(int(evaluation.confidence * _BINS), _BINS - 1)][evaluation.status] += 1
        group = _group(row)
        totals[group] += 1
        if totals[group] <= _MOST_ROWS_IN_A_GROUP:
            shown[group].append(_row(row))
    if totals.total() > totals["Not judged"]:
        plot = histogram(bins, label="Rows by the panel's confidence")
        legend = _legend({name: name for name in bins[0]})
        yield element("section", element("h2", "The panel's confidence"), plot, legend)
    groups = (_row_group(name, shown[name], totals[name]) for name in _GROUPS if totals[name])
    yield element("section", element("h2", "Rows"), *groups)


def _group(row: JudgedRow) -> str:
    if row.status != "decided":
        return "Abstained" if row.status == "abstained" else "Not judged"
    if isinstance(row.verdict, str) and row.request.get("label") not in (None, row.verdict):
        return "Against the label"
    return "Verdict: fail" if row.passed is False else "Other verdicts"


def _row_group(name: str, shown: list[Element], total: int) -> Element:
    cut = f", the first {len(shown)} shown" if total > len(shown) else ""
    title = element("summary", name, element("span", f" {total:,}{cut}", class_="quiet"))
    return element("details", title, *shown, class_="group")


def _row(row: JudgedRow) -> Element:
    code, detail = row.cause
    texts, label = row.texts, row.request.get("label")
    facts = {"why": detail} if detail else {}
    facts |= texts | ({} if label is None else {"label": as_text(label)})
    pairs = [
        *facts.items(),
        *(("finding", finding) for finding in row.findings),
        *(("ballot", opinion) for opinion in row.opinions),
    ]
    entries = element("dl")
    for name, text in pairs:
        entries.append(element("dt", name))
        entries.append(element("dd", shortened(text, _LONGEST_TEXT_CHARACTERS), dir="auto"))
    verdict = round(row.verdict, 2) if isinstance(row.verdict, float) else row.verdict
    title = element(
        "summary",
        element("span", row.name, class_="name"),
        element("span", next(iter(texts.values()), "")[:200], class_="quiet preview"),
        element("span", code or as_text(verdict)),
    )
    return element("details", title, entries, class_="row")
