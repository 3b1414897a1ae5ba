"""Keeps what a trained judge learnt from out of fits.

It is right and sure on those items, so they would certify what it cannot do on others. They may
not even train the weights, which would then trust it too far.
"""

from collections.abc import Sequence

from venire._engine.prepared_request import build_case
from venire._panel.item.item import item_of
from venire._panel.panel import Panel
from venire._schema.api.calibration import Scope
from venire._schema.api.labels import CalibrationWarning, LabelRow
from venire._schema.errors import ProblemError
from venire._workflows.batches.batch_job import request_in
from venire._workflows.calibrations.labels.entries import labelled_request
from venire._workflows.calibrations.records import JudgedLabel


async def is_learnt(row: LabelRow, panel: Panel) -> bool:
    if not panel.has_trained_judge:
        return False
    return panel.has_learnt((await build_case(request_in(row), panel)).item, _group(row))


def without_learnt(
    judged: Sequence[JudgedLabel], scope: Scope, panel: Panel
) -> tuple[list[JudgedLabel], list[CalibrationWarning]]:
    """Raise `ProblemError` where too few are left. A learnt item takes its whole group with it."""
    from venire._stats.fitting.fit import MIN_LABELS  # loads NumPy and SciPy

    if not panel.has_trained_judge:
        return list(judged), []
    rows = [labelled_request(each.label, scope)[1] for each in judged]
    learnt = [panel.has_learnt(item_of(row, panel.rubrics), _group(row)) for row in rows]
    groups = {_group(row) for row, was in zip(rows, learnt, strict=True) if was} - {None}
    kept = [
        each
        for each, row, was in zip(judged, rows, learnt, strict=True)
        if not was and _group(row) not in groups
    ]
    if len(kept) == len(judged):
        return kept, []
    told = (
        f"{len(judged) - len(kept)} of {len(judged)} labels are left out, since a trained judge "
        "learnt from their items or from groups of the same name."
    )
    if len(kept) < MIN_LABELS:
        advice = f"A fit needs {MIN_LABELS} others. Label new items, or train with `--reserve`."
        raise ProblemError("invalid_request", f"{told} {advice}", field="labels")
    return kept, [CalibrationWarning("incomplete_fit", told)]


def _group(row: LabelRow) -> str | None:
    return None if row.group is None else str(row.group)
