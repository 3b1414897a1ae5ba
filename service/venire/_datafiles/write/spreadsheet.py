"""The results as a table, which `read/results.py` reads back. No cell is a formula."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

from venire._datafiles.read.columns import AUTHOR_OF_OUTPUT, METADATA
from venire._datafiles.read.parquet import load_pyarrow
from venire._datafiles.read.results import EVIDENCE, FORMS, FORMULA, MORE_OUTPUTS, OUTCOME, RESULT
from venire._datafiles.write.findings import JudgedRow
from venire._datafiles.write.text import as_text, json_line

Rows = Callable[[], Iterable[JudgedRow]]  # called twice: first to find the columns
Cells = dict[str, Any]

_TEXTS = ("input", "output", "author", "output_a", "author_a", "output_b", "author_b", "reference")
_ALWAYS = (*OUTCOME, "label", *_TEXTS, *EVIDENCE, MORE_OUTPUTS)
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")
# Excel's limit is 32,767, and counts an emoji twice and an escape seven times.
_EXCEL_CELL_UNITS = 32_767
_EXCEL_PIECE_CHARACTERS = _EXCEL_CELL_UNITS // 7
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PARQUET_GROUP_ROWS = 2000
_PARQUET_TYPES = {"line": "int64", "confidence": "double", "score": "double", "passed": "bool"}


def write_json_lines(rows: Rows, out: IO[bytes]) -> None:
    for row in rows():
        request = {name: value for name, value in row.request.items() if name != "label"}
        outcome = "evaluation" if row.result.evaluation else "error"
        known: Cells = {"line": row.result.line, "custom_id": row.result.custom_id}
        known |= {"label": row.request.get("label"), "request": request}
        out.write(json_line(known | {outcome: getattr(row.result, outcome)}))


def write_csv(rows: Rows, out: IO[bytes]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out))
    names = _names(map(_cells, rows()))
    writer.writerow(names)
    for row in rows():
        cells = _cells(row, quotes_formulas=True)
        writer.writerow("" if cells.get(name) is None else as_text(cells[name]) for name in names)


def write_xlsx(rows: Rows, out: IO[bytes]) -> None:
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> object:
        if not isinstance(value, str):
            return value
        made = WriteOnlyCell(sheet, _for_xml(value))
        made.data_type = "s"  # or text that starts with = would be a formula
        made.quotePrefix = bool(FORMULA.match(value))  # and stays text when it is edited
        return made

    names = _names(_within_cell_limit(_cells(row)) for row in rows())
    sheet.append([cell(name) for name in names])
    for row in rows():
        cells = _within_cell_limit(_cells(row))
        sheet.append([cell(cells.get(name)) for name in names])
    book.save(out)


def write_parquet(rows: Rows, out: IO[bytes]) -> None:
    arrow = load_pyarrow()
    names = _names(map(_cells, rows()))
    schema = arrow.schema([(name, _PARQUET_TYPES.get(name, "string")) for name in names])
    waiting = map(_cells, rows())
    with arrow.parquet.ParquetWriter(out, schema) as writer:
        while group := list(islice(waiting, _PARQUET_GROUP_ROWS)):
            typed = [
                {n: v if v is None or n in _PARQUET_TYPES else as_text(v) for n, v in each.items()}
                for each in group
            ]
            writer.write_table(arrow.Table.from_pylist(typed, schema))


WRITERS: dict[str, Callable[[Rows, IO[bytes]], None]] = {
    ".csv": write_csv,
    ".jsonl": write_json_lines,
    ".ndjson": write_json_lines,
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
}


def _names(rows: Iterable[Cells]) -> list[str]:
    names = dict.fromkeys(_ALWAYS)
    for cells in rows:
        names |= dict.fromkeys(cells)

    def place(name: str) -> int:
        if name in _ALWAYS or name.startswith(f"{METADATA}."):
            return 0 if name in _ALWAYS else 1
        return 3 if name.startswith((FORMS, RESULT)) else 2

    return sorted(names, key=place)


def _cells(row: JudgedRow, *, quotes_formulas: bool = False) -> Cells:
    evaluation = row.result.evaluation
    reason, detail = row.cause
    cells: Cells = {
        "line": row.result.line,
        "custom_id": row.result.custom_id,
        "status": row.status,
        "verdict": as_text(row.verdict) if isinstance(row.verdict, list | tuple) else row.verdict,
        "confidence": evaluation.confidence if evaluation else None,
        "score": evaluation.score.adjusted if evaluation and evaluation.score else None,
        "reason": reason or None,
        "detail": detail or None,
        "label": None if (label := row.request.get("label")) is None else as_text(label),
        "ballots": "\n".join(row.opinions) or None,
        "passed": row.passed,
        "findings": "\n".join(row.findings) or None,
    }
    forms = {}
    for name, value in _request_columns(row.request):
        cells[name] = as_text(value) if isinstance(value, str) else json_line(value).decode()[:-1]
        if not isinstance(value, str) or not value.strip():
            forms[name] = "blank" if isinstance(value, str) else "json"
    for name, text in cells.items() if quotes_formulas else ():
        is_text = isinstance(text, str) and forms.get(name) != "json"
        if is_text and FORMULA.match(text) and not _NUMBER.fullmatch(text):
            cells[name], forms[name] = f"'{text}", "quoted"
    return cells | {FORMS: as_text(forms) if forms else None, RESULT: as_text(row.result)}


def _request_columns(request: dict[str, Any]) -> Iterator[tuple[str, object]]:
    candidates = request.get("candidates", [])
    sides = ["output"] if len(candidates) == 1 else ["output_a", "output_b"]
    for side, candidate in zip(sides, candidates, strict=False):
        yield side, candidate["output"]
        if candidate.get("author") is not None:
            yield AUTHOR_OF_OUTPUT[side], candidate["author"]
    if candidates[2:]:
        yield MORE_OUTPUTS, candidates[2:]
    for name, value in request.items():
        if name not in ("candidates", "custom_id", "label", METADATA) and value is not None:
            yield name, value
    for key, value in (request.get(METADATA) or {}).items():
        yield f"{METADATA}.{key}", value


def _within_cell_limit(cells: Cells) -> Cells:
    fitted: Cells = {}
    for name, value in cells.items():
        pieces = _pieces(value) if isinstance(value, str) else [value]
        fitted |= {f"{name} ({n})" if n > 1 else name: each for n, each in enumerate(pieces, 1)}
    return fitted


def _pieces(text: str) -> list[str]:
    pieces, units = [""], 0
    for start in range(0, len(text), _EXCEL_PIECE_CHARACTERS):
        part = text[start : start + _EXCEL_PIECE_CHARACTERS]
        size = len(_for_xml(part).encode("utf-16-le")) // 2 + 6  # an escape may span two parts
        if (units := units + size) > _EXCEL_CELL_UNITS and pieces[-1]:
            pieces.append("")
            units = size
        pieces[-1] += part
    return pieces


def _for_xml(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: f"_x{ord(found.group()):04X}_", text)
