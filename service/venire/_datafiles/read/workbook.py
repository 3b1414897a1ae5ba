"""xlsx workbooks, read as the table that a person sees. A row's line is its number in the sheet."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from venire._datafiles.read.columns import Columns
from venire._datafiles.read.file_record import FileError, FileRecord, Warn, listed, option, quoted
from venire._datafiles.read.table import HEADER_WITHIN_LINES, Row, names_an_output, read_grid

_MOST_CELLS = 20_000_000  # empty ones too: one cell far from the rest implies all between
_BLOCK_BYTES = 2**20
_MERGED = re.compile(rb"mergeCell ref=\"([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})\"")
_PLAIN_FORMAT = re.compile(r"(0+)(?:\.(0+))?(%?)")


def read_workbook(
    raw: IO[bytes], wanted: str | None, *, columns: Columns, warn: Warn
) -> Iterator[FileRecord]:
    try:
        archive = zipfile.ZipFile(raw)
        with closing(_load(raw, values=False)) as book:
            sheet = _chosen(book.worksheets, wanted, raw, columns, warn)
            rows = _with_merged_cells(_rows(sheet, raw), _merged_in(archive, sheet))
            top = list(islice(rows, HEADER_WITHIN_LINES))
            yield from read_grid(top, chain(top, rows), columns=columns, warn=warn)
    except FileError:
        raise
    except Exception as error:  # openpyxl has no base error, and passes on whatever it meets
        raise FileError("This workbook is damaged, or is not an .xlsx file.") from error


def _load(raw: IO[bytes], *, values: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
        return load_workbook(raw, read_only=True, data_only=values, keep_links=False)


def _chosen(
    sheets: list[Any], wanted: str | None, raw: IO[bytes], columns: Columns, warn: Warn
) -> Any:
    by_title = {sheet.title: sheet for sheet in sheets}
    if wanted is not None:
        if wanted not in by_title:
            titles = listed(list(by_title))
            raise FileError(f"`--rows`: no sheet is named {quoted(wanted)}. There are {titles}.")
        return by_title[wanted]
    tops = {
        title: [cells for _, cells in islice(_rows(sheet, raw), HEADER_WITHIN_LINES)]
        for title, sheet in by_title.items()
        if sheet.sheet_state == "visible"
    }
    filled = [title for title, top in tops.items() if any(map(any, top))]
    likely = [t for t in filled if any(names_an_output(row, columns) for row in tops[t])] or filled
    if not likely:
        raise FileError("The workbook is empty.")
    if len(likely) > 1:
        hint = option("--rows", likely[0])
        raise FileError(f"The sheets {listed(likely)} could hold the rows. Say which: `{hint}`.")
    if others := [title for title in filled if title not in likely]:
        warn(f"Only the sheet {quoted(likely[0])} was read, and not {listed(others)}.")
    return by_title[likely[0]]


def _cells(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs state a size that is too small
    seen = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if (seen := seen + len(row) + 10) > _MOST_CELLS:
            raise FileError(f"The sheet spans over {_MOST_CELLS:,} cells. Save it as CSV.")
        yield number, row


def _rows(sheet: Any, raw: IO[bytes]) -> Iterator[Row]:
    results = None  # of formulas: a second pass, which few sheets need
    for number, row in _cells(sheet):
        if any(cell.data_type == "f" for cell in row):
            results = results or _cells(_load(raw, values=True)[sheet.title])
            values = next(cells for at, cells in results if at == number)
            _check_formulas(row, values, line=number)
            row = values
        cells = [_shown(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def _check_formulas(written: Any, values: Any, *, line: int) -> None:
    for cell, value in zip(written, values, strict=True):
        if cell.data_type == "f" and value.value is None and value.data_type == "n":
            raise FileError(
                f"The cell {cell.coordinate} is a formula with no saved result. If it is meant "
                "as text, store it as text. Otherwise open and save the file in a spreadsheet.",
                line=line,
            )


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return unescape(text)
        case bool(value):
            return str(value).upper()
        case int(number) | float(number):
            return _number(number, cell.number_format or "")
        case datetime.datetime() as moment if moment.time() == datetime.time():
            return moment.date().isoformat()
    return str(cell.value)


def _number(number: float, number_format: str) -> str:
    """Keep the zeros of `007` and `1.50`, and a percentage's sign, but never round."""
    found = _PLAIN_FORMAT.fullmatch(number_format)
    digits, decimals, percent = found.groups("") if found else ("", "", "")
    number *= 100 if percent else 1
    exact = str(number) if isinstance(number, int) else f"{number:.15g}"
    width = len(digits) + (len(decimals) + 1 if decimals else 0)
    padded = f"{number:0{width}.{len(decimals)}f}"
    return (padded if found and float(padded) == float(exact) else exact) + percent


def _merged_in(archive: zipfile.ZipFile, sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """Map a first row to the column and last row of each cell that is merged downwards from it.

    openpyxl gives these only for a sheet that it holds whole in memory.
    """
    ranges, tail = set[bytes](), b""
    with archive.open(sheet._worksheet_path) as source:
        while block := source.read(_BLOCK_BYTES):
            ranges.update(_MERGED.findall(tail + block))
            tail = block[-64:]
    merged: dict[int, list[tuple[int, int]]] = {}
    for each in ranges:
        column, first, _, last = range_boundaries(each.decode())
        if column and first and last and last > first:
            merged.setdefault(first, []).append((column - 1, last))
    return merged


def _with_merged_cells(
    rows: Iterator[Row], merged: dict[int, list[tuple[int, int]]]
) -> Iterator[Row]:
    """One question merged across several answers belongs to each of them."""
    spanning: dict[int, tuple[str, int]] = {}
    for number, cells in rows:
        spanning = {column: span for column, span in spanning.items() if span[1] >= number}
        for column, (text, _) in spanning.items() if cells else ():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        for column, last in merged.get(number, ()):
            if column < len(cells):
                spanning[column] = cells[column], last
        yield number, cells
