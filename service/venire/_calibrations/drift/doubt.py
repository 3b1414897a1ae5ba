"""A fit weighs old and new labels alike, so its guarantee holds only if it does as well on both."""

from collections.abc import Sequence
from typing import NamedTuple

from venire._calibrations.drift.challenge import loss_under
from venire._calibrations.drift.watches import Watches
from venire._calibrations.pool import Pool
from venire._calibrations.records import Judged
from venire._calibrations.shelf import Head, Shelf
from venire._contract.calibration import Calibration
from venire._drift.cusum import PANEL_LIMIT
from venire._drift.paired import evidence_of_rise
from venire._errors import ProblemError

_AFTER_WITHDRAWAL = 1.645**2 / 2  # one-sided, at 5%


class Doubt(NamedTuple):
    version: int
    since_fit: frozenset[str]  # the labels' ids
    since_rise: frozenset[str] | None  # None unless labels withdrew the guarantee
    is_withdrawn: bool


async def doubt_of(head: Head, shelf: Shelf, watches: Watches) -> Doubt | None:
    """Without a withdrawal there is doubt too: a fit may come before its labels are counted."""
    if head.active is None:
        return None
    notes = await shelf.notes(head.address)
    alarmed = head.fallen.get(max(notes))
    version = alarmed or head.active
    fitted_at, watch = notes[version].revision, await watches.read(head, version)
    since_rise = None
    if alarmed and watch.monitor.has_alarm("panel_error"):
        since_rise = await shelf.arrived(head.address, after=max(fitted_at, watch.rise_after))
    since_fit = await shelf.arrived(head.address, after=fitted_at)
    return Doubt(version, since_fit, since_rise, is_withdrawn=bool(alarmed))


def require_alike(version: Calibration, judged: Sequence[Judged], doubt: Doubt, pool: Pool) -> None:
    """The labels since the rise are tested apart, or a long calm before it would hide them."""
    if not doubt.since_fit and doubt.since_rise is None:
        return
    loss = loss_under(version, pool)
    sample = (each for each in judged if each.label.row.get("sampling", "random") == "random")
    losses = {each.label.row["id"]: lost for each in sample if (lost := loss(each)) is not None}
    if doubt.since_rise is not None and doubt.since_rise.isdisjoint(losses):
        raise _refusal(
            f"No random label since version {doubt.version} drifted is left to test the fit on. "
            "Add some from recent traffic, and fit again."
        )
    limit = _AFTER_WITHDRAWAL if doubt.is_withdrawn else PANEL_LIMIT
    for recent in (doubt.since_rise or frozenset(), doubt.since_fit):
        old = [lost for id, lost in losses.items() if id not in recent]
        new = [lost for id, lost in losses.items() if id in recent]
        if evidence_of_rise(old, new) >= limit:
            raise _refusal(
                f"The fit is wrong on {sum(new) / len(new):.0%} of the latest {len(new)} random "
                f"labels, against {sum(old) / len(old):.0%} of the {len(old)} before, so its "
                "guarantee would not hold. Delete the old labels, which no longer stand for the "
                "traffic, and fit again."
            )


def _refusal(detail: str) -> ProblemError:
    return ProblemError("invalid_request", detail, field="labels")
