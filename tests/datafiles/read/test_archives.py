"""Inspect's `.eval` logs, and ZIP archives that are not what they claim."""

import io
import json
import struct
import zlib
from pathlib import Path

import pytest

from venire._datafiles.read.archives import zipfile
from venire._datafiles.read.options import SizeLimits

LOG = (Path(__file__).parent / "files" / "inspect_log.json").read_text()
SAMPLES = {f"samples/{s['id']}_epoch_1.json": json.dumps(s) for s in json.loads(LOG)["samples"]}


def archive(members, method=zipfile.ZIP_ZSTANDARD):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as packed:
        for name, text in members:
            packed.writestr(name, text)
    return out.getvalue()


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_an_eval_log_gives_the_rows_of_the_json_log(read, method):
    content = archive([("header.json", "{}"), *SAMPLES.items(), ("summaries.json", "[]")], method)
    assert read(content, "run.eval").requests == read(LOG, "run.json").requests


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_retried_sample_counts_once_as_its_last_try(read):
    content = archive([("header.json", "{}"), (next(iter(SAMPLES)), "{}"), *SAMPLES.items()])
    assert read(content, "run.eval").requests == read(LOG, "run.json").requests


def test_a_broken_sample_is_named_by_its_place(refusal):
    content = archive([("header.json", "{}"), *SAMPLES.items(), ("samples/x.json", "{")])
    assert f"line {len(SAMPLES) + 1}: This is not valid JSON" in refusal(content)


def test_an_archive_is_held_to_the_size_that_it_declares(refusal):
    content = bytearray(archive([("header.json", " " * 10**6)], zipfile.ZIP_DEFLATED))
    limits = SizeLimits(max_bytes=1000)
    assert "max_batch_bytes" in refusal(bytes(content), limits=limits)

    entry = content.index(b"PK\x01\x02")
    struct.pack_into("<I", content, entry + 16, zlib.crc32(b" "))
    struct.pack_into("<I", content, entry + 24, 1)

    assert "damaged" in refusal(bytes(content), limits=limits)


def test_other_archives_are_refused_with_the_cause(refusal):
    assert "Unpack it" in refusal(archive([("answers.csv", "output\n1")]))
    assert "unusual" in refusal(archive([("xl/workbook.xml", "")], zipfile.ZIP_BZIP2))
