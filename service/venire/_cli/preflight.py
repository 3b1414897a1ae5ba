"""What would spoil a run at its end, refused before anything is spent."""

from collections import Counter
from typing import Any, NamedTuple
from urllib.parse import quote

from msgspec import UNSET

from venire._cli.display import Display
from venire._cli.ending import CannotRunError
from venire._cli.remote import Remote, ServiceError
from venire._cli.saved_run import SavedRun, is_whole
from venire._datafiles.read.cells import read_number
from venire._datafiles.read.data_file import DataFile
from venire._datafiles.write.findings import JudgedRow
from venire._panel.calibrated.certificate import Bounds, certified_step
from venire._schema.api.calibration import Calibration
from venire._schema.api.labels import CalibrationState
from venire._schema.api.request import DEFAULT_SCALE
from venire._stats.rates.rows import Measure, measure_of


class GateMark(NamedTuple):
    value: float
    is_percentage: bool
    criterion: str | None


def read_mark(text: str) -> GateMark:
    criterion, _, number = text.rpartition("=")
    return GateMark(read_number(number), number.endswith("%"), criterion.strip() or None)


def check_mark(data: DataFile, mark: GateMark) -> None:
    if mark.criterion and mark.criterion not in (names := _criterion_names(data)):
        known = f"There are: {', '.join(names[:20])}." if names else "No row has a checklist."
        raise CannotRunError(f"`--fail-under`: there is no criterion {mark.criterion}. {known}")
    if len(data.measures) > 1:
        raise CannotRunError(
            f"{data.name} mixes tasks or scales, so `--fail-under` has no single rate to check."
        )
    [measure] = data.measures
    if not measure.has_rate:
        raise CannotRunError(f"`{measure.task}` has no rate for `--fail-under` to check.")
    is_score = measure.kind == "mean_score"
    # 90% is 0.9, which a scale from 0 to 100 would take for a very low mark.
    if (is_score and mark.is_percentage) or not measure.low <= mark.value <= measure.high:
        scale = f"a score from {measure.low:g} to {measure.high:g}"
        form = scale if is_score else "a rate such as 0.9 or 90%"
        given = "a percentage" if is_score and mark.is_percentage else f"{mark.value:g}"
        raise CannotRunError(f"`--fail-under` must be {form}, not {given}.")


def _criterion_names(data: DataFile) -> list[str]:
    checklists = (row.request.get("checklist") or () for row in data.rows() if not row.fault)
    return list(dict.fromkeys(entry["name"] for each in checklists for entry in each))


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


def needs_judges(*files: DataFile | SavedRun | str | None) -> bool:
    """False where every row has a checklist of rules alone."""
    rows = (row for each in files if isinstance(each, DataFile) for row in each.rows())
    checklists = (row.request.get("checklist") or [{}] for row in rows if not row.fault)
    return any(not criterion.get("rule") for checklist in checklists for criterion in checklist)


def check_saved(data: DataFile, saved: SavedRun, display: Display) -> None:
    check_pairs(data, None)
    pairs = [(request, old) for request, old in saved.pairs_with(data) if old.result.evaluation]
    if not pairs:
        raise CannotRunError(f"{saved.name} has no judged row with an id that is in {data.name}.")
    if not all(_is_alike(request, old) for request, old in pairs):
        raise CannotRunError(f"{data.name} and {saved.name} must have one task and one scale.")
    display.say(f"{saved.name} has saved results, which are the baseline at no cost.")
    if changed := saved.changed_standards(data):
        fields = ", ".join(f"`{field}`" for field in changed)
        display.warn(f"The baseline was judged with another {fields}, which may move the rate.")


def _is_alike(request: dict[str, Any], old: JudgedRow) -> bool:
    """Where a calibration supplies the scale, or no request was saved, go by the result."""
    if is_whole(old) and "calibration" not in request | old.request:
        return _measure_in(request) == _measure_in(old.request)
    if (evaluation := old.result.evaluation) is None:
        return True
    if "calibration" not in request and isinstance(score := evaluation.verdict, int | float):
        low, high = request.get("scale") or DEFAULT_SCALE
        if not low <= score <= high:
            return False
    has_same_task = request.get("task", evaluation.task) == evaluation.task
    return has_same_task and ("pass_mark" in request) == (evaluation.passed is not UNSET)


def _measure_in(request: dict[str, Any]) -> Measure:
    return measure_of(request["task"], request.get("scale"), request.get("pass_mark"))


def check_max_error(data: DataFile, remote: Remote, display: Display) -> None:
    """Rows that ask for a guarantee which is not on offer would be paid for, and all abstain."""
    _warn_of_uncertified_criteria(data, remote, display)
    if not (data.filled["max_error"] or data.filled["max_false_pass"]):
        return
    requests = (row.request for row in data.rows() if not row.fault)
    asked = Counter(
        (each.get("calibration"), Bounds(*map(each.get, Bounds._fields))) for each in requests
    )
    offers = {name: _offer(remote, name) for name in {name for name, _ in asked} if name}
    hopeless = [
        (rows, cause)
        for (name, bounds), rows in asked.items()
        if any(bounds) and (offer := offers.get(name)) and (cause := offer.lacks(bounds))
    ]
    if not hopeless:
        return
    rows, (_, cause) = sum(rows for rows, _ in hopeless), hopeless[0]
    if rows == asked.total():
        raise CannotRunError(f"{cause} Every row would abstain, so nothing was judged.")
    display.warn(f"{cause} Rows that will abstain for such a cause: {rows:,}.")


def _warn_of_uncertified_criteria(data: DataFile, remote: Remote, display: Display) -> None:
    rows = (row for row in data.rows() if not row.fault)
    criteria = (each for row in rows for each in row.request.get("checklist") or ())
    asked = dict.fromkeys((each.get("calibration"), each.get("max_error")) for each in criteria)
    for name, max_error in asked:
        if (
            name
            and max_error
            and (offer := _offer(remote, name))
            and (cause := offer.lacks(Bounds(max_error)))
        ):
            display.warn(f"{cause} The criterion that names it will always abstain.")


class _ErrorOffer(NamedTuple):
    version: Calibration
    lapse: str | None  # why it carries no guarantee at all

    def lacks(self, bounds: Bounds) -> str | None:
        name = f"{self.version.name}@{self.version.version}"
        if self.lapse:
            return f"{name} carries no guarantee. {self.lapse}"
        usual = (seating for seating in self.version.benches if not seating.absent)
        if any(certified_step(seating.ladder, bounds) is not None for seating in usual):
            return None
        if bounds.max_false_pass:
            wanted = f"`max_false_pass` of {bounds.max_false_pass:g}"
            together = " together with that `max_error`" if bounds.max_error else ""
            return f"{name} certifies no {wanted}{together}. Its report has the `pass_offers`."
        lowest = self.version.report.lowest_error
        if lowest is None:
            return f"{name} certifies no `max_error`. Add random labels, and fit again."
        return f"{name} certifies no `max_error` of {bounds.max_error:g}. Its lowest is {lowest:g}."


def _offer(remote: Remote, reference: str) -> _ErrorOffer | None:
    """Return None where there is no such version: its rows then fail at no cost."""
    name, _, number = reference.partition("@")
    path = f"/v1/calibrations/{quote(name, safe='')}"
    try:
        state = remote.call("GET", path, CalibrationState)
        wanted = quote(number or str(state.version), safe="")
        version = remote.call("GET", f"{path}/versions/{wanted}", Calibration)
    except ServiceError as error:
        if error.code not in ("not_found", "invalid_request"):
            raise
        return None
    if version.evidence and version.evidence.against(version.digest):
        return _ErrorOffer(version, "It was withdrawn.")
    return _ErrorOffer(version, state.stale if version.version == state.version else None)
