"""One HTML file, with no script and nothing to fetch, and the sections in it."""

from collections.abc import Iterable
from importlib.resources import files
from typing import IO
from xml.etree.ElementTree import Element, tostring

from venire._datafiles.write.markup import element
from venire._datafiles.write.plots import interval_plot
from venire._datafiles.write.section import Section
from venire._datafiles.write.text import shortened

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LONGEST_TEXT_CHARACTERS = 2000
_PREVIEW_CHARACTERS = 200


def write_document(title: str, parts: Iterable[Element], out: IO[bytes]) -> None:
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", f"{title} · Venire"),
        element("style", files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    page = element("html", head, element("body", element("main", *parts)), lang="en")
    out.write(f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n".encode())


def section_element(section: Section) -> Element:
    style = "quiet" if section.lines else "remark"
    remarks = [element("p", remark, class_=style) for remark in section.remarks]
    if section.axis and section.axis.rule is not None:
        remarks.append(element("p", f"The dashed line is {section.axis.rule_name}.", class_=style))
    table = element("div", _table(section), class_="scrolls") if section.lines else None
    return element("section", element("h2", section.title), table, *remarks)


def folded_row(
    name: str, preview: str, outcome: str, facts: Iterable[tuple[str, Element | str]]
) -> Element:
    entries = element("dl")
    for term, text in facts:
        entries.append(element("dt", term))
        shown = shortened(text, _LONGEST_TEXT_CHARACTERS) if isinstance(text, str) else text
        entries.append(element("dd", shown, dir="auto"))
    title = element(
        "summary",
        element("span", name, class_="name"),
        element("span", preview[:_PREVIEW_CHARACTERS], class_="quiet preview"),
        element("span", outcome, class_="outcome"),
    )
    return element("details", title, entries, class_="row")


def folded_group(name: str, shown: list[Element], total: int) -> Element:
    cut = f", the first {len(shown)} shown" if total > len(shown) else ""
    title = element("summary", name, element("span", f" {total:,}{cut}", class_="quiet"))
    return element("details", title, *shown, class_="group")


def _table(section: Section) -> Element:
    """A narrow screen has no row of heads, so each cell carries its own."""
    heads = element("tr", *(element("th", head, scope="col") for head in section.heads))
    if axis := section.axis:
        ends = element("div", *(element("span", label) for label in axis.labels))
        heads.append(element("th", ends, class_="plot"))
    body = element("tbody")
    for line in section.lines:
        name, *figures = line.cells
        cells = zip(section.heads[1:], figures, strict=True)
        row = element("tr", element("th", name, scope="row"))
        row.extend([element("td", figure, data_head=head) for head, figure in cells])
        if axis:
            plot = interval_plot(line.mark, axis) if line.mark else None
            row.append(element("td", plot, class_="plot"))
        body.append(row)
    return element("table", element("thead", heads), body)
