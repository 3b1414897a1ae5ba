"""In this process, where waits of many seconds can be shortened."""

import asyncio
from datetime import UTC, datetime

import msgspec
import pytest

from tests.support.redis_servers import RedisServer
from tests.support.service import check, environment, judge_of, write_config
from tests.workflows.batches.driving import Batch
from tests.workflows.calibrations.labelling import config, item, labels, skilled
from venire._engine.guarded_judge import GuardedJudge
from venire._engine.limits.latency import LatencyThresholds
from venire._schema.api.calibration import Calibration
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError
from venire._service.settings import load_settings
from venire._service.wiring import open_parts
from venire._workflows.calibrations import CalibrationStore, DriftStore
from venire._workflows.calibrations import cache as serving
from venire._workflows.calibrations.keyspace import Address


async def test_a_withdrawal_outranks_the_cache_and_old_news_cannot_certify(
    tmp_path, fitted, vendor, monkeypatch
):
    async def evaluate(**fields):
        request = msgspec.convert(item("GOOD", calibration="c", **fields), EvaluationRequest)
        return await service.evaluator.evaluate(request, tenant)

    def alarm(watch):
        watch.monitor.alarm("panel_error", None, "The error has risen.", now=datetime.now(UTC))
        return watch

    def scripts_run():
        return redis.client().info("commandstats")["cmdstat_eval"]["calls"]

    monkeypatch.setattr(serving, "_POLL_SECONDS", 0.05)
    with RedisServer("--maxmemory-policy", "allkeys-lru") as redis:
        path = write_config(tmp_path, config(vendor))
        settings = load_settings(path, environment(tmp_path, REDIS_URL=redis.url))
        async with open_parts(settings) as service, asyncio.timeout(60):
            tenant, shelf = service.tenants.named("default"), CalibrationStore(service.store)
            version = msgspec.convert(fitted.export(), Calibration)
            state = await service.calibrations.import_version(tenant, "c", version)
            assert "labels_may_be_evicted" in [warning.code for warning in state.warnings]
            assert (await evaluate(max_error=0.15)).guarantee
            before = scripts_run()
            for _ in range(50):
                await evaluate(max_error=0.15)
            assert scripts_run() - before < 10

            head = await shelf.head(Address.of(tenant, "c"))
            watches = DriftStore(shelf, config=settings.config.drift, metrics=service.metrics)
            await watches.change(tenant, head, 1, alarm)
            abstention = None
            while not abstention:
                abstention = (await evaluate(max_error=0.15)).abstention
                await asyncio.sleep(0.02)
            assert "The error has risen." in abstention.detail

            redis.kill()
            assert (await evaluate(max_error=0.15)).abstention
            monkeypatch.setattr(serving, "_CERTIFIES_FOR_SECONDS", 0)
            with pytest.raises(ProblemError) as raised:
                await evaluate(max_error=0.15)
            assert raised.value.problem.code == "store_unavailable"
            assert (await evaluate()).confidence_source == "calibrated"


async def test_a_slow_judge_is_given_up_early_but_never_under_max_error(
    tmp_path, fitted, vendor, redis, monkeypatch
):
    async def script(call):
        if judge_of(call) == "gemini":
            await asyncio.sleep(0.5 if "certified" in call.user else 60)
        return skilled(call)

    async def outcomes(output, **fields):
        request = msgspec.convert(item(output, calibration="fitted", **fields), EvaluationRequest)
        evaluation = await service.evaluator.evaluate(request, service.tenants.named("default"))
        return sorted(ballot["outcome"] for ballot in msgspec.to_builtins(evaluation.ballots))

    vendor.script = script
    monkeypatch.setattr(GuardedJudge, "thresholds", lambda *_: LatencyThresholds(0.01, 0.01))
    monkeypatch.setattr(LatencyThresholds, "beside", lambda patience, _: patience)
    path = write_config(tmp_path, config(vendor))
    settings = load_settings(path, environment(tmp_path, REDIS_URL=redis.url))
    async with open_parts(settings) as service:
        assert await outcomes("GOOD, certified", max_error=0.15) == ["vote"] * 3
        assert await outcomes("GOOD, hurried", timeout_seconds=20) == ["failure", "vote", "vote"]


async def test_no_other_worker_resumes_a_commands_fit(tmp_path, new, fitted, vendor, redis):
    new.define().add(labels(30))
    path = write_config(tmp_path, config(vendor))
    settings = load_settings(path, environment(tmp_path, REDIS_URL=redis.url))
    async with open_parts(settings, fits_for="a command") as command:
        await command.calibrations.fit(command.tenants.named("default"), new.name)

    assert Batch(new.service, [check()]).done()
    state = new.state()
    assert (state["state"], state["fit"]["judged"]) == ("fitting", 0)
    assert new.fit()["state"] == "ready"
