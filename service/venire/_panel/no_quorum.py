"""Tells the caller whose fault it was that too few judges answered."""

from venire._panel.result import NoQuorum
from venire._schema.api.ballots import Ballot, FailureBallot, FailureKind
from venire._schema.api.evaluation import Usage
from venire._schema.errors import ProblemError

NEEDS_OPERATOR: frozenset[FailureKind] = frozenset({"unauthorized", "quota", "retired"})
ITEMS_FAULT: frozenset[FailureKind] = frozenset({"refused", "too_long"})


def needs_operator(ballot: Ballot) -> bool:
    """Whether the judge will go on failing so until its config or its account is changed."""
    if not isinstance(ballot, FailureBallot):
        return False
    return ballot.error in NEEDS_OPERATOR or bool(ballot.rejected)


def problem_for(
    fault: NoQuorum, *, usage: Usage, past_deadline: bool, retry_after_seconds: float
) -> ProblemError:
    errors: dict[str, set[FailureKind]] = {}
    for ballot in fault.ballots:
        if isinstance(ballot, FailureBallot):
            errors.setdefault(ballot.judge, set()).add(ballot.error)
    broken = {ballot.judge for ballot in fault.ballots if needs_operator(ballot)}
    may_recover = sum(errors[judge].isdisjoint(ITEMS_FAULT) for judge in errors.keys() - broken)
    retry_may_help = fault.heard + may_recover >= fault.quorum or (past_deadline and may_recover)

    if broken and not retry_may_help:
        code, advice = "judges_misconfigured", "Run `venire doctor` to see what to fix."
    elif not may_recover:
        code, advice = "item_rejected", "These judges refuse this item, or it is too long."
    elif past_deadline:
        code, advice = "deadline_exceeded", "Raise `timeout_seconds`, or try again."
    else:
        code, advice = "no_quorum", "Try again."

    if fault.uncertified:
        advice = f"`max_error` or `max_false_pass` is not certified without them. {advice}"
    failures = "; ".join(f"{judge}: {', '.join(sorted(kinds))}" for judge, kinds in errors.items())
    return ProblemError(
        code,
        f"{fault.heard} of the {fault.quorum} judges needed answered ({failures}). {advice}",
        retry_after_seconds=retry_after_seconds,
        ballots=fault.ballots,
        usage=usage,
    )
