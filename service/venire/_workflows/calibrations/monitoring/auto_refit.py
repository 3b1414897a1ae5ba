"""An automatic refit, which must prove itself on labels that neither version has seen."""

import hashlib
from collections.abc import Callable, Sequence

from venire._panel.case import open_case
from venire._panel.tasks import read_label
from venire._schema.api.calibration import Calibration
from venire._schema.errors import ProblemError
from venire._stats.drift.baseline import baseline_of
from venire._stats.drift.observation import Observation, observe
from venire._stats.drift.paired import objection_to
from venire._workflows.calibrations.labels.entries import certifying_label, labelled_request
from venire._workflows.calibrations.records import AutoRefit, JudgedLabel
from venire._workflows.calibrations.staleness import StalenessChecker


def set_aside(
    judged: Sequence[JudgedLabel], challenge: AutoRefit
) -> tuple[list[JudgedLabel], list[JudgedLabel]]:
    """Return the labels to fit to, and those to test on: half the groups that came since."""
    new = [each for each in judged if _is_test(each, challenge)]
    groups = sorted({_group(each) for each in new}, key=lambda g: hashlib.sha256(g).digest())
    held = set(groups[::2])
    rest = [each for each in judged if _group(each) not in held]
    return rest, [each for each in new if _group(each) in held]


def require_no_worse(
    challenger: Calibration,
    incumbent: Calibration,
    held_out: Sequence[JudgedLabel],
    pool: StalenessChecker,
) -> None:
    """Both versions are tested on the same ballots."""
    before, after = observer_for(incumbent, pool), observer_for(challenger, pool)
    losses = ((before(each).panel, after(each).panel) for each in held_out)
    pairs = [(old, new) for old, new in losses if old is not None and new is not None]
    if objection := objection_to(pairs, fitted=baseline_of(challenger).panel):
        raise ProblemError("invalid_request", objection, field="labels")


def observer_for(
    version: Calibration, pool: StalenessChecker
) -> Callable[[JudgedLabel], Observation]:
    panel = pool.panel(version.scope.panel)

    def observed(judged: JudgedLabel) -> Observation:
        request, row = labelled_request(judged.label, version.scope)
        case = open_case(request, panel, calibration=version, familiarity=judged.familiarity)
        label = read_label(certifying_label(row), request)
        return observe(case, judged.ballots, label, group=None)

    return observed


def _is_test(judged: JudgedLabel, challenge: AutoRefit) -> bool:
    label = judged.label
    return label.added_at > challenge.since and label.row.get("sampling", "random") == "random"


def _group(judged: JudgedLabel) -> bytes:
    row = judged.label.row
    return str(row.get("group", row["id"])).encode(errors="replace")
