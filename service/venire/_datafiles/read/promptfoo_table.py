"""promptfoo's table has a row for each test: its variables, then some columns for each prompt.

An answer's column is named after its provider and prompt, so no fixed name can find it, and a
variable called `answer` would be judged in its place. Each answer becomes a row of its own.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from venire._datafiles.read.columns import OUTPUT_FIELDS, Columns
from venire._datafiles.read.file_record import FileError, FileRecord
from venire._datafiles.read.paths import plain

_GRADES = ["status", "score", "namedscores"]  # these follow each answer
_PROVIDER = re.compile(r"\[([^\]]+)\] (.*)", re.DOTALL)
_OLD_GRADE = re.compile(r"\[(PASS|FAIL|ERROR)\]\s")
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=@+-])")
# A variable of such a name would take the place of the answer, or of what identifies it.
_TAKEN = frozenset(map(plain, (*OUTPUT_FIELDS, "author", "id", "custom_id", "label")))


def with_a_row_for_each_answer(
    records: Iterator[FileRecord], columns: Columns
) -> Iterator[FileRecord]:
    """Any other table passes unchanged, as does one whose output is named by an option."""
    if (first := next(records, None)) is None:
        return
    records, names = chain([first], records), list(first.cells)
    kinds = list(map(_kind, names))
    if columns.named_fields & OUTPUT_FIELDS:
        yield from records
    elif {*_GRADES, "graderreason"} <= {*kinds}:
        starts = [n for n in range(len(names)) if kinds[n + 1 : n + 4] == _GRADES]
        if len(starts) != kinds.count("namedscores"):
            raise FileError(
                "This is promptfoo's table, but its columns were moved. "
                "Name what is to be judged with `--column output=NAME`."
            )
        blocks = [names[start:end] for start, end in pairwise([*starts, None])]
        for test, record in enumerate(records):
            yield from _answers(record, test, names[: starts[0]], blocks)
    else:
        _refuse_graded_answers(first, columns)
        yield from records


def _kind(name: str) -> str:
    return plain(name).rstrip("0123456789")  # the table reader numbers a repeated name


def _answers(
    record: FileRecord, test: int, variables: list[str], blocks: list[list[str]]
) -> Iterator[FileRecord]:
    if record.fault:
        yield record
        return
    cells = {name: _FORMULA_GUARD.sub("", str(cell)) for name, cell in record.cells.items()}
    shared = {f"vars.{n}" if plain(n) in _TAKEN else n: cells.get(n, "") for n in variables}
    for prompt, (heading, grade, *rest) in enumerate(blocks):
        text, status = cells.get(heading, ""), cells.get(grade, "").strip().upper()
        if not (text or status):
            continue  # this test was not run with this prompt
        others = {name: cells[name] for name in rest if cells.get(name)}
        reason = next((cell for n, cell in others.items() if _kind(n) == "graderreason"), None)
        named = _PROVIDER.fullmatch(heading)
        result = {"test": test, "prompt": prompt, "provider": named and named[1], "status": status}
        if status == "ERROR":
            result["error"] = text or status
        else:  # the grader's reason stands in for an empty answer
            result["output"] = "" if status == "FAIL" and text == reason else text
        yield FileRecord(record.line, {**shared, "promptfoo": others | result})


def _refuse_graded_answers(first: FileRecord, columns: Columns) -> None:
    is_graded = any(
        _PROVIDER.fullmatch(name) and _OLD_GRADE.match(str(cell))
        for name, cell in first.cells.items()
    )
    if is_graded and not any(OUTPUT_FIELDS.intersection(columns.fields_of(n)) for n in first.cells):
        raise FileError(
            "This is an older promptfoo's table, which mixes each answer with its grade. "
            "Export JSON instead: `promptfoo eval -o results.json`."
        )
