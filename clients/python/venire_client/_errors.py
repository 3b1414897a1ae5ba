"""Every error that the client raises on purpose.

VenireError
├── AbstainedError            a verdict was read from an evaluation that has none
├── UnreachableError          no whole reply came
├── UnreadableReplyError      what came is not Venire's
├── UnfinishedError           a batch or a fit was waited for, and did not finish
└── ProblemError              the service said what went wrong
    ├── PanelError            too few judges answered
    ├── InvalidRequestError   400, 413, 415, 422
    ├── AccessError           401, 403
    ├── NotFoundError         404
    ├── RateLimitError        429
    └── UnavailableError      502, 503, 504

Each can be built from its message alone, so that it can be pickled on its way out of a worker.
"""

from venire_client._evidence import Abstention, Problem


class VenireError(Exception):
    pass


class AbstainedError(VenireError):
    """The panel could not tell. This is neither a pass nor a fail."""

    def __init__(self, message: str, *, abstention: Abstention | None = None) -> None:
        super().__init__(message)
        self.abstention = abstention


class UnreachableError(VenireError):
    """The request may have arrived all the same."""


class UnreadableReplyError(VenireError):
    pass


class UnfinishedError(VenireError):
    """The wait ran out, the batch was cancelled, or the fit failed."""


class ProblemError(VenireError):
    """Branch on `code`. `problem` has the field at fault, and any ballots."""

    problem: Problem
    retry_after_seconds: float | None = None
    request_id: str | None = None

    @property
    def code(self) -> str:
        return self.problem.code

    @property
    def retryable(self) -> bool:
        return self.problem.retryable


class PanelError(ProblemError):
    """The judges failed, which says nothing about the item."""


class InvalidRequestError(ProblemError):
    pass


class AccessError(ProblemError):
    pass


class NotFoundError(ProblemError):
    pass


class RateLimitError(ProblemError):
    pass


class UnavailableError(ProblemError):
    pass


_PANEL_CODES = ("no_quorum", "deadline_exceeded", "judges_misconfigured", "item_rejected")
_ERROR_OF_STATUS: dict[int, type[ProblemError]] = {
    **dict.fromkeys((400, 413, 415, 422, 431), InvalidRequestError),
    **dict.fromkeys((401, 403), AccessError),
    404: NotFoundError,
    429: RateLimitError,
    **dict.fromkeys((502, 503, 504), UnavailableError),
}


def error_of(problem: Problem) -> ProblemError:
    kind = _ERROR_OF_STATUS.get(problem.status, ProblemError)
    lines = [f"{problem.code}: {problem.detail}", *map(str, problem.ballots or ())]
    error = (PanelError if problem.code in _PANEL_CODES else kind)("\n".join(lines))
    error.problem = problem
    return error
