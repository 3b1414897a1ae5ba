"""A file that is one JSON object, with its rows somewhere inside. It is never held whole."""

from collections.abc import Iterator
from typing import IO

from venire._datafiles.read.columns import OUTPUT_FIELDS, Columns
from venire._datafiles.read.file_record import FileError, FileRecord, Warn, listed, option, quoted
from venire._datafiles.read.json_records import JsonCursor
from venire._datafiles.read.paths import plain
from venire._datafiles.read.shapes import known_shapes

KeyPath = tuple[str, ...]

_DEEPEST_LIST = 4


def read_wrapped(
    text: IO[str], wanted: str | None, columns: Columns, warn: Warn
) -> tuple[str, Iterator[FileRecord]] | None:
    """Return the format's name and the records, or None where the object is itself a row."""
    cursor, keys = JsonCursor(text), list[str]()
    lists: dict[str, KeyPath] = {}
    try:
        for key in cursor.members():
            keys.append(key)
            lists |= {".".join(path): path for path in _lists_in(cursor, (key,))}
    except FileError:
        if lists and not _is_row(keys, columns):
            raise
        return None  # a malformed row, which the usual reader will report
    if cursor.peek():
        return None
    text.seek(0)
    if wanted is None and (not lists or _is_row(keys, columns)):
        return _by_column(JsonCursor(text).record(), columns)
    path = lists[_chosen(list(lists), wanted, warn)]
    return f"JSON, with its rows at {quoted('.'.join(path))}", _records_at(JsonCursor(text), path)


def _lists_in(cursor: JsonCursor, path: KeyPath) -> Iterator[KeyPath]:
    """Pass over one value, and yield the paths of the lists of objects in it."""
    if cursor.peek() == "{" and len(path) < _DEEPEST_LIST:
        for key in cursor.members():
            yield from _lists_in(cursor, (*path, key))
    elif cursor.peek() == "[":
        for place, record in enumerate(cursor.records()):
            if place == 0 and not record.fault:
                yield path
    else:
        cursor.value()


def _is_row(keys: list[str], columns: Columns) -> bool:
    names = set(map(plain, keys))
    return any(OUTPUT_FIELDS.intersection(columns.likely_fields(key)) for key in keys) or any(
        shape.columns_needed <= names for shape in known_shapes().shapes
    )


def _chosen(lists: list[str], wanted: str | None, warn: Warn) -> str:
    if wanted is not None:
        if wanted not in lists:
            found = f"There are lists at {listed(lists)}." if lists else "There is none at all."
            raise FileError(f"`--rows`: no list of objects is at {quoted(wanted)}. {found}")
        return wanted
    known = known_shapes()
    of_a_tool = [path for path in lists if any(path in shape.rows for shape in known.shapes)]
    likely = of_a_tool or [path for path in lists if path in known.rows] or lists
    if len(likely) > 1:
        raise FileError(
            f"The rows could be at {listed(likely)}. Say where, as in "
            f"`{option('--rows', likely[0])}`."
        )
    if not of_a_tool and (others := [path for path in lists if path not in likely]):
        warn(f"The lists at {listed(others)} were left out. `--rows` picks another.")
    return likely[0]


def _records_at(cursor: JsonCursor, path: KeyPath) -> Iterator[FileRecord]:
    if not path:
        yield from cursor.records()
        return
    for key in cursor.members():
        if key == path[0]:
            yield from _records_at(cursor, path[1:])
        else:
            list(_lists_in(cursor, (key,)))


def _by_column(whole: FileRecord, columns: Columns) -> tuple[str, Iterator[FileRecord]] | None:
    """pandas' `to_json` and Ragas' examples give each column's values together."""
    table: dict[str, list[object]] = {}
    for name, cells in whole.cells.items():
        if isinstance(cells, dict) and all(map(str.isdecimal, cells)):
            cells = list(cells.values())
        if not isinstance(cells, list) or not cells:
            return None
        table[name] = cells
    is_table = any(
        isinstance(whole.cells[name], dict)
        or ("input" in columns.likely_fields(name) and isinstance(cells[0], str))
        for name, cells in table.items()
    )
    if not is_table:
        return None
    if len(set(map(len, table.values()))) > 1:
        raise FileError("This holds a list for each column, but they differ in length.")
    rows = (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
    return "JSON, by column", (FileRecord(number, row) for number, row in enumerate(rows, 1))
