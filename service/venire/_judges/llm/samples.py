"""Makes one answer of a judge's repeated answers. Their spread lowers its confidence."""

from collections.abc import Sequence
from statistics import mode

from msgspec import UNSET, structs

from venire._judges.base import Reading
from venire._panel.claims.votes import side_of
from venire._panel.tally import DIGITS, GUESS, Opinion, mean
from venire._panel.tasks import Task
from venire._panel.tasks.check import Check
from venire._schema.api.ballots import AbstentionBallot, VoteBallot
from venire._schema.api.claims import ClaimVote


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


def merged_votes(votes: Sequence[ClaimVote]) -> ClaimVote:
    """The same for one claim."""
    if len(votes) == 1:
        return votes[0]
    readings = [
        Reading(verdict=side_of(v), confidence=v.confidence, source="stated", justification=None)
        for v in votes
    ]
    whole = merged(readings, Check())
    commonest = mode(vote.verdict for vote in votes if side_of(vote) == whole.verdict)
    spokesman = next(vote for vote in votes if vote.verdict == commonest)
    # A claim's vote cannot say how many could not tell, and that must not count for the other side.
    if whole.undecided and whole.confidence < GUESS:
        return ClaimVote(verdict=None, justification="Its samples do not agree.")
    return structs.replace(spokesman, confidence=whole.confidence)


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
