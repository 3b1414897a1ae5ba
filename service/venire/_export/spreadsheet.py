"""The results as CSV, in which no cell is a formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from typing import IO

from venire._export.findings import JudgedRow
from venire._export.text import as_text

_OUTCOME = ("line", "custom_id", "status", "verdict", "confidence", "score", "reason", "detail")
_TEXTS = ("input", "output", "author", "output_a", "author_a", "output_b", "author_b", "reference")
_COLUMNS = (*_OUTCOME, "label", *_TEXTS, "ballots", "passed", "findings", "more_outputs")
# Spreadsheets look past leading space, and some take the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


def write_csv(rows: Iterable[JudgedRow], out: IO[bytes], *, metadata_keys: Sequence[str]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out))
    writer.writerow([*_COLUMNS, *(f"metadata.{key}" for key in metadata_keys)])
    for row in rows:
        evaluation, texts = row.result.evaluation, row.texts
        metadata = row.request.get("metadata", {})
        values = [
            row.result.line,
            row.result.custom_id,
            row.status,
            row.verdict,
            evaluation.confidence if evaluation else None,
            evaluation.score.adjusted if evaluation and evaluation.score else None,
            *row.cause,
            row.request.get("label"),
            *map(texts.get, _TEXTS),
            "\n".join(row.opinions),
            row.passed,
            "\n".join(row.findings),
            row.request.get("candidates", [])[2:] or None,
            *map(metadata.get, metadata_keys),
        ]
        writer.writerow(map(_cell, values))


def _cell(value: object) -> str:
    text = "" if value is None else as_text(value)
    is_number = isinstance(value, int | float) or _NUMBER.fullmatch(text)
    return f"'{text}" if _FORMULA.match(text) and not is_number else text
