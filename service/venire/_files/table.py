"""CSV and TSV: find the separator and the header, then read each row exactly."""

import csv
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import IO

from msgspec import Struct

from venire._files.columns import OUTPUT_FIELDS, Columns
from venire._files.records import FileError, Record, Warn, quoted

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 100
_HEADER_CHARACTERS = 2**13
_LONGEST_CELL_CHARACTERS = 2**26
_WELL_QUOTED = re.compile(r'[^"]*|"[^"]*(?:""[^"]*)*"')
_FOOTERS = frozenset({"total", "totals", "grand total", "sum", "average", "mean"})
_QUOTING_RULE = "Put a cell that holds a separator, a quote or a line break in double quotes"


class _Header(Struct, frozen=True):
    line: int
    separator: str
    cells: list[str]

    @property
    def names(self) -> list[str]:
        return [cell.strip().strip("\ufeff") for cell in self.cells]

    @property
    def padded(self) -> bool:
        """Whether the file is typed as `a, b, c`, so that those spaces belong to no cell."""
        later = [cell for cell in self.cells[1:] if cell]
        return bool(later) and all(cell[0] == " " and cell[-1] != " " for cell in later)


def read_table(
    text: IO[str], *, columns: Columns, tabs_first: bool, warn: Warn
) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_CELL_CHARACTERS)
    top = list(islice(text, _HEADER_WITHIN_LINES))
    header = _find_header(top, columns, "\t" + _SEPARATORS if tabs_first else _SEPARATORS)
    _check_above(top[: header.line - 1], header, warn)
    rows = _rows(text, header)
    _, cells = next(rows)
    written = _Header(header.line, header.separator, cells).names
    names = _distinct(written, columns, line=header.line)
    columns.check(names)
    short_lines, first_short = 0, 0
    blank_lines = blanks_between = 0
    for line, cells in rows:
        is_empty_output = cells == [""] and len(written) == 1  # written as ""
        if not (is_empty_output or any(cell.strip() for cell in cells)):
            blank_lines += 1
            continue
        blanks_between = blank_lines
        if len(written) > 1 and [cell.strip().strip("\ufeff") for cell in cells] == written:
            warn(f"Line {line} repeats the header, and was left out.")
        elif any(cell.strip() for cell in cells[len(names) :]):
            cause = f"The row has {len(cells)} cells, but the header has {len(names)}."
            yield Record(line, {}, f"{cause} {_QUOTING_RULE}.")
        elif cells[0].strip().casefold() in _FOOTERS and _lacks_output(names, cells, columns):
            yield Record(line, {}, "This looks like a spreadsheet's total, not an item. Remove it.")
        else:
            if any(written[len(cells) :]):
                short_lines, first_short = short_lines + 1, first_short or line
            yield Record(line, dict(zip(names, cells, strict=False)))
    if blanks_between and len(written) == 1:
        warn(f'Blank lines: {blanks_between:,}, left out. Write an empty output as "".')
    if short_lines:
        warn(
            f"Rows with fewer cells than the header: {short_lines:,}, the first on line "
            f"{first_short}. Their last columns count as empty. {_QUOTING_RULE}."
        )


def _check_above(lines: list[str], header: _Header, warn: Warn) -> None:
    """A row whose answer happens to be the word "Output" must not pass for the header."""
    width = sum(map(bool, header.names))
    rows = (next(csv.reader([line], delimiter=header.separator), []) for line in lines)
    if width > 1 and sum(sum(map(bool, cells)) >= width for cells in rows) > 1:
        raise FileError(
            "This looks like the header, but what stands above it looks like rows. Remove those "
            "lines, or name the output's column with `--column output=NAME`.",
            line=header.line,
        )
    if any(line.strip(_SEPARATORS + ' "\r\n') for line in lines):
        warn(f"The header is on line {header.line}. What stands above it was left out.")


def _find_header(top: list[str], columns: Columns, separators: str) -> _Header:
    """Take the first line that names an output and the most fields; failing that, the widest."""

    # A line inside a quoted cell may look like a header, as where a model was asked for CSV.
    quotes_before = [0, *accumulate(line.count('"') for line in top)]

    def merit(header: _Header) -> tuple[bool, bool, int, int, int]:
        names = [name.strip('"') for name in header.names if name]
        fields = {field for name in names for field in columns.fields_of(name)}
        has_output = bool(fields & OUTPUT_FIELDS)
        is_row_of_cells = quotes_before[header.line - 1] % 2 == 0 and len(names) > 1
        width = 0 if has_output else len(names)
        return has_output, is_row_of_cells, len(fields), width, -header.line

    candidates = (
        _Header(
            number, separator, next(csv.reader([line[:_HEADER_CHARACTERS]], delimiter=separator))
        )
        for number, line in enumerate(top, 1)
        if line.strip(_SEPARATORS + ' "\r\n')
        for separator in separators
    )
    if header := max(candidates, key=merit, default=None):
        return header
    raise FileError("The file is empty.")


def _rows(text: IO[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Yield the header and every row, each with the line on which it starts."""
    bare = header.separator == "\t" and _is_unquoted(_from_header(text, header), len(header.cells))
    reader = csv.reader(
        _from_header(text, header),
        delimiter=header.separator,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=header.padded,
        strict=True,
    )
    line = header.line
    try:
        for cells in reader:
            yield line, cells
            line = header.line + reader.line_num
    except csv.Error as error:
        # Past a stray quote there is no telling where rows begin, so the whole file is refused.
        raise FileError(
            f"The quotes in this row do not pair up ({error}). {_QUOTING_RULE}, and write "
            'each quote within it twice: "say ""hi""".',
            line=line,
        ) from None


def _from_header(text: IO[str], header: _Header) -> Iterator[str]:
    text.seek(0)
    return islice(text, header.line - 1, None)


def _is_unquoted(lines: Iterator[str], width: int) -> bool:
    """Spreadsheets quote cells between tabs, but most programs write them bare, quotes and all."""
    if width == 1:  # half of a quoted cell of two lines would pass for a whole row
        return False
    has_bare_quote = False
    for line in filter(str.strip, lines):
        cells = line.rstrip("\r\n").split("\t")
        if len(cells) < width or any(cells[width:]):
            return False
        has_bare_quote = has_bare_quote or not all(map(_WELL_QUOTED.fullmatch, cells))
    return has_bare_quote


def _lacks_output(names: list[str], cells: list[str], columns: Columns) -> bool:
    filled = [name for name, cell in zip(names, cells, strict=False) if cell.strip()]
    return not any(OUTPUT_FIELDS.intersection(columns.fields_of(name)) for name in filled)


def _distinct(written: list[str], columns: Columns, *, line: int) -> list[str]:
    names: list[str] = []
    for position, name in enumerate(written, 1):
        if name in names and columns.fields_of(name):
            raise FileError(f"Two columns are named {quoted(name)}. Rename one.", line=line)
        names.append(name if name and name not in names else f"{name or 'column'} {position}")
    return names
