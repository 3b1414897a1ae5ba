import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from tests.support.redis_servers import RedisServer
from tests.support.scripted_vendor import Reply
from tests.support.service import Service, check, judges, write_config
from venire import Candidate, ConfigError, EvaluationRequest, Judge, ProblemError, Venire

LIMITS = {"limits": {"max_body_bytes": 5000, "max_metadata_bytes": 100, "max_depth": 8}}
BAD_REQUESTS = [
    {"candidates": [{"output": "x"}]},
    check(critera="Polite."),
    check(min_confidence=7),
    check(min_confidence=float("nan")),
    check("x" * 6000),
    check(json.loads("[" * 20 + "]" * 20)),
    check(metadata={"note": "x" * 200}),
    check(panel="absent"),
    check(rubric="absent"),
    check(task="compare"),
    ["no object"],
]


async def refusal(venire, request):
    with pytest.raises(ProblemError) as raised:
        await venire.evaluate(request)
    return raised.value


async def test_it_judges_and_caches_with_no_redis_and_writes_nothing(tmp_path, vendor):
    async with Venire(judges(vendor)) as venire:
        first = await venire.evaluate(check("GOOD", metadata={"n": np.int64(3)}))
        again = await venire.evaluate(
            EvaluationRequest(task="check", candidates=[Candidate("GOOD")])
        )

    assert (first.status, first.verdict, first.metadata) == ("decided", "pass", {"n": 3})
    assert (again.verdict, again.cached, len(vendor.calls)) == ("pass", True, first.usage.calls)
    assert list(tmp_path.iterdir()) == []


async def test_it_refuses_exactly_what_http_refuses(tmp_path, vendor):
    config = judges(vendor, ["gpt"]) | LIMITS
    with Service(tmp_path, config, env={"PATH": ""}) as service:
        async with Venire(config) as venire:
            for request in BAD_REQUESTS:
                sent = service.client.post("/v1/evaluations", content=json.dumps(request)).json()
                error = await refusal(venire, request)
                found = (error.code, error.field, error.limit)
                assert found == (sent["code"], sent.get("field"), sent.get("limit"))
    assert vendor.calls == []


async def test_a_constructed_request_is_checked_too(vendor):
    request = EvaluationRequest(task="check", candidates=[Candidate("x")], min_confidence=7)
    async with Venire(judges(vendor)) as venire:
        error = await refusal(venire, request)
        assert (error.code, error.field) == ("invalid_request", "min_confidence")
        for output in (b"bytes", object()):
            assert (await refusal(venire, check(output))).code == "malformed_json"


async def test_failed_judges_are_an_error_with_their_ballots_that_can_be_pickled(vendor):
    vendor.script = lambda call: Reply(status=401)
    async with Venire(judges(vendor, ["gpt"])) as venire:
        error = pickle.loads(pickle.dumps(await refusal(venire, check())))
    assert (error.code, error.retryable, len(error.ballots)) == ("judges_misconfigured", False, 1)
    assert str(error) == error.detail


async def test_judges_come_from_venire_config_or_join_those_of_a_file(tmp_path, vendor):
    os.environ["VENIRE_CONFIG"] = path = str(write_config(tmp_path, judges(vendor, ["gpt"])))
    more = judges(vendor, ["claude"])
    for venire, seated in [
        (Venire(), ["gpt"]),
        (Venire(**more), ["claude"]),
        (Venire(path, **more), ["claude", "gpt"]),
    ]:
        async with venire:
            assert sorted((await venire.evaluate(check())).panel.seated) == seated


async def test_a_judge_may_be_a_function_an_object_or_a_table_that_holds_one(vendor):
    class Mine:
        async def ask(self, item):
            return approve(item)

    def approve(item):
        return {"verdict": "pass", "confidence": 90}

    acme = {"provider": "python", "model": approve, "family": "acme"}
    given = {"gpt": approve, "object": Mine(), "acme": acme}
    async with Venire(judges(vendor, ["gpt"]), judges=given) as venire:
        evaluation = await venire.evaluate(check(candidates=[{"output": "x", "author": "acme"}]))

    assert isinstance(Mine(), Judge)
    assert (sorted(evaluation.panel.seated), evaluation.panel.recused) == (
        ["gpt", "object"],
        ["acme"],
    )
    assert (evaluation.verdict, vendor.calls) == ("pass", [])


def test_a_mistake_in_the_config_names_its_key():
    with pytest.raises(ConfigError, match=r"judges\.gpt\.modle: .*Did you mean `model`"):
        Venire(judges={"gpt": {"provider": "openai", "modle": "x"}})


@pytest.mark.parametrize("given", [[len], [], len])
def test_judges_need_names(given):
    with pytest.raises(ConfigError, match=r"judges: .* not a dict"):
        Venire(judges=given)


async def test_a_traceback_and_a_frame_say_why_a_judge_failed():
    async with Venire(judges={"mine": lambda item: {"verdict": "pass"}}) as venire:
        with pytest.raises(ProblemError, match="mine: the reply has no `confidence`"):
            await venire.evaluate(check())
        frame = (await venire.evaluate_many([check()])).to_pandas()
    assert "mine: the reply has no `confidence`" in frame["detail"][0]


async def test_it_must_be_open(vendor):
    with pytest.raises(RuntimeError, match="async with"):
        await Venire(judges(vendor)).evaluate(check())


async def test_with_a_redis_url_ballots_outlast_it(vendor):
    with RedisServer() as redis:
        for is_cached in (False, True):
            async with Venire(judges(vendor), redis_url=redis.url) as venire:
                assert (await venire.evaluate(check("GOOD"))).cached == is_cached


def test_it_leaves_the_host_programs_output_logging_and_signals_alone(vendor):
    script = f"""
import asyncio, logging, signal, sys, structlog
from venire import Venire

def state():
    handlers = [signal.getsignal(number) for number in signal.Signals]
    return handlers, logging.root.handlers[:], structlog.is_configured()

async def main():
    before = state()
    async with Venire({judges(vendor)!r}) as venire:
        assert (await venire.evaluate({check()!r})).verdict == "pass"
        assert state() == before
    assert not {{"litestar", "uvicorn", "pandas", "polars"}} & set(sys.modules)

asyncio.run(main())
"""
    command = [sys.executable, "-W", "error", "-c", script]
    run = subprocess.run(command, env=os.environ, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
