"""The options of every command that sends a data file to the service."""

import codecs
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any, TypeVar, get_args

import click
from click.core import ParameterSource

from venire._cli.options import config_option
from venire._datafiles.read.cells import (
    read_label_meanings,
    read_labels,
    read_list,
    read_number,
    read_scale,
)
from venire._datafiles.read.containers import STANDARD_INPUT
from venire._datafiles.read.file_record import RowError
from venire._datafiles.read.options import ReadOptions
from venire._schema.api.labels import CALIBRATION_NAME
from venire._schema.api.request import TaskName

Command = TypeVar("Command", bound=Callable[..., None])

_REQUEST_FIELDS = (
    "task",
    "criteria",
    "panel",
    "scale",
    "min_confidence",
    "cache",
    "rubric",
    "labels",
    "pass_mark",
    "checklist",
    "examples",
    "calibration",
    "max_error",
    "max_false_pass",
)
_SWITCHES = ("answer_first", "keep_thinking", "claims")


class AsInACell(click.ParamType[Any]):
    """A flag's value may be written in any way that a cell's may."""

    def __init__(self, name: str, read: Callable[[str], object]) -> None:
        self.name = name
        self._read = read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._read(value)
        except RowError as error:
            self.fail(str(error), param, ctx)


def read_share(text: str) -> float:
    if not 0 <= (share := read_number(text)) <= 1:
        raise RowError("Give a number from 0 to 1, or a percentage such as 80%.")
    return share


def _read_list_in(path: str) -> list[object]:
    try:
        return read_list(Path(path).read_bytes().removeprefix(codecs.BOM_UTF8))
    except OSError as error:
        raise RowError(f"{error.strerror}.") from None


_OPTIONS = [
    click.argument("file", type=click.Path(path_type=Path, allow_dash=True, readable=False)),
    click.option(
        "--url",
        metavar="URL",
        help="A running service, with the key in VENIRE_API_KEY. Default: judge in this process.",
    ),
    config_option,
    click.option(
        "--task",
        type=click.Choice(get_args(TaskName), case_sensitive=False),
        help="Default: compare for two outputs, rank for more, classify with labels, score "
        "with a scale or a pass mark, else check.",
    ),
    click.option("--criteria", help="What to judge by."),
    click.option("--rubric", metavar="NAME", help="A rubric to judge by; criteria add to it."),
    click.option("--labels", type=AsInACell("a,b,c", read_labels), help="To classify among."),
    click.option(
        "--pass-mark", type=AsInACell("number", read_number), help="The lowest score that passes."
    ),
    click.option(
        "--checklist",
        type=AsInACell("file", _read_list_in),
        help="Several criteria and rules, as a JSON list.",
    ),
    click.option(
        "--examples", type=AsInACell("file", _read_list_in), help="Graded examples, as a JSON list."
    ),
    click.option("--claims", is_flag=True, help="Check each sentence against the context."),
    click.option(
        "--answer-first", is_flag=True, help="Have each judge first answer the input itself."
    ),
    click.option("--keep-thinking", is_flag=True, help="Show judges the outputs' thinking."),
    click.option(
        "--calibration",
        metavar="NAME",
        help="A fitted calibration. It supplies the task and criteria.",
    ),
    click.option(
        "--max-error",
        type=AsInACell("share", read_share),
        help="With a calibration: the highest error rate among verdicts.",
    ),
    click.option(
        "--max-false-pass",
        type=AsInACell("share", read_share),
        help="With a check's calibration: the highest share of bad outputs that may pass.",
    ),
    click.option("--panel", metavar="NAME", help="A configured panel."),
    click.option(
        "--scale", type=AsInACell("low-high", read_scale), help="For scores. Default 1-5."
    ),
    click.option(
        "--min-confidence", type=AsInACell("share", read_share), help="Abstain below this."
    ),
    click.option(
        "--cache",
        type=click.Choice(["use", "refresh", "off"]),
        help="Ask the judges anew with refresh, or with off, which also keeps nothing.",
    ),
    click.option(
        "--column",
        multiple=True,
        metavar="FIELD=NAME",
        help="Read a column or a dotted path as FIELD, as in output=reply.text. May be repeated.",
    ),
    click.option(
        "--rows", metavar="PATH", help="Where a JSON object keeps its rows, or a workbook's sheet."
    ),
    click.option(
        "--labels-as",
        type=AsInACell("1=a,2=b", read_label_meanings),
        help="What the values in the label column mean.",
    ),
    click.option("--encoding", metavar="NAME", help="The file's, such as cp1250 or shift_jis."),
    click.option(
        "--allow-malformed",
        is_flag=True,
        help="Count rows that cannot be read as failed, instead of stopping.",
    ),
]


def file_options(command: Command) -> Command:
    """Add `file`, `url` and `config`, and the options to pass on to `read_options`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def file_options_without(names: Container[str]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(_OPTIONS):
            [param] = click.command()(option(lambda: None)).params
            command = command if param.name in names else option(command)
        return command

    return add


def read_options(given: dict[str, Any], *, by: str | None = None) -> ReadOptions:
    context = click.get_current_context()
    config_is_typed = context.get_parameter_source("config") == ParameterSource.COMMANDLINE
    if context.params["url"] is not None and config_is_typed:
        raise click.UsageError("The service at `--url` has its own config: leave out `--config`.")
    for field in ("criteria", "rubric", "calibration"):
        if given[field] is not None and not given[field].strip():
            # As a rule an unset shell variable; judging overall quality instead would mislead.
            raise click.UsageError(f"`--{field}` is empty.")
    defaults = {field: given[field] for field in _REQUEST_FIELDS if given.get(field) is not None}
    return ReadOptions(
        columns=given["column"],
        rows=given["rows"],
        labels_as=given["labels_as"] or {},
        defaults=defaults | {switch: True for switch in _SWITCHES if given.get(switch)},
        encoding=given["encoding"],
        by=by,
        allow_malformed=given["allow_malformed"],
    )


def calibration_name(given: str | None, file: Path, options: dict[str, Any]) -> str:
    """For the commands that make a calibration. They refuse the options that only ask of one."""
    for unused in ("min_confidence", "max_error", "max_false_pass", "cache"):
        if options.get(unused) is not None:
            flag = unused.replace("_", "-")
            raise click.UsageError(f"`--{flag}` is for judging, and has no effect on a fit.")
    given = given or options.get("calibration")
    if given is None and file == STANDARD_INPUT:
        raise click.UsageError(
            "Standard input has no name: give the calibration one with `--name`."
        )
    name = "-".join(file.stem.split()) if given is None else given
    if not CALIBRATION_NAME.fullmatch(name):
        raise click.UsageError("Give `--name` up to 128 letters, digits and _ . -.")
    return name
