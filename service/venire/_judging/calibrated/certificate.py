"""Learn then Test: from a ladder of held-out results to the loosest certified threshold."""

from collections.abc import Sequence
from math import ceil, log, sqrt
from statistics import NormalDist

from venire._contract.calibration import GUARANTEE_CONFIDENCE, Rung

_Z = NormalDist().inv_cdf(GUARANTEE_CONFIDENCE)
_WORTH_DECIDING = 0.1  # no labels are recommended for the sake of a smaller share of the items
_HOPELESS_LABELS = 1_000_000


def certify(ladder: Sequence[Rung], max_error: float) -> Rung | None:
    """Walk from strict to loose, and stop at the first rung whose bound is too high.

    The walk starts where the fit's own predictions make a pass likeliest, since the strictest
    rungs hold so few labels that they fail by chance. The errors seen never choose the start.
    """
    margins = [(max_error - r.predicted_error) * sqrt(r.effective_labels) for r in ladder]
    passed = None
    for rung in ladder[margins.index(max(margins)) :] if ladder else ():
        if rung.bound > max_error:
            break
        passed = rung
    return passed


def more_labels(ladder: Sequence[Rung], max_error: float, *, labels: int) -> int | None:
    """Estimate how many to add to the `labels` behind the ladder; None if none would do."""
    spotless = log(1 - GUARANTEE_CONFIDENCE) / log(1 - max_error) if max_error > 1e-9 else None
    growths = []
    for rung in ladder:
        # The best-looking rung is partly lucky, which its predicted error is not.
        room = max_error - (rung.error + rung.predicted_error) / 2
        if spotless and room > 1e-9 and rung.decided >= _WORTH_DECIDING and rung.effective_labels:
            needed = _Z**2 * max_error * (1 - max_error) / room**2 + 1 / room
            growths.append(max(needed, spotless) / rung.effective_labels)
    if not growths or min(growths) * labels > _HOPELESS_LABELS:
        return None
    return 10 * ceil(labels * max(min(growths) - 1, 0.25) / 10)
