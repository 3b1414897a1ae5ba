"""Tables: find the header, and in CSV and TSV the separator, then read each row exactly."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import IO

from msgspec import Struct

from venire._datafiles.read.columns import OUTPUT_FIELDS, Columns
from venire._datafiles.read.file_record import FileError, FileRecord, Warn, quoted
from venire._datafiles.read.promptfoo_table import with_a_row_for_each_answer

Row = tuple[int, list[str]]  # with the line on which it starts

_SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100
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
) -> Iterator[FileRecord]:
    csv.field_size_limit(_LONGEST_CELL_CHARACTERS)
    top = list(islice(text, HEADER_WITHIN_LINES))
    header = _find_header(top, columns, "\t" + _SEPARATORS if tabs_first else _SEPARATORS)
    above = (next(csv.reader([line], delimiter=header.separator), []) for line in top)
    _check_above(list(islice(above, header.line - 1)), header, warn)
    rows = _rows(text, header, warn)
    _, cells = next(rows)
    records = _records(_Header(header.line, header.separator, cells), rows, columns, warn)
    yield from with_a_row_for_each_answer(records, columns)


def read_grid(
    top: list[Row], rows: Iterable[Row], *, columns: Columns, warn: Warn
) -> Iterator[FileRecord]:
    """Read a sheet's rows, of which `top` are the first. Empty cells at the end may be missing."""
    filled = [_Header(line, "", cells) for line, cells in top if any(cells)]
    if not filled:
        raise FileError("The sheet is empty.")
    found = max(filled, key=lambda each: _merit(each, columns, first_line=filled[0].line))
    _check_above([cells for line, cells in top if line < found.line], found, warn)
    width = max(len(cells) for line, cells in top if line >= found.line)
    below = ((n, cells + [""] * (width - len(cells))) for n, cells in rows if n >= found.line)
    records = _records(_Header(found.line, "", next(below)[1]), below, columns, warn)
    yield from with_a_row_for_each_answer(records, columns)


def names_an_output(names: Iterable[str], columns: Columns) -> bool:
    return any(OUTPUT_FIELDS.intersection(columns.likely_fields(name)) for name in names)


def _records(
    header: _Header, rows: Iterator[Row], columns: Columns, warn: Warn
) -> Iterator[FileRecord]:
    written = header.names
    names = _distinct(written, columns, line=header.line)
    short_lines, first_short = 0, 0
    blank_lines = blanks_between = 0
    for line, cells in rows:
        is_empty_output = header.separator and cells == [""] and len(written) == 1  # written as ""
        if not (is_empty_output or any(cell.strip() for cell in cells)):
            blank_lines += 1
            continue
        blanks_between = blank_lines
        if len(written) > 1 and [cell.strip().strip("\ufeff") for cell in cells] == written:
            warn(f"Line {line} repeats the header, and was left out.")
        elif any(cell.strip() for cell in cells[len(names) :]):
            cause = f"The row has {len(cells)} cells, but the header has {len(names)}."
            fix = _QUOTING_RULE if header.separator else "Give every column a name"
            yield FileRecord(line, {}, f"{cause} {fix}.")
        elif cells[0].strip().casefold() in _FOOTERS and _lacks_output(names, cells, columns):
            yield FileRecord(
                line, {}, "This looks like a spreadsheet's total, not an item. Remove it."
            )
        else:
            if any(written[len(cells) :]):
                short_lines, first_short = short_lines + 1, first_short or line
            yield FileRecord(line, dict(zip(names, cells, strict=False)))
    if blanks_between and len(written) == 1:
        warn(f'Blank lines: {blanks_between:,}, left out. Write an empty output as "".')
    if short_lines:
        warn(
            f"Rows with fewer cells than the header: {short_lines:,}, the first on line "
            f"{first_short}. Their last columns count as empty. {_QUOTING_RULE}."
        )


def _check_above(rows: list[list[str]], header: _Header, warn: Warn) -> None:
    """A row whose answer happens to be the word "Output" must not pass for the header."""
    width = sum(map(bool, header.names))
    if width > 1 and sum(sum(map(bool, cells)) >= width for cells in rows) > 1:
        raise FileError(
            "This looks like the header, but the lines above it look like rows. Remove those "
            "lines, or name the output's column with `--column output=NAME`.",
            line=header.line,
        )
    if any(cell.strip(_SEPARATORS + ' "\r\n') for cells in rows for cell in cells):
        warn(f"The header is on line {header.line}. The lines above it were left out.")


def _find_header(top: list[str], columns: Columns, separators: str) -> _Header:
    """Take the first line that names an output and the most fields; failing that, the widest."""

    # A line inside a quoted cell may look like a header, as where a model was asked for CSV.
    quotes_before = [0, *accumulate(line.count('"') for line in top)]

    filled = [(n, line) for n, line in enumerate(top, 1) if line.strip(_SEPARATORS + ' "\r\n')]

    def merit(header: _Header) -> tuple[int, ...]:
        is_in_a_cell = quotes_before[header.line - 1] % 2 == 1
        return _merit(header, columns, first_line=filled[0][0], is_in_a_cell=is_in_a_cell)

    candidates = (
        _Header(
            number, separator, next(csv.reader([line[:_HEADER_CHARACTERS]], delimiter=separator))
        )
        for number, line in filled
        for separator in separators
    )
    if header := max(candidates, key=merit, default=None):
        return header
    raise FileError("The file is empty.")


def _merit(
    header: _Header, columns: Columns, *, first_line: int, is_in_a_cell: bool = False
) -> tuple[int, ...]:
    names = [name.strip('"') for name in header.names if name]
    certain = {field for name in names for field in columns.fields_of(name)}
    likely = {field for name in names for field in columns.likely_fields(name)}
    has_output = bool(likely & OUTPUT_FIELDS)
    is_row_of_cells = not is_in_a_cell and len(names) > 1
    opens_the_file = header.line == first_line and len(likely) > 1
    width = 0 if has_output else len(names)
    known = len(certain), len(likely) if has_output else 0
    return has_output, is_row_of_cells, opens_the_file, *known, width, -header.line


def _rows(text: IO[str], header: _Header, warn: Warn) -> Iterator[Row]:
    """Yield the header and every row, each with the line on which it starts."""
    bare = header.separator == "\t" and _is_unquoted(text, header, warn)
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


def _is_unquoted(text: IO[str], header: _Header, warn: Warn) -> bool:
    """Spreadsheets quote cells between tabs, but most programs write them bare, quotes and all."""
    if (width := len(header.cells)) == 1:  # half of a quoted cell would pass for a whole row
        return False
    first_bare_quote, is_indented, line_ends = 0, False, set[str]()
    for number, line in enumerate(_from_header(text, header), header.line):
        if not line.strip():
            continue
        cells = (content := line.rstrip("\r\n")).split("\t")
        if len(cells) < width or any(cells[width:]):
            return False
        line_ends.add(line[len(content) :])
        is_indented = is_indented or bool(first_bare_quote and not cells[0])
        if not first_bare_quote and not all(map(_WELL_QUOTED.fullmatch, cells)):
            first_bare_quote = number
    if not first_bare_quote or not _is_well_quoted(_from_header(text, header), width):
        return bool(first_bare_quote)
    # Both readings fit. Lines within a cell give themselves away by their indent or their ends.
    if is_indented or len(line_ends - {""}) > 1:
        return False
    warn(
        f"The quote on line {first_bare_quote} was read as text, and each line as a row. "
        "If it opens a cell of several lines, save the file with commas instead of tabs."
    )
    return True


def _is_well_quoted(lines: Iterator[str], width: int) -> bool:
    try:
        return all(len(row) in (0, width) for row in csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error:
        return False


def _lacks_output(names: list[str], cells: list[str], columns: Columns) -> bool:
    filled = [name for name, cell in zip(names, cells, strict=False) if cell.strip()]
    return not names_an_output(filled, columns)


def _distinct(written: list[str], columns: Columns, *, line: int) -> list[str]:
    names: list[str] = []
    for position, name in enumerate(written, 1):
        if name in names and (columns.fields_of(name) or names_an_output([name], columns)):
            raise FileError(f"Two columns are named {quoted(name)}. Rename one.", line=line)
        names.append(name if name and name not in names else f"{name or 'column'} {position}")
    return names
