"""The results as JUnit XML: a test for the gate, for each of its checks, and for each row."""

import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import IO
from xml.etree.ElementTree import Element, tostring

from venire._datafiles.write.changes import change_lists, transition
from venire._datafiles.write.findings import Findings, JudgedRow
from venire._datafiles.write.markup import element
from venire._datafiles.write.shown import texts_of
from venire._datafiles.write.text import as_text, shortened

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

    def gate_case(name: str, state: str, detail: str, more: list[str]) -> Element:
        tag = _TAG_OF_GATE.get(state)
        outcome = element(tag, _lines(more), message=detail) if tag else None
        return case(name, outcome, _lines([detail, *more]))

    lists = list(change_lists(findings.difference)) if findings.difference else []
    if gate := findings.gate:
        yield gate_case("gate", gate.state, gate.detail, gate.advice)
        for check in gate.checks if [each.name for each in gate.checks] != ["mark"] else ():
            named = [
                f"{each.name}, {line}"
                for each in lists
                if (check.kind, check.criterion) == ("regression", each.criterion)
                for line in each.ids_by_transition()
            ]
            yield gate_case(f"gate: {check.name}", check.state, check.detail, named)
    elif findings.no_difference:
        yield gate_case("baseline", "undecided", findings.no_difference, [])
    moves: dict[str | None, list[str]] = defaultdict(list)
    earlier: dict[str | None, dict[str, None]] = defaultdict(dict)
    for each in lists:
        for changed in each.rows:
            moves[changed.custom_id].append(f"{each.name}: {transition(changed)}.")
            earlier[changed.custom_id] |= {f"before: {r}": None for r in changed.before_reasons}
    for row in rows:
        moved = moves.get(row.result.custom_id, [])
        told = [] if row.verdict is None else [f"verdict: {as_text(row.verdict)}"]
        told += moved + row.findings
        told += [f"{name}: {text}" for name, text in texts_of(row).items()]
        told += [*row.opinions, *earlier.get(row.result.custom_id, ())]
        yield case(row.name, _outcome(row, moved), _lines(told))


def _outcome(row: JudgedRow, moved: list[str]) -> Element | None:
    """An abstention is skipped and a fault is an error: only a verdict can be a failure."""
    if tag := _TAG_OF_STATUS.get(row.status):
        return element(tag, message=" ".join([": ".join(row.cause), *moved]))
    if row.passed is False:
        message = " ".join(["The panel's verdict is fail.", *moved])
        return element("failure", _lines(row.opinions), message=message)
    return None


def _lines(texts: list[str]) -> str:
    return "\n".join(shortened(text, _LONGEST_TEXT_CHARACTERS) for text in texts)
