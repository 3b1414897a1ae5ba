import asyncio
import gzip
import json
import socket

import pytest

from tests.support.scripted_vendor import Reply, ScriptedVendor, wire_body
from venire._judges.llm.hosted import open_transport
from venire._schema.errors import ConfigError


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110 - the state belongs to another thread
            await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    "reply",
    [Reply(hang=True), Reply(body="{", headers={"Content-Length": "99"})],
    ids=["before the headers", "within the body"],
)
async def test_a_burst_of_cancellations_leaks_no_connection(judge, vendor, reply):
    vendor.script = lambda call: reply
    asked = judge()
    calls = [asyncio.create_task(asked.ask()) for _ in range(150)]
    await until(lambda: len(vendor.calls) == 150)
    assert vendor.open_connections == 150  # more than a default pool would allow
    for call in calls:
        call.cancel()
    await asyncio.wait(calls)
    assert all(call.cancelled() for call in calls)
    await until(lambda: vendor.open_connections == 0)

    vendor.script = lambda call: Reply("ok")
    assert [(await asked.ask()).text for _ in range(3)] == ["ok"] * 3
    assert vendor.open_connections == 1


async def test_a_dropped_connection_is_one_call_and_a_passing_fault(judge, vendor):
    asked = judge()
    await asked.ask()
    vendor.script = lambda call: Reply(drop=True)
    error = await asked.failure()
    assert (error.kind, error.retry, len(vendor.calls)) == ("unavailable", "later", 2)


async def test_a_refused_connection_is_a_passing_fault(judge):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        error = await judge(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}").failure()
    assert (error.kind, error.retry) == ("unavailable", "later")


async def test_a_peer_that_speaks_no_http_is_a_passing_fault(judge):
    async def babble(reader, writer):
        await reader.read(2**16)
        writer.write(b"-ERR what\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(babble, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        error = await judge(base_url=f"http://127.0.0.1:{port}").failure()
    assert (error.kind, error.retry, error.__cause__) == ("unavailable", "later", None)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
async def test_replies_have_a_size_limit_even_once_unpacked(judge, vendor, pack):
    def reply_of(size):
        return Reply(body=pack(json.dumps(wire_body("openai", "m", Reply("x" * size))).encode()))

    vendor.script = lambda call: reply_of(2**20)
    assert len((await judge().ask()).text) == 2**20
    vendor.script = lambda call: reply_of(3 * 2**20)
    assert "over 2 MiB" in (await judge().failure()).detail


@pytest.mark.parametrize(("no_proxy", "counts"), [("", (1, 0)), ("127.0.0.1", (0, 1))])
async def test_proxy_variables_are_honoured(judge, vendor, monkeypatch, no_proxy, counts):
    with ScriptedVendor() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", no_proxy)
        async with open_transport() as transport:
            await judge(transport=transport).ask()
    assert (len(proxy.calls), len(vendor.calls)) == counts


async def test_an_unusable_proxy_is_named_but_not_quoted(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks5://user:hunter2@proxy.invalid")
    with pytest.raises(ConfigError, match="HTTPS_PROXY") as caught:
        await open_transport().__aenter__()
    assert "hunter2" not in str(caught.value)
