import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from venire._datafiles.read.encoding import find_encoding

PLAIN_ROWS = "A plain answer.\n" * 3000


def outputs(file):
    return [request["candidates"][0]["output"] for request in file.requests]


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    text=st.text("a é¥∑│😀日ش\x1b", min_size=1, max_size=200).map(lambda text: f"x{text}x"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_unicode_is_read_exactly(read, text, encoding):
    file = read(f"id,output\n1,{text}\n".encode(encoding))
    assert (outputs(file), file.warnings[:-1]) == ([text], [])  # the last is of having no input


@pytest.mark.parametrize(
    "text", ["Þetta er íslenska", "Šešir", "1º lugar", "¼ cup", "“Hi” — it costs £5…", "coração"]
)
def test_windows_1252_is_read_with_a_warning(read, text):
    file = read(f"output\n{text}\n".encode("cp1252"))
    assert outputs(file) == [text]
    assert "read as Windows-1252: line 2" in file.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_that_first_appears_late_is_read(read, encoding):
    assert outputs(read(f"output\n{PLAIN_ROWS}café\n".encode(encoding)))[-1] == "café"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Столица России — Москва.", "cp1251"),
        ("Столица России", "koi8_r"),
        ("Příliš žluťoučký kůň", "cp1250"),
        ("こんにちは", "shift_jis"),
        ("日本の首都は東京です。", "euc_jp"),
    ],
)
def test_an_unclear_code_page_is_asked_for(read, refusal, text, encoding):
    content = f"output\nplain\n{text}\n".encode(encoding)
    assert "line 3: This is not UTF-8" in refusal(content)
    assert "--encoding" in refusal(content)
    assert outputs(read(content, encoding=encoding)) == ["plain", text]


@pytest.mark.parametrize(
    ("text", "encoding", "shown"),
    [
        ("Łódź", "cp1250", "£ódŸ"),
        ("Hlavní správa je příliš velká", "cp1250", "pøíliš"),
        ("Ankara başkent", "cp1254", "baþkent"),
        ("Привет", "cp1251", "Ïðèâåò"),
        ("café", "mac_roman", "cafŽ"),
    ],
)
def test_a_code_page_that_passes_for_windows_1252_shows_in_the_warning(read, text, encoding, shown):
    content = f"output\nplain\n{text}\n".encode(encoding)
    assert f"line 3 has `{shown}`. If that is wrong, use `--encoding`" in read(content).warnings[0]
    assert outputs(read(content, encoding=encoding)) == ["plain", text]


@pytest.mark.parametrize("gap", ["", PLAIN_ROWS], ids=["near", "far"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_one_bad_byte_does_not_turn_a_utf8_file_into_mojibake(refusal, encoding, gap):
    content = f"output\né\n{gap}".encode(encoding) + b"caf\xe9\n"
    assert f"line {3 + len(gap.splitlines())}:" in refusal(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_overrides_the_named_encoding(read, encoding):
    assert outputs(read("output\ncafé\n".encode(encoding), encoding="cp1250")) == ["café"]


def test_a_big_utf8_file_is_never_held_in_memory(tmp_path):
    path = tmp_path / "big.csv"
    path.write_bytes(f"{'answer ' * 100}café\n".encode() * 3000)
    with path.open("rb") as raw:
        tracemalloc.start()
        try:
            assert find_encoding(raw, named=None, warn=[].append) == "utf-8"
            assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
        finally:
            tracemalloc.stop()
