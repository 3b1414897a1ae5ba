"""Which kind of failure a vendor's error is, and whether another try could help."""

from collections.abc import Mapping

from venire._contract.ballots import FailureKind
from venire._errors import JudgeError, Retry
from venire._exchange import Tokens
from venire._vendors.complaint import Complaint
from venire._vendors.retry_hints import retry_after_seconds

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
# The first kind that matches wins, in both tables.
_CODES: dict[FailureKind, set[str]] = {
    "quota": {
        "insufficient_quota",
        "credit_balance_exhausted",
        "organization_spend_limit_exceeded",
        "project_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
        "billing_hard_limit_reached",
        "billing_error",
        "enforced_spend_limit_reached",
        "contract_spend_limit_reached",
        "budget_exceeded",
    },
    "too_long": {
        "context_length_exceeded",
        "exceed_context_size_error",
        "request_too_large",
        "string_above_max_length",
    },
    "refused": {
        "content_filter",
        "content_policy_violation",
        "ResponsibleAIPolicyViolation",
        "ContentFiltered",
        "invalid_prompt",
        "bio_policy",
        "cyber_policy",
        "misalignment_policy_violation",
        "image_content_policy_violation",
        # An image that a vendor cannot read is a fault of the item, and says nothing of the judge.
        "invalid_image",
        "invalid_image_format",
        "invalid_base64_image",
        "image_parse_error",
        "image_too_large",
        "image_too_small",
        "image_file_too_large",
    },
    "retired": {"model_not_found", "model_decommissioned", "invalid_model", "DeploymentNotFound"},
    "unauthorized": {"invalid_api_key", "authentication_error", "API_KEY_INVALID"},
    "unreadable": {"json_validate_failed"},
}
# For vendors that give these causes no code of their own.
_PHRASES: dict[FailureKind, str] = {
    "too_long": (
        "maximum (?:context|prompt) length|(?:prompt|input) is too long|too many input tokens"
        "|exceeds the (?:maximum number of tokens|available context|context window)"
    ),
    "quota": "credit balance|usage limits?|spend(?:ing)? limit|budget has been exceeded",
    "unauthorized": "api key not valid|api key expired|incorrect api key",
    "retired": (
        "model not exist|not a valid model|invalid model|has been decommissioned"
        "|model identifier is invalid|on-demand throughput is"
    ),
    "refused": (
        "flagged|moderation|guardrail|content (?:management|filtering) policy"
        "|(?:could not|unable to) process (?:input )?image|image (?:exceeds|is not valid)"
    ),
}
_STATUSES: dict[int, FailureKind] = {
    401: "unauthorized",
    402: "quota",
    403: "unauthorized",
    404: "retired",
    410: "retired",
    413: "too_long",
    429: "rate_limited",
}
_PASSING_STATUSES = frozenset({408, 409, 425, 429, 498, *range(500, 600)})


def stated_cause(status: int, complaint: Complaint) -> FailureKind | None:
    """Return the cause where the error itself is more exact than its status."""
    for kind, codes in _CODES.items():
        if not codes.isdisjoint(complaint.codes):
            return kind
    if any("PerDay" in quota or "Daily" in quota for quota in complaint.texts("quotaId")):
        return "quota"
    if status == 502 and "rate_limit_exceeded" in complaint.codes:
        return "rate_limited"  # inside a 200, from Responses
    if status == 429:
        # Gemini's ordinary rate limit speaks of quota and billing, so those words prove nothing.
        return "quota" if complaint.says("credits are depleted") else None
    if status in {400, 403, 422}:
        return next((kind for kind, phrase in _PHRASES.items() if complaint.says(phrase)), None)
    return None


def status_error(
    status: int, headers: Mapping[str, str], complaint: Complaint, *, tokens: Tokens | None
) -> JudgeError:
    kind = stated_cause(status, complaint)
    if kind is None and status == 402 and "retry-after" in headers:
        kind = "rate_limited"  # OpenRouter's credit is only held by other calls in flight
    kind = kind or _STATUSES.get(status, "unavailable")
    passing = kind in {"rate_limited", "unreadable"}
    meaning = _MEANINGS[kind]
    if kind == "unavailable":
        passing = status in _PASSING_STATUSES
        meaning = meaning if passing else "the vendor rejected the request"
    if kind in {"unavailable", "rate_limited"}:
        passing = {"true": True, "false": False}.get(headers.get("x-should-retry", ""), passing)
    evidence = ", ".join(filter(None, [f"HTTP {status}", complaint.code]))
    return JudgeError(
        kind,
        f"{meaning} ({evidence})",
        retry="later" if passing else "never",
        retry_after_seconds=retry_after_seconds(headers, complaint.texts("retryDelay")),
        tokens=tokens,
    )


def ending_error(kind: FailureKind, ending: str | None, *, tokens: Tokens | None) -> JudgeError:
    """For a 200 that ended without an answer. `ending` must be safe to repeat."""
    retry: Retry = "later" if kind in {"unavailable", "unreadable"} else "never"
    evidence = ", ".join(filter(None, ["HTTP 200", ending]))
    return JudgeError(kind, f"{_MEANINGS[kind]} ({evidence})", retry=retry, tokens=tokens)
