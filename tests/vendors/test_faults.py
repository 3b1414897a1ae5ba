import time
from email.utils import formatdate

import pytest

from tests.support.scripted_vendor import Reply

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
        (400, {"innererror": {"code": "ResponsibleAIPolicyViolation"}}, "refused", "never"),
        (403, {"message": "Your input was flagged."}, "refused", "never"),
        (400, {"code": "json_validate_failed"}, "unreadable", "later"),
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
        assert f"HTTP {status}" in failure.detail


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
