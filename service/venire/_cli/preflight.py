"""What would spoil a run at its end, refused before anything is spent."""

from venire._cli.ending import CannotRunError
from venire._files.data_file import DataFile


def check_mark(data: DataFile, mark: float | None) -> None:
    if mark is None:
        return
    if len(data.measures) > 1:
        raise CannotRunError(
            f"{data.name} mixes tasks or scales, so `--fail-under` has no single rate to check."
        )
    [measure] = data.measures
    if not measure.low <= mark <= measure.high:
        form = "a rate such as 0.9 or 90%"
        if measure.task == "score":
            form = f"a score from {measure.low:g} to {measure.high:g}"
        raise CannotRunError(f"`--fail-under` must be {form}, not {mark:g}.")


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
