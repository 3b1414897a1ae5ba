import json
import tracemalloc

import pytest

from venire._datafiles.read import json_records
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.reading import read_file

ROWS = [{"id": 1, "output": {"total": [1, 2]}, "label": True}, {"id": "b", "output": "é\u2028]"}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.mark.parametrize("name", ["data.json", "data.jsonl", "data"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"),
        LINES.encode("utf-16"),
        LINES.replace('"b"', '"b", "label": NaN'),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
    ],
)
def test_every_json_layout_gives_the_same_rows(read, content, name):
    first, second = ({"task": "check", "candidates": [{"output": row["output"]}]} for row in ROWS)
    expected = [first | {"custom_id": "1", "label": "pass"}, second | {"custom_id": "b"}]
    assert read(content, name).requests == expected


def test_a_whole_request_passes_through_unchanged(read):
    request = {
        "task": "compare",
        "input": [{"role": "user", "content": "Hi"}],
        "candidates": [{"output": "a", "author": "gpt-4"}, {"output": "b"}],
        "context": ["one", "two"],
        "metadata": {"topic": "x"},
        "sampling": "targeted",
    }
    assert read(json.dumps(request), "data.jsonl").requests == [request]


@pytest.mark.parametrize("block", [1, 7, 2**16])
def test_rows_of_a_list_carry_their_lines_wherever_blocks_end(read, monkeypatch, block):
    monkeypatch.setattr(json_records, "_BLOCK_CHARACTERS", block)
    assert list(read(json.dumps(ROWS, indent=1), "data.json").lines) == [2, 12]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('{"output": "a"', "not valid JSON"),
        ('{"output": "a", "output": "b"}', "`output` appears twice"),
        ('{"output": 1e999}', "too large"),
        ('{"output": null}', "no output"),
        ('{"output": "a", "criteria": {"q": 1}}', "`criteria`"),
        ('{"output": ' + "[" * 5000 + "]" * 5000 + "}", "nested too deeply"),
        ("7", "must be a JSON object"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_stops_the_run_or_fails_alone(read, refusal, line, told):
    content = f'{{"output": "a"}}\n\n{line}\n{{"output": "c"}}\n'
    message = refusal(content, "data.jsonl")
    assert "line 3: " in message
    assert told in message
    file = read(content, "data.jsonl", allow_malformed=True)
    assert (list(file.lines), list(file.faults)) == ([1, 3, 4], [3])


@pytest.mark.parametrize("end", ['{"output": "b"', '{"output": "b"}', '{"output": b}]'])
def test_a_list_that_is_cut_short_or_broken_is_refused(refusal, end):
    assert "line 3: This is not valid JSON" in refusal(f'[\n{{"output": "a"}},\n{end}', "x.json")


@pytest.mark.parametrize("name", ["data.json", "data.jsonl", "data.csv"])
def test_a_file_is_never_held_whole(tmp_path, name):
    text = "x" * 20_000
    row = json.dumps({"output": text})
    content = {"json": f"[{','.join([row] * 400)}]", "jsonl": f"{row}\n" * 400}
    path = tmp_path / name
    path.write_text(content.get(path.suffix[1:], "output\n" + f"{text}\n" * 400))
    tracemalloc.start()
    try:
        with read_file(path, ReadOptions()) as file:
            assert sum(1 for _ in file.json_lines()) == 400
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < path.stat().st_size / 2
