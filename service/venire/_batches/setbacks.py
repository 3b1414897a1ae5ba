"""Which failures of an evaluation may pass, and how much patience each deserves."""

from venire._contract.ballots import FailureBallot
from venire._errors import ProblemError
from venire._jobs import Setback

# An outage and a row that no judge can get through look alike. The likelier a failure is to be the
# row's own doing, the sooner it is given up.
_ATTEMPTS = {"rate_limited": 60, "unavailable": 12, "timeout": 4}
_ATTEMPTS_WITH_JUDGES_UP = 2


def setback_for(error: ProblemError) -> Setback | None:
    """None where trying again would change nothing."""
    problem = error.problem
    if not problem.retryable:
        return None
    if problem.code == "spend_cap_reached":
        return Setback(reason=problem.detail, attempts=None, is_outage=True)

    failures = [ballot for ballot in problem.ballots or () if isinstance(ballot, FailureBallot)]
    causes = ", ".join(sorted({f"{ballot.judge}: {ballot.error}" for ballot in failures}))
    kinds = {ballot.error for ballot in failures if ballot.error in _ATTEMPTS}
    attempts = max((_ATTEMPTS[kind] for kind in kinds), default=_ATTEMPTS_WITH_JUDGES_UP)
    was_tried = bool(problem.usage and problem.usage.calls)
    return Setback(
        reason=f"Too few judges answered ({causes})." if causes else problem.detail,
        attempts=attempts if was_tried else _ATTEMPTS["rate_limited"],
        is_outage=bool(kinds),
        retry_after_seconds=error.retry_after_seconds,
    )
