"""How an uploaded file is to be read, and how it was."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from venire._schema.api.request import TaskName


class FileReading(Struct, frozen=True, kw_only=True):
    """How a file was read. Check it before you spend anything."""

    format: Annotated[str, Meta(description="For a person to read, such as `JSON Lines, gzip`.")]
    shape: Annotated[str | None, Meta(description="The tool or data set that its keys match.")]
    rows: int
    columns: Annotated[
        dict[str, list[str]], Meta(description="For each field, the columns or paths that fill it.")
    ]
    metadata: Annotated[list[str], Meta(description="Other columns, which no judge sees.")]
    left_out: Annotated[list[str], Meta(description="Columns that are not kept at all.")]
    task: Annotated[TaskName | None, Meta(description="That of `first_row`, where it has one.")]
    first_line: Annotated[int | None, Meta(description="Where `first_row` is in the file.")]
    first_row: Annotated[
        dict[str, str], Meta(description="What a judge sees of it. Long parts are cut.")
    ]
    warnings: list[str]


Reading = Annotated[
    FileReading | None, Meta(description="Only in the reply to an upload that was a file.")
]


def _about(meaning: str) -> Meta:
    return Meta(description=f"For a file: {meaning}")


_Default = Annotated[str | None, _about("the default, written as in a cell.")]


class FileQuery(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The options of `venire judge` that say how a file is read.

    Unknown ones are refused, since a misspelt `dry_run` must not start a paid job.
    """

    column: Annotated[
        list[str], _about("`FIELD=NAME`, where NAME may be a dotted path. May be repeated.")
    ] = []
    rows: Annotated[str | None, _about("the path to its list of rows, or the sheet.")] = None
    labels_as: Annotated[str | None, _about("what its labels mean, as in `1=a,2=b`.")] = None
    encoding: Annotated[str | None, _about("its text encoding, such as `cp1250`.")] = None
    allow_malformed: Annotated[
        bool, _about("count rows that cannot be read as failed, instead of refusing it.")
    ] = False
    task: Annotated[TaskName | None, _about("the task of rows that give none.")] = None
    criteria: _Default = None
    rubric: _Default = None
    checklist: _Default = None
    labels: _Default = None
    scale: _Default = None
    pass_mark: _Default = None
    panel: _Default = None
    min_confidence: _Default = None
    calibration: _Default = None
    max_error: _Default = None
    max_false_pass: _Default = None
    cache: _Default = None
    examples: _Default = None
    answer_first: _Default = None
    keep_thinking: _Default = None
    claims: _Default = None


class ExportQuery(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal["csv", "jsonl", "xlsx", "parquet"] = "csv"
