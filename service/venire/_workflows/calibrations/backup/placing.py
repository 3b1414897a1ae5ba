"""Where a backup's labels, and the marks between them, fall among the labels that are stored.

The order of arrival is evidence. Old labels that seemed new would hide a rise in errors.
"""

from collections.abc import Callable, Mapping

from msgspec import structs

from venire._workflows.calibrations.backup.lines import CalibrationLine
from venire._workflows.calibrations.evidence import PlacedWithdrawal
from venire._workflows.calibrations.store import Head

Placing = Callable[[int], int]  # from a number in the backup to one here


def placing_for(backup: CalibrationLine, head: Head, arrivals: Mapping[str, int]) -> Placing | None:
    """Return None where the backup has all that is here, so that its numbers can stand.

    Otherwise its own labels count as older than those here. Those behind a withdrawal that no fit
    has answered count as the newest, so that the next fit is tested on them.
    """
    own = [number for id, number in arrivals.items() if backup.arrivals.get(id) != number]
    if not own:
        return None
    fork = max(min(own) - 1, 0)
    settled = {each.withdrawal.id for each in head.withdrawals}
    rises = [
        each.rise_after
        for each in backup.withdrawals
        if not each.withdrawal.answered_by and each.withdrawal.id not in settled
    ]
    rise = max(fork, min(rises, default=backup.revision))
    return lambda number: min(number, fork) if number <= rise else head.revision + 1


def placed(withdrawal: PlacedWithdrawal, place: Placing) -> PlacedWithdrawal:
    return structs.replace(
        withdrawal, fitted_at=place(withdrawal.fitted_at), rise_after=place(withdrawal.rise_after)
    )
