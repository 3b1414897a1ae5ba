import time
from email.utils import formatdate

import pytest

from tests.support.scripted_vendor import PASS, Reply

PER_DAY = [{"violations": [{"quotaId": "RequestsPerDayPerModel"}]}, {"retryDelay": "3s"}]


@pytest.mark.parametrize(
    ("status", "error", "kind", "retry"),
    [
        (401, {}, "unauthorized", "never"),
        (400, {"details": [{"reason": "API_KEY_INVALID"}]}, "unauthorized", "never"),
        (429, {"code": "rate_limit_exceeded"}, "rate_limited", "later"),
        (429, {"message": "You exceeded your quota; check billing."}, "rate_limited", "later"),
        (429, {"type": "insufficient_quota"}, "quota", "never"),
        (429, {"details": {"error_code": "enforced_spend_limit_reached"}}, "quota", "never"),
        (429, {"details": PER_DAY}, "quota", "never"),
        (400, {"message": "You have reached your specified API usage limits."}, "quota", "never"),
        (402, {}, "quota", "never"),
        (422, {"type": "budget_exceeded"}, "quota", "never"),
        (404, {}, "retired", "never"),
        (400, {"code": "model_decommissioned"}, "retired", "never"),
        (400, {"code": "context_length_exceeded"}, "too_long", "never"),
        (400, {"message": "prompt is too long: 9 tokens"}, "too_long", "never"),
        (413, {}, "too_long", "never"),
        (400, "The total length of all messages is too long.", "too_long", "never"),
        (400, "too many tokens: size limit exceeded by 19 tokens.", "too_long", "never"),
        (429, "Too many tokens, please wait before trying again.", "rate_limited", "later"),
        (400, "prompt token count of 9 exceeds the limit of 8", "too_long", "never"),
        (400, "Input tokens exceed the configured limit of 8 tokens.", "too_long", "never"),
        (400, "invalid params, context window exceeds limit (2013)", "too_long", "never"),
        (500, "the input length exceeds the context length", "too_long", "never"),
        (403, "Content violates usage guidelines.", "refused", "never"),
        (400, "Content Exists Risk", "refused", "never"),
        (451, {}, "refused", "never"),
        (429, "Your account is not active, please check your billing.", "quota", "never"),
        (429, "Rate limit exceeded: free-models-per-day.", "quota", "never"),
        (400, "This organization has been disabled.", "unauthorized", "never"),
        (400, {"innererror": {"code": "ResponsibleAIPolicyViolation"}}, "refused", "never"),
        (403, {"message": "Your input was flagged."}, "refused", "never"),
        (400, {"code": "json_validate_failed"}, "unreadable", "later"),
        (
            429,
            "Your team has either used all available credits or hit its limit.",
            "quota",
            "never",
        ),
        (403, {"message": "Key limit exceeded (total limit)."}, "quota", "never"),
        (
            429,
            "Request too large for m on tokens per min (TPM): Limit 30000, Requested 342389.",
            "too_long",
            "never",
        ),
        (400, {"type": "invalid_request_prompt_too_long"}, "too_long", "never"),
        (400, "Please reduce the length of the messages or completion.", "too_long", "never"),
        (
            400,
            "The input (9100 tokens) is longer than the model's context length (8192 tokens).",
            "too_long",
            "never",
        ),
        (400, "litellm.ContextWindowExceededError: no room", "too_long", "never"),
        (500, "This model's maximum context length is 131072 tokens.", "too_long", "never"),
        (
            400,
            "At least one of the image dimensions exceed max allowed size: 8000 pixels",
            "refused",
            "never",
        ),
        (
            400,
            "This request must include the anthropic-workspace-id header",
            "unauthorized",
            "never",
        ),
        (400, "Your request exceeded model token limit: 8192", "too_long", "never"),
        (400, "Prompt exceeds max length", "too_long", "never"),
        (400, "The number of tokens in the prompt cannot exceed 4081.", "too_long", "never"),
        (400, "max_tokens must be at least 1, got -300.", "too_long", "never"),
        (400, "No models loaded.", "retired", "never"),
        (500, "litellm.APIError: Your credit balance is too low", "quota", "never"),
        (501, {}, "unavailable", "never"),
        (400, "a plain string", "unavailable", "never"),
        (307, {}, "unavailable", "never"),
        (498, {}, "unavailable", "later"),
        (529, {"type": "overloaded_error"}, "unavailable", "later"),
    ],
)
async def test_causes_are_told_apart(judge, vendor, status, error, kind, retry):
    for body in ({"error": error}, [{"error": error}]):
        vendor.script = lambda call, body=body: Reply(status=status, body=body)
        failure = await judge().failure()
        assert (failure.kind, failure.retry) == (kind, retry)
        assert failure.rejected == ((kind, retry) == ("unavailable", "never"))
        assert f"HTTP {status}" in failure.detail


async def test_a_reply_that_stops_midway_at_the_limit_was_cut_off(judge, vendor):
    vendor.script = lambda call: Reply(f"{PASS} Now I add them up", usage=(100, 300))
    assert (await judge(max_output_tokens=300).failure()).kind == "truncated"


@pytest.mark.parametrize(
    ("headers", "error", "seconds"),
    [
        ({"retry-after": "2.5"}, {}, 2.5),
        ({"retry-after": "2", "retry-after-ms": "1500"}, {}, 1.5),
        ({"retry-after": "2", "retry-after-ms": "nan"}, {}, 2),
        ({"retry-after": "1e9"}, {}, 300),
        ({"retry-after": "Thu, 01 Jan 1970 00:00:00 GMT"}, {}, 0),
        ({}, {"details": [{"retryDelay": "34.07s"}]}, 34.07),
        ({"x-ratelimit-remaining-tokens": "0", "x-ratelimit-reset-tokens": "1m3s"}, {}, 63),
        ({"x-ratelimit-remaining-tokens": "9", "x-ratelimit-reset-tokens": "1m3s"}, {}, None),
        *(({"retry-after": nonsense}, {}, None) for nonsense in ("inf", "-1", "soon", "")),
    ],
)
async def test_retry_hints_are_finite_and_sane(judge, vendor, headers, error, seconds):
    vendor.script = lambda call: Reply(status=429, headers=headers, body={"error": error})
    assert (await judge().failure()).retry_after_seconds == seconds


async def test_a_hint_may_be_a_date(judge, vendor):
    headers = {"retry-after": formatdate(time.time() + 200, usegmt=True)}
    vendor.script = lambda call: Reply(status=503, headers=headers)
    assert 100 < (await judge().failure()).retry_after_seconds <= 200


@pytest.mark.parametrize(
    ("status", "headers", "retry"),
    [
        (500, {"x-should-retry": "false"}, "never"),
        (400, {"x-should-retry": "true"}, "later"),
        (402, {"retry-after": "1"}, "later"),
    ],
)
async def test_the_vendors_advice_outranks_the_status(judge, vendor, status, headers, retry):
    vendor.script = lambda call: Reply(status=status, headers=headers)
    assert (await judge().failure()).retry == retry


async def test_an_echo_reaches_neither_the_detail_nor_the_diagnosis(judge, vendor):
    asked, text = judge(), "secret_word: the prompt is too long, temperature is not supported"
    error = {"message": f"Bad {asked.key} {text}", "code": "secret_word", "reason": asked.key}
    vendor.script = lambda call: Reply(status=400, body={"error": error | {"type": "bad_input"}})
    failure = await asked.failure(text)
    assert str(failure) == "unavailable: the vendor rejected the request (HTTP 400, bad_input)"
    assert failure.retry == "never"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"error": {"message": "No sk-test-1234 here", "param": "seed"}}, "seed: No [key] here"),
        (
            {"error": "Incorrect API key provided: sk-te****1234."},
            "Incorrect API key provided: [key]",
        ),
        ({"error": "Upstream refused Bearer abcdefghijklmnop"}, "Upstream refused Bearer [key]"),
        (
            {"error": "Cannot reach https://me:hunter2@host/v1"},
            "Cannot reach https://[key]@host/v1",
        ),
        ("<h1>Blocked</h1>\n\x1b[2Jby policy", "<h1>Blocked</h1> [2Jby policy"),
        ({"why": "no"}, '{"why": "no"}'),
        ({"error": "no " * 9000}, "no " * 200),
    ],
    ids=range(7),
)
async def test_the_vendors_message_is_kept_for_the_doctor_less_its_secrets(
    judge, vendor, body, said
):
    vendor.script = lambda call: Reply(status=400, body=body)
    assert (await judge().failure()).said == said
