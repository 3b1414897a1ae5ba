"""The body of every error: RFC 9457 problem details."""

from http import HTTPStatus
from typing import Annotated, Any

from msgspec import Meta, Struct

from venire._schema.api.ballots import Ballot
from venire._schema.api.evaluation import Usage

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
    "history_disabled": 409,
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
    "headers_too_large": 431,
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


class RowCause(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A mistake that one or more rows of an upload have."""

    line: Annotated[int, Meta(description="The first line that has it, from 1.")]
    rows: int
    code: str
    detail: str
    field: str | None = None


class Problem(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something went wrong. This is never an opinion about the item."""

    type: str
    title: str
    status: int
    detail: str
    code: Annotated[str, Meta(description="Stable: branch on this, not on `detail`.")]
    retryable: Annotated[bool, Meta(description="Whether the same request may succeed later.")]
    field: Annotated[str | None, Meta(description="The request field at fault.")] = None
    limit: Annotated[str | None, Meta(description="The name of the limit that was hit.")] = None
    ballots: Annotated[list[Ballot] | None, Meta(description="Where judges were asked.")] = None
    usage: Usage | None = None
    causes: Annotated[
        list[RowCause] | None, Meta(description="Where a batch is refused for its rows: up to 50.")
    ] = None
    columns: Annotated[
        list[str] | None,
        Meta(description="Where a file is refused: its first 100, to choose from."),
    ] = None
    evaluation_id: Annotated[
        str | None, Meta(description="Under which history has this failure, where it is kept.")
    ] = None


def is_retryable(code: str) -> bool:
    return STATUS_OF_CODE[code] in _RETRYABLE_STATUSES


def problem_of(code: str, detail: str, **particulars: Any) -> Problem:
    status = STATUS_OF_CODE[code]
    return Problem(
        type=f"urn:venire:problem:{code}",
        title=HTTPStatus(status).phrase,
        status=status,
        detail=detail,
        code=code,
        retryable=is_retryable(code),
        **particulars,
    )
