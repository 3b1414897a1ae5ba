"""A ballot in one sentence, for people."""

from venire._schema.api.ballots import Ballot, FailureBallot, VoteBallot


def describe_ballot(ballot: Ballot) -> str:
    judge = ballot.judge + (f" (order {ballot.order})" if ballot.order else "")
    if part := "[{},{}]".format(*ballot.pair) if ballot.pair else ballot.criterion:
        judge += f" on {part}"
    if isinstance(ballot, FailureBallot):
        return f"{judge} gave no answer ({ballot.error}): {ballot.detail}"
    said = "cannot tell"
    if isinstance(ballot, VoteBallot):
        verdict = ballot.verdict
        shown = verdict if isinstance(verdict, str) else str(verdict).removesuffix(".0")
        said = f"voted {shown} ({ballot.confidence:.0%})"
    return f"{judge} {said}" + (f": {ballot.justification}" if ballot.justification else "")
