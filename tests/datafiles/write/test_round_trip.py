"""A results file comes back as the rows that were judged, with the labels that a person added."""

import csv
import json

import pytest
from openpyxl import load_workbook

from tests.datafiles.write.judged import judged
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.reading import read_file
from venire._datafiles.read.results import read_results
from venire._datafiles.write.spreadsheet import WRITERS

CHAT = [{"role": "user", "content": "Hi"}]
RIVALS = [{"output": "x", "author": "gpt-4o"}, {"output": ""}, {"output": "z", "author": "me"}]
ROWS = [
    judged("pass", "=1+1", custom_id="q1", input=CHAT, context=["one", "two"], criteria="Right?"),
    judged("fail", "'=kept\r\n\0_x000D_ é", line=3, context="[1]", metadata={"n": 7, "by": "007"}),
    judged("abstained", "😀" * 40_000, line=4, reference={"sum": 2}, label="fail", context=[]),
    judged("failed", "", line=5, group="-g", min_confidence=0.5, answer_first=True),
    judged("abstained", line=6, task="rank", candidates=RIVALS),
    judged(4, line=7, task="score", scale=[0, 10], label=7.5),
]


def saved(folder, suffix):
    with (path := folder / f"results{suffix}").open("wb") as out:
        WRITERS[suffix](lambda: ROWS, out)
    return path


def requests(path):
    with read_file(path, ReadOptions()) as file:
        return [row.request for row in file.rows()]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx", ".parquet"])
def test_every_field_and_every_result_comes_back(tmp_path, suffix):
    path = saved(tmp_path, suffix)

    assert requests(path) == [row.request for row in ROWS]
    assert [each.result for each in read_results(path)] == [row.result for row in ROWS]


def label_csv(path):
    csv.field_size_limit(2**20)
    with path.open(encoding="utf-8-sig", newline="") as text:
        rows = list(csv.reader(text))
    rows[1][rows[0].index("label")] = "Yes"
    with path.open("w", encoding="utf-8", newline="") as text:
        csv.writer(text, delimiter=";").writerows(rows)


def label_xlsx(path):
    book = load_workbook(path)
    names = [cell.value for cell in book.active[1]]
    book.active.cell(2, names.index("label") + 1, True)
    book.save(path)


def label_json_lines(path):
    first, rest = path.read_text().split("\n", 1)
    path.write_text(json.dumps(json.loads(first) | {"label": "pass"}) + "\n" + rest)


@pytest.mark.parametrize(
    ("suffix", "fill_in"),
    [(".csv", label_csv), (".xlsx", label_xlsx), (".jsonl", label_json_lines)],
)
def test_a_label_that_was_filled_in_joins_the_whole_request(tmp_path, suffix, fill_in):
    fill_in(path := saved(tmp_path, suffix))
    assert requests(path)[0] == ROWS[0].request | {"label": "pass"}


def test_no_cell_of_a_workbook_is_a_formula(tmp_path):
    sheet = load_workbook(saved(tmp_path, ".xlsx")).active
    assert "f" not in {cell.data_type for row in sheet for cell in row}
