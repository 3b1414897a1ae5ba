"""Which failures of an evaluation may be temporary, and how many attempts each gets."""

from venire._schema.api.ballots import FailureBallot, FailureKind
from venire._schema.api.problem import Problem
from venire._schema.errors import ProblemError
from venire._workflows.jobs import RetryableFailure

# An outage and a row that no judge can get through look alike. The likelier a failure is to be the
# row's own doing, the sooner it is given up. Under a tight rate limit, most attempts at a
# sound row fail.
_ATTEMPTS_IN_OUTAGE = {"rate_limited": 500, "unavailable": 12, "timeout": 4}
_ATTEMPTS_WITH_JUDGES_UP = 2


def retryable_failure(error: ProblemError) -> RetryableFailure | None:
    """None where trying again would change nothing."""
    problem = error.problem
    if not problem.retryable:
        return None
    if problem.code in ("spend_cap_reached", "store_unavailable"):
        return RetryableFailure(reason=problem.detail, attempts=None, is_outage=True)

    failures = [ballot for ballot in problem.ballots or () if isinstance(ballot, FailureBallot)]
    causes = ", ".join(sorted({f"{ballot.judge}: {ballot.error}" for ballot in failures}))
    kinds = {ballot.error for ballot in failures if not ballot.rejected}
    return RetryableFailure(
        reason=f"Too few judges answered ({causes})." if causes else problem.detail,
        attempts=_attempts(problem, kinds),
        is_outage=not kinds.isdisjoint(_ATTEMPTS_IN_OUTAGE),
        retry_after_seconds=error.retry_after_seconds,
    )


def _attempts(problem: Problem, kinds: set[FailureKind]) -> int | None:
    # A cool-down, a limit of our own or an open breaker turned the row away untried.
    was_tried = bool(problem.usage and problem.usage.calls)
    if not was_tried and (problem.code == "no_quorum" or "rate_limited" in kinds):
        return None
    allowed = (attempts for kind, attempts in _ATTEMPTS_IN_OUTAGE.items() if kind in kinds)
    return max(allowed, default=_ATTEMPTS_WITH_JUDGES_UP)
