"""The results as JUnit XML: one test for the gate, and one for each row."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree.ElementTree import Element, tostring

from venire._export.findings import Findings, JudgedRow
from venire._export.markup import element
from venire._export.text import as_text, shortened

_LONGEST_TEXT_CHARACTERS = 2000
_TAG_OF_GATE = {"failed": "failure", "undecided": "error"}
_TAG_OF_STATUS = {"abstained": "skipped", "failed": "error"}


def write_junit(findings: Findings, rows: Iterable[JudgedRow], out: IO[bytes]) -> None:
    tags: Counter[str] = Counter()
    # The totals stand before the tests, so the tests wait on disk until they have been counted.
    with tempfile.TemporaryFile() as cases:
        for case in _cases(findings, rows):
            tags.update(each.tag for each in case.iter())
            cases.write(tostring(case, encoding="unicode").encode() + b"\n")
        totals = {"tests": tags["testcase"], "failures": tags["failure"], "errors": tags["error"]}
        suite = element("testsuite", name=findings.file_name, skipped=tags["skipped"], **totals)
        suites = element("testsuites", suite, name="venire", **totals)
        document = tostring(suites, encoding="unicode", short_empty_elements=False).encode()
        start, closing, end = document.partition(b"</testsuite>")
        out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n' + start + b"\n")
        cases.seek(0)
        shutil.copyfileobj(cases, out)
        out.write(closing + end + b"\n")


def _cases(findings: Findings, rows: Iterable[JudgedRow]) -> Iterator[Element]:
    def case(name: str, outcome: Element | None, output: str) -> Element:
        printed = element("system-out", output)
        return element("testcase", outcome, printed, name=name, classname=findings.file_name)

    if gate := findings.gate:
        tag = _TAG_OF_GATE.get(gate.state)
        yield case("gate", element(tag, message=gate.detail) if tag else None, gate.detail)
    for row in rows:
        told = [] if row.verdict is None else [f"verdict: {as_text(row.verdict)}"]
        told += row.findings
        told += [f"{name}: {text}" for name, text in row.texts.items()]
        yield case(row.name, _outcome(row), _lines(told + row.opinions))


def _outcome(row: JudgedRow) -> Element | None:
    """An abstention is skipped and a fault is an error: only a verdict can be a failure."""
    if tag := _TAG_OF_STATUS.get(row.status):
        return element(tag, message=": ".join(row.cause))
    if row.passed is False:
        return element("failure", _lines(row.opinions), message="The panel's verdict is fail.")
    return None


def _lines(texts: list[str]) -> str:
    return "\n".join(shortened(text, _LONGEST_TEXT_CHARACTERS) for text in texts)
