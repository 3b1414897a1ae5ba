"""What would spoil a run at its end, refused before anything is spent."""

from typing import NamedTuple

from venire._cli.ending import CannotRunError
from venire._files.cells import read_number
from venire._files.data_file import DataFile


class Mark(NamedTuple):
    value: float
    is_percentage: bool


def read_mark(text: str) -> Mark:
    return Mark(read_number(text), text.endswith("%"))


def check_mark(data: DataFile, mark: Mark | None) -> None:
    if mark is None:
        return
    if len(data.measures) > 1:
        raise CannotRunError(
            f"{data.name} mixes tasks or scales, so `--fail-under` has no single rate to check."
        )
    [measure] = data.measures
    if not measure.has_rate:
        raise CannotRunError(f"`{measure.task}` has no rate for `--fail-under` to check.")
    is_score = measure.task == "score"
    # 90% is 0.9, which a scale from 0 to 100 would take for a very low mark.
    if (is_score and mark.is_percentage) or not measure.low <= mark.value <= measure.high:
        scale = f"a score from {measure.low:g} to {measure.high:g}"
        form = scale if is_score else "a rate such as 0.9 or 90%"
        given = "a percentage" if is_score and mark.is_percentage else f"{mark.value:g}"
        raise CannotRunError(f"`--fail-under` must be {form}, not {given}.")


def check_pairs(data: DataFile, baseline: DataFile | None) -> None:
    """`baseline` is None where it is a batch, which only the service can look into."""
    for each in filter(None, (data, baseline)):
        if not each.filled["custom_id"]:
            raise CannotRunError(
                f"`--baseline` pairs rows by their id, and {each.name} has none. "
                "Add an `id` column, or name one with `--column id=NAME`."
            )
    if baseline is None:
        return
    if len(data.measures | baseline.measures) > 1:
        raise CannotRunError(f"{data.name} and {baseline.name} must have one task and one scale.")
    ids = {row.request.get("custom_id") for row in baseline.rows()} - {None}
    if not any(row.request.get("custom_id") in ids for row in data.rows()):
        raise CannotRunError(f"{data.name} and {baseline.name} have no id in common.")
