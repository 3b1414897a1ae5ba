"""No row leaves a file, or changes its meaning, without a word."""

import pytest

from venire._datafiles.read.file_record import FileError
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.reading import read_file


@pytest.fixture
def read(tmp_path):
    def read(text, name="rows.csv"):
        (tmp_path / name).write_text(text)
        with read_file(tmp_path / name, ReadOptions()) as data:
            outputs = [row.request["candidates"][0]["output"] for row in data.rows()]
            return outputs, " ".join(data.warnings)

    return read


def test_an_empty_output_in_a_file_of_one_column_is_a_row(read):
    outputs, warnings = read('output\none\n""\n\ntwo\n\n')

    assert outputs == ["one", "", "two"]
    assert "Blank lines: 1," in warnings


def test_a_trailing_tab_does_not_make_bare_quotes_swallow_rows(read):
    outputs, warnings = read('input\toutput\na\t"Well\nb\ttwo\t\nc\tabout 5"\n', "rows.tsv")
    assert outputs == ['"Well', "two", 'about 5"']
    assert "The quote on line 2 was read as text" in warnings


def test_a_row_that_names_a_field_is_not_taken_for_the_header(read):
    rows = "q1,bad\nWhat does stdout carry?,Output\nq3,good\n"
    assert read(f"question,answer\n{rows}")[0] == ["bad", "Output", "good"]
    with pytest.raises(FileError, match="--column output=NAME"):
        read(f"Frage,Antwort\n{rows}")


def test_a_reference_that_some_rows_lack_is_pointed_out(read):
    assert "no `reference`: 1." in read("output,reference\none,1\ntwo,\n")[1]
