"""Tells the caller whose fault it was that too few judges answered."""

from venire._contract.ballots import FailureBallot, FailureKind
from venire._contract.evaluation import Usage
from venire._errors import ProblemError
from venire._judging.ruling import NoQuorum

NEEDS_OPERATOR: frozenset[FailureKind] = frozenset({"unauthorized", "quota", "retired"})
ITEMS_FAULT: frozenset[FailureKind] = frozenset({"refused", "too_long"})


def problem_for(
    fault: NoQuorum, *, usage: Usage, past_deadline: bool, retry_after_seconds: float
) -> ProblemError:
    errors: dict[str, set[FailureKind]] = {}
    for ballot in fault.ballots:
        if isinstance(ballot, FailureBallot):
            errors.setdefault(ballot.judge, set()).add(ballot.error)
    may_recover = sum(kinds.isdisjoint(NEEDS_OPERATOR | ITEMS_FAULT) for kinds in errors.values())
    needs_operator = any(kinds & NEEDS_OPERATOR for kinds in errors.values())
    retry_may_help = fault.heard + may_recover >= fault.quorum or (past_deadline and may_recover)

    if needs_operator and not retry_may_help:
        code, advice = "judges_misconfigured", "`venire doctor` tells the operator what to mend."
    elif not may_recover:
        code, advice = "item_rejected", "These judges will not take this item as it stands."
    elif past_deadline:
        code, advice = "deadline_exceeded", "Raise `timeout_seconds`, or try again."
    else:
        code, advice = "no_quorum", "Try again."

    if fault.uncertified:
        advice = f"`max_error` is not certified without them. {advice}"
    failures = "; ".join(f"{judge}: {', '.join(sorted(kinds))}" for judge, kinds in errors.items())
    return ProblemError(
        code,
        f"{fault.heard} of the {fault.quorum} judges needed answered ({failures}). {advice}",
        retry_after_seconds=retry_after_seconds,
        ballots=fault.ballots,
        usage=usage,
    )
