"""The Python client behind a network that goes wrong, and before a newer service."""

import socket
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

import venire_client
from tests.clients.panel import RIGHT, WRONG, plain_client, row
from tests.clients.relay import CUT_REPLY, LOSE_REPLY, Relay, problem
from venire_client import (
    AbstainedError,
    AsyncClient,
    Client,
    NotFoundError,
    RateLimitError,
    Retries,
    UnavailableError,
    UnreachableError,
    UnreadableReplyError,
)

TOMORROW = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)


@pytest.fixture
def relay(service):
    with Relay(service) as relay:
        yield relay


@pytest.fixture
def client(relay):
    with plain_client(relay.url) as client:
        yield client


@pytest.fixture
def brief_backoff(monkeypatch):
    monkeypatch.setattr("venire_client._retries._FIRST_WAIT_SECONDS", 0.001)


async def test_a_retry_waits_as_long_as_it_was_told(relay, brief_backoff):
    relay.faults = [problem(429, "rate_limited", retry_after="1")]
    started = time.monotonic()

    async with AsyncClient(relay.url) as client:
        assert (await client.check(RIGHT)).passed

    assert time.monotonic() - started >= 1
    assert len(relay.requests) == 2


@pytest.mark.parametrize("retry_after", ["86400", TOMORROW], ids=["seconds", "date"])
def test_a_wait_beyond_the_cap_is_raised_and_not_shortened(client, relay, retry_after):
    relay.faults = [problem(429, "spend_cap_reached", retry_after=retry_after)]

    with pytest.raises(RateLimitError) as caught:
        client.check(RIGHT)

    assert caught.value.retry_after_seconds > 80_000
    assert len(relay.requests) == 1


@pytest.mark.parametrize("retry_after", ["0", "soon", "-5", "nan"])
def test_attempts_run_out(client, relay, retry_after, brief_backoff):
    relay.faults = [problem(503, "overloaded", retry_after=retry_after)] * 5

    with pytest.raises(UnavailableError):
        client.check(RIGHT)

    assert len(relay.requests) == 4


@pytest.mark.parametrize(
    ("status", "code", "name"),
    [
        (401, "unauthorized", "AccessError"),
        (404, "not_found", "NotFoundError"),
        (409, "a_new_code", "ProblemError"),
        (422, "unknown_panel", "InvalidRequestError"),
        (500, "internal_error", "ProblemError"),
        (502, "judges_misconfigured", "PanelError"),
    ],
)
def test_a_lasting_problem_is_a_typed_error_and_is_not_retried(client, relay, status, code, name):
    relay.faults = [problem(status, code)]

    with pytest.raises(venire_client.ProblemError) as caught:
        client.check(RIGHT)

    assert (type(caught.value), caught.value.code) == (getattr(venire_client, name), code)
    assert (len(relay.requests), caught.value.request_id) == (1, "r-1")


def test_a_lost_reply_does_not_double_a_batch(client, relay, brief_backoff):
    before = {batch.id for batch in client.list_batches(limit=100).batches}
    relay.faults = [LOSE_REPLY, (502, {}, b"<html>Bad Gateway</html>")]

    batch = client.create_batch(row(output) for output in (RIGHT, WRONG))

    assert batch.counts.total == 2
    assert {batch.id for batch in client.list_batches(limit=100).batches} - before == {batch.id}
    assert client.create_batch([row(RIGHT), row(WRONG)]).id != batch.id


def test_results_that_break_off_are_read_again(client, relay, brief_backoff):
    batch = client.run_batch([row(RIGHT), row(WRONG)]).batch
    relay.faults = [CUT_REPLY]

    assert [result.line for result in client.get_batch_results(batch.id)] == [1, 2]


def test_what_is_unsafe_to_repeat_goes_again_only_if_it_was_turned_away(client, relay):
    relay.faults = [problem(503, "overloaded", retry_after="0"), LOSE_REPLY]
    with pytest.raises(UnreachableError):
        client.import_version("unsafe", b"{}")
    relay.faults = [problem(503, "no_replica", retry_after="0")]
    with pytest.raises(UnavailableError):
        client.fit_calibration("unsafe")

    assert len(relay.requests) == 3


def test_a_service_that_is_not_there_is_named(service):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unheard.getsockname()[1]}"
        with (
            Client(f"http://{place}", retries=Retries(attempts=1)) as client,
            pytest.raises(UnreachableError, match=place),
        ):
            client.check(RIGHT)


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", b"{}", b""])
def test_another_servers_reply_is_no_verdict(client, relay, body):
    relay.faults = [(200, {}, body)]

    with pytest.raises(UnreadableReplyError):
        client.check(RIGHT)


def test_a_redirect_does_not_take_the_key_along(relay, monkeypatch):
    monkeypatch.setenv("VENIRE_API_KEY", "secret\n")
    relay.faults = [(307, {"Location": f"{relay.url}/elsewhere"}, b"")]

    with Client(relay.url) as client, pytest.raises(venire_client.ProblemError, match="HTTP 307"):
        client.check(RIGHT)

    assert [request.headers["Authorization"] for request in relay.requests] == ["Bearer secret"]


def test_a_url_may_have_a_prefix_and_an_id_stays_in_its_segment(relay):
    with Client(f"{relay.url}/venire/") as client, pytest.raises(NotFoundError):
        client.get_batch("a?b#c")

    assert relay.requests[0].path == "/venire/v1/batches/a%3Fb%23c"


def test_a_broken_key_or_url_is_refused_without_being_quoted(service):
    with pytest.raises(ValueError, match="API key") as caught:
        Client(api_key="sec\nret")
    with pytest.raises(ValueError, match="must look like"):
        Client("localhost:1")

    assert "sec" not in str(caught.value)


def test_new_fields_and_enum_values_are_tolerated(client, relay):
    ballot = {"outcome": "recusal", "judge": "j", "model": "m", "mood": "grave"}
    new = {"ballots": [ballot], "warnings": [{"code": "new", "detail": "."}], "novelty": [1]}
    relay.faults = [lambda reply: reply | new | {"confidence_source": "oracle"}]

    evaluation = client.check(RIGHT)

    assert evaluation.passed
    assert "j: recusal." in evaluation.explain()


def test_an_unknown_status_is_no_verdict(client, relay):
    relay.faults = [lambda reply: reply | {"status": "provisional"}]

    with pytest.raises(AbstainedError, match="does not know"):
        _ = client.check(RIGHT).passed
