"""Every error that Venire raises on purpose.

VenireError
├── ConfigError         the operator must mend something; start-up stops
├── ProblemError        the caller gets a problem document
├── JudgeError          one call to one judge gave no answer
└── StoreError          Redis did not do what was asked
"""

from http import HTTPStatus
from typing import Literal

from venire._contract.ballots import Ballot, FailureKind
from venire._contract.evaluation import Usage
from venire._contract.problem import Problem
from venire._exchange import Tokens

Retry = Literal["never", "later", "now"]

STATUS_OF_CODE = {
    "malformed_json": 400,
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    "calibration_mounted": 409,
    "already_answered": 409,
    "judges_changed": 409,
    "scope_fixed": 409,
    "unknown_format": 409,
    "body_too_large": 413,
    "unsupported_encoding": 415,
    "invalid_request": 422,
    "limit_exceeded": 422,
    "unknown_calibration": 422,
    "unknown_panel": 422,
    "unknown_rubric": 422,
    "item_rejected": 422,
    "idempotency_key_reused": 422,
    "rate_limited": 429,
    "spend_cap_reached": 429,
    "internal_error": 500,
    "judges_misconfigured": 502,
    "no_quorum": 503,
    "overloaded": 503,
    "shutting_down": 503,
    "store_unavailable": 503,
    "warming_up": 503,
    "deadline_exceeded": 504,
}
_RETRYABLE_STATUSES = frozenset({408, 429, 503, 504})


class VenireError(Exception):
    pass


class ConfigError(VenireError):
    """Names what is wrong, where, and how to mend it."""

    def __init__(self, key: str, fault: str, *, mend: str, source: str | None = None) -> None:
        place = ": ".join(part for part in (source, key) if part)
        super().__init__(f"{place}: {fault}. {mend}")
        self.key, self.fault, self.mend = key, fault, mend

    def within(self, table: str, *, source: str | None = None) -> "ConfigError":
        """Return the same error, placed in the table and the file that hold its key."""
        key = ".".join(part for part in (table, self.key) if part)
        return ConfigError(key, self.fault, mend=self.mend, source=source)


class ProblemError(VenireError):
    """`detail` reaches callers and logs, so it never quotes caller text or a key."""

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        limit: str | None = None,
        retry_after_seconds: float = 1,
        ballots: list[Ballot] | None = None,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(detail)
        status = STATUS_OF_CODE[code]
        self.retry_after_seconds = retry_after_seconds
        self.problem = Problem(
            type=f"urn:venire:problem:{code}",
            title=HTTPStatus(status).phrase,
            status=status,
            detail=detail,
            code=code,
            retryable=status in _RETRYABLE_STATUSES,
            field=field,
            limit=limit,
            ballots=ballots,
            usage=usage,
        )


class JudgeError(VenireError):
    """`detail` is in our own words: a vendor's message may echo a key or the caller's text.

    `retry` is `later` for a passing fault, and `now` where the model has just learned to leave
    out a parameter. `tokens` is what the vendor billed although it gave no answer.
    """

    def __init__(
        self,
        kind: FailureKind,
        detail: str,
        *,
        retry: Retry = "never",
        retry_after_seconds: float | None = None,
        tokens: Tokens | None = None,
    ) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind: FailureKind = kind
        self.detail = detail
        self.retry: Retry = retry
        self.retry_after_seconds = retry_after_seconds
        self.tokens = tokens


class StoreError(VenireError):
    pass
