"""Makes one answer of a judge's repeated answers. Their spread lowers its confidence."""

from collections.abc import Sequence

from msgspec import UNSET, structs

from venire._contract.ballots import AbstentionBallot, VoteBallot
from venire._judging.reading import Reading
from venire._judging.tally import DIGITS, Opinion, mean
from venire._judging.tasks import Task


def merged(readings: Sequence[Reading], task: Task) -> Reading:
    """Tally the samples as a panel of their own. They stay one judge, with one seat."""
    voted = [reading for reading in readings if reading.verdict is not None]
    if 2 * len(voted) <= len(readings):
        return next(reading for reading in readings if reading.verdict is None)
    tally = task.tally([Opinion(judge="", ballots=(_ballot(reading),)) for reading in readings])
    spokesman = next((r for r in voted if r.verdict == tally.leaning), voted[0])
    undecided = mean(1.0 if r.verdict is None else r.undecided for r in readings)
    spokesman = structs.replace(spokesman, undecided=round(undecided, DIGITS))
    if tally.leaning is None:  # they cancel, or are all guesses
        return structs.replace(spokesman, confidence=0.0)
    return structs.replace(spokesman, verdict=tally.leaning, confidence=tally.confidence)


def _ballot(reading: Reading) -> VoteBallot | AbstentionBallot:
    if reading.verdict is None:
        return AbstentionBallot(judge="", model="")
    return VoteBallot(
        judge="",
        model="",
        verdict=reading.verdict,
        confidence=reading.confidence,
        undecided=reading.undecided or UNSET,
    )
