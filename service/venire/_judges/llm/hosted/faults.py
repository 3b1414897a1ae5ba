"""Which kind of failure a vendor's error is, and whether another try could help."""

from collections.abc import Mapping

from venire._judges.llm.hosted.error_body import VendorErrorBody
from venire._judges.llm.hosted.retry_hints import retry_after_seconds
from venire._judges.llm.hosted.wordings import wordings
from venire._schema.api.ballots import FailureKind
from venire._schema.completion import Tokens
from venire._schema.errors import JudgeError, Retry

_MEANINGS: dict[FailureKind, str] = {
    "rate_limited": "the vendor's rate limit was reached",
    "unavailable": "the vendor gave no answer",
    "unauthorized": "the vendor did not accept the key",
    "quota": "the account's credit or quota is spent",
    "retired": "the model is retired, or its name or base_url is wrong",
    "refused": "the vendor declined the item",
    "truncated": "the reply was cut off; raise the judge's max_output_tokens",
    "too_long": "the item does not fit the model's context",
    "unreadable": "the model's output was malformed",
}
_ANY_REJECTION_ADVICE = (
    "Add what it asks for with `extra_body` or `headers`. If it does not say, try "
    '`json_mode = "none"`, `system_role = false` or a lower `max_output_tokens`.'
)
_STATUSES: dict[int, FailureKind] = {
    401: "unauthorized",
    402: "quota",
    403: "unauthorized",
    404: "retired",
    410: "retired",
    413: "too_long",
    429: "rate_limited",
    451: "refused",
}
# 501 and 505 say that the server cannot do this at all.
_PASSING_STATUSES = frozenset({408, 409, 425, 429, 498, *range(500, 600)}) - {501, 505}


def stated_cause(status: int, error_body: VendorErrorBody) -> FailureKind | None:
    """Return the cause where the error itself is more exact than its status."""
    known = wordings()
    for kind, codes in known.codes.items():
        if not codes.isdisjoint(error_body.codes):
            return kind
    if any("PerDay" in quota or "Daily" in quota for quota in error_body.texts("quotaId")):
        return "quota"
    if status == 502 and "rate_limit_exceeded" in error_body.codes:
        return "rate_limited"  # inside a 200, from Responses
    if status in {400, 403, 422}:
        phrases = known.phrases
    elif status == 429:
        phrases = known.phrases_at_429
    else:
        phrases = known.phrases_at_5xx if status >= 500 else {}
    return next((kind for kind in phrases if error_body.says(*phrases[kind])), None)


def status_error(
    status: int, headers: Mapping[str, str], error_body: VendorErrorBody, *, tokens: Tokens | None
) -> JudgeError:
    kind = stated_cause(status, error_body)
    if kind is None and status == 402 and "retry-after" in headers:
        kind = "rate_limited"  # OpenRouter's credit is only held by other calls in flight
    kind = kind or _STATUSES.get(status, "unavailable")
    passing = kind in {"rate_limited", "unreadable"}
    passing = passing or (kind == "unavailable" and status in _PASSING_STATUSES)
    if kind in {"unavailable", "rate_limited"}:
        passing = {"true": True, "false": False}.get(headers.get("x-should-retry", ""), passing)
    rejected = kind == "unavailable" and not passing and status not in _PASSING_STATUSES
    meaning = "the vendor rejected the request" if rejected else _MEANINGS[kind]
    known = {} if passing else wordings().advice.get(kind, {})
    advice = (advice for phrase, advice in known.items() if error_body.says(phrase))
    evidence = ", ".join(filter(None, [f"HTTP {status}", error_body.code]))
    return JudgeError(
        kind,
        f"{meaning} ({evidence})",
        retry="later" if passing else "never",
        retry_after_seconds=retry_after_seconds(headers, error_body.texts("retryDelay")),
        tokens=tokens,
        rejected=rejected,
        advice=next(advice, _ANY_REJECTION_ADVICE if rejected else ""),
    )


def ending_error(kind: FailureKind, ending: str | None, *, tokens: Tokens | None) -> JudgeError:
    """For a 200 that ended without an answer. `ending` must be safe to repeat."""
    retry: Retry = "later" if kind in {"unavailable", "unreadable"} else "never"
    evidence = ", ".join(filter(None, ["HTTP 200", ending]))
    return JudgeError(kind, f"{_MEANINGS[kind]} ({evidence})", retry=retry, tokens=tokens)
