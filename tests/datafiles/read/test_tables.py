import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

CLEAN = 'input,output,label\nCafé?,"Oui, ""thé""\nmerci",pass\n007,1.50,fail\n'
REQUESTS = [
    {"input": "Café?", "candidates": [{"output": 'Oui, "thé"\nmerci'}], "label": "pass"},
    {"input": "007", "candidates": [{"output": "1.50"}], "label": "fail"},
]


def saved(rows=None, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows or csv.reader(io.StringIO(CLEAN)))
    return text.getvalue()


def outputs(file):
    return [request["candidates"][0]["output"] for request in file.requests]


VARIANTS = {
    "clean": CLEAN,
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "pipes": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "old Mac line ends": saved(lineterminator="|").replace("|", "\r"),
    "separator line": "sep=;\n" + saved(delimiter=";"),
    "title": 'Output\nRun 7, "final; really\n\n' + CLEAN,
    "letter case": CLEAN.replace("input,output,label", "INPUT,Output ,Label"),
    "typed with spaces": 'input, output, label\nCafé?, "Oui, ""thé""\nmerci", Y\n007, 1.50, 0\n',
    "empty rows": "\n" + CLEAN.replace("\n007", "\n,,\n  \n007") + "\n\n",
    "trailing separators": saved(lineterminator=",\r\n"),
    "two files joined": CLEAN.replace("\n007", "\n\ufeffinput,output,label\n007"),
    "Excel's booleans": CLEAN.replace("pass", "TRUE").replace("fail", "FALSCH"),
    "UTF-8 with a mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": saved(delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows-1252": CLEAN.encode("cp1252"),
}


@pytest.mark.parametrize("name", ["data.csv", "DATA.TXT"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_rows(read, variant, name):
    assert read(VARIANTS[variant], name).requests == [{**r, "task": "check"} for r in REQUESTS]


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    texts=st.lists(st.text(',;\t|"\\\r\n\0 aé=😀'), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t"),
)
def test_cell_text_stays_exactly_the_text(read, texts, separator):
    rows = [["id", "output"], *([f"r{n}", text] for n, text in enumerate(texts))]
    file = read(saved(rows, delimiter=separator))
    has_two_readings = separator == "\t" and "each line as a row" in file.warnings[0]
    assert outputs(file) == texts or has_two_readings


@pytest.mark.parametrize("text", ["\r\t", "def f():\r\n\treturn 1", "a\nb\tc"])
def test_a_quoted_cell_of_several_lines_may_hold_tabs(read, text):
    assert outputs(read(saved([["id", "output"], ["r0", text]], delimiter="\t"))) == [text]


def test_rows_carry_the_lines_on_which_they_start(read):
    assert list(read("Title\n\n" + CLEAN.replace("\n007", "\n\n007")).lines) == [4, 7]


def test_what_was_left_out_or_assumed_is_told(read):
    assert "header is on line 4" in read(VARIANTS["title"]).warnings[0]
    assert "Windows-1252: line 2 has `Café?`" in read(VARIANTS["Windows-1252"]).warnings[0]
    assert "the first on line 3" in read("output,label\na,pass\nb\n").warnings[0]
    assert read(CLEAN).warnings == []


def test_bare_quotes_between_tabs_are_text(read):
    file = read('id\toutput\n1\t"Hi" she said\n2\t"open\n3\t"whole"\n', "data.tsv")
    assert outputs(file) == ['"Hi" she said', '"open', '"whole"']


def test_a_long_cell_is_read_whole(read):
    assert outputs(read(f"output\n{'x' * 500_000}\n")) == ["x" * 500_000]


def test_an_empty_output_is_kept_and_told(read):
    file = read("input,output\nq,\n")
    assert outputs(file) == [""]
    assert "empty output" in file.warnings[0]


@pytest.mark.parametrize(
    ("content", "options", "told"),
    [
        ('input,output\na,b\nc,"open\nd,e\n', {}, "line 3: The quotes"),
        ("input,output\na,b\nc,one, two\n", {}, "line 3: The row has 3 cells"),
        ("input,output,n\na,b,1\nTotal,,1\n", {}, "line 3: This looks like a spreadsheet's total"),
        ("output,output\na,b\n", {}, "Two columns are named `output`"),
        ("Output,output\na,b\n", {}, "`Output` and `output` both mean"),
        ("input,output\n", {}, "no rows"),
        ("\n", {}, "empty"),
        (b"PK\x03\x04rest", {}, "workbook"),
        (CLEAN, {"encoding": "klingon"}, "`klingon` is not a known text encoding"),
        (CLEAN, {"encoding": "a\0"}, "is not a known text encoding"),
        (CLEAN, {"encoding": "utf-16"}, "not valid utf-16"),
    ],
)
def test_a_file_with_no_plain_meaning_is_refused_with_its_cause(refusal, content, options, told):
    assert told in refusal(content, **options)


def test_a_table_inside_a_cell_is_not_taken_for_the_header(read):
    answer = "Here:\ninput,output,label\n1,2,3"
    assert outputs(read(saved([["n", "output"], ["1", answer]]))) == [answer]
