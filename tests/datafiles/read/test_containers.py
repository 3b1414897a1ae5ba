"""Workbooks, Parquet, gzip and wrapped lists give the rows that a CSV file would."""

import datetime
import gzip
import io
import json
import sys

import pyarrow
import pyarrow.parquet
import pytest
from openpyxl import Workbook

from venire._datafiles.read.options import SizeLimits

ROWS = [
    {"input": "Café?", "output": 'Oui, "thé"\nmerci', "label": "pass"},
    {"input": "007", "output": "1.50", "label": "fail"},
]
TABLE = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS).encode()


def workbook(change=lambda sheet: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book.worksheets[0])
    book.save(out := io.BytesIO())
    return out.getvalue()


def parquet(rows):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), out := io.BytesIO())
    return out.getvalue()


def outputs(file):
    return [request["candidates"][0]["output"] for request in file.requests]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(workbook(Data=TABLE), id="xlsx"),
        pytest.param(workbook(Notes=[["Run 7"]], Data=[["Title"], [], *TABLE]), id="xlsx, titled"),
        pytest.param(parquet(ROWS), id="Parquet"),
        pytest.param(gzip.compress(LINES), id="gzip"),
        pytest.param(gzip.compress(parquet(ROWS)), id="Parquet in gzip"),
        pytest.param(json.dumps({"version": 1, "data": ROWS}, indent=1), id="wrapped"),
        pytest.param(json.dumps({"run": {"answers": ROWS}}), id="wrapped twice"),
        pytest.param(
            json.dumps({k: {str(n): row[k] for n, row in enumerate(ROWS)} for k in ROWS[0]}),
            id="by column",
        ),
    ],
)
def test_every_container_gives_the_same_rows_whatever_its_name(read, content):
    assert read(content, "upload").requests == read(LINES, "rows.jsonl").requests


@pytest.mark.parametrize(
    "content",
    [workbook(old=TABLE, new=TABLE[:2]), json.dumps({"old": ROWS, "new": ROWS[:1]})],
    ids=["sheets", "lists"],
)
def test_two_places_for_the_rows_are_never_chosen_between(read, refusal, content):
    assert "`--rows old`" in refusal(content, "upload")
    assert len(read(content, "upload", rows="new").requests) == 1
    assert "`old`, `new`" in refusal(content, "upload", rows="newest")


def test_a_cell_is_read_as_the_sheet_shows_it(read):
    def formatted(sheet):
        for cell, number_format in {"A2": "000", "A3": "0.00", "A4": "0%"}.items():
            sheet[cell].number_format = number_format

    values = [7, 1.5, 0.25, 0.1 + 0.2, True, datetime.datetime(2024, 3, 1)]
    file = read(workbook(formatted, Data=[["output"], *([value] for value in values)]))
    assert outputs(file) == ["007", "1.50", "25%", "0.3", "TRUE", "2024-03-01"]


def test_a_merged_question_belongs_to_each_of_its_answers(read):
    rows = [["input", "output"], ["q", "one"], [None, "two"]]
    file = read(workbook(lambda sheet: sheet.merge_cells("A2:A3"), Data=rows))
    assert [request["input"] for request in file.requests] == ["q", "q"]


def test_a_formula_with_no_result_is_not_an_empty_answer(refusal):
    assert "A2 is a formula" in refusal(workbook(Data=[["output"], ["=1+1"]]))


def test_parquet_keeps_lists_and_refuses_bytes_as_an_answer(read, refusal):
    [request] = read(parquet([{"output": "a", "context": ["x", "y"], "image": b"\0"}])).requests

    assert (request["context"], request["metadata"]) == (["x", "y"], {"image": "<bytes>"})
    assert "`output` holds a bytes value" in refusal(parquet([{"output": b"\xff"}]))


def test_parquet_without_its_extra_names_the_extra(refusal, monkeypatch):
    content = parquet(ROWS)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "venire[parquet]" in refusal(content)


@pytest.mark.parametrize(
    "pack",
    [
        lambda texts: gzip.compress("\n".join(["output", *texts]).encode()),
        lambda texts: parquet([{"output": text} for text in texts]),
        lambda texts: workbook(Data=[["output"], *([text] for text in texts)]),
    ],
    ids=["gzip", "Parquet", "xlsx"],
)
def test_limits_hold_for_what_a_file_unpacks_to(refusal, pack):
    content = pack(["x" * 10_000] * 100)

    assert len(content) < 100_000
    assert "max_batch_bytes" in refusal(content, limits=SizeLimits(max_bytes=100_000))
    assert "max_batch_rows" in refusal(content, limits=SizeLimits(max_rows=99))


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (gzip.compress(LINES)[:-9], "damaged or cut short"),
        (workbook(Data=TABLE)[:-40], "damaged"),
        (parquet(ROWS)[:-9], "Parquet file cannot be read"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as a plain .xlsx"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=["gzip", "xlsx", "Parquet", "xls", "pointer"],
)
def test_a_file_that_cannot_be_opened_says_why(refusal, content, told):
    assert told in refusal(content)
