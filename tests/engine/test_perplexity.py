import asyncio
import os

import msgspec

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import check, environment, fair
from venire import Venire
from venire._schema.api.request import EvaluationRequest


async def test_a_hung_perplexity_server_is_spared_and_its_judge_still_votes(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", environment(tmp_path))
    monkeypatch.setattr("venire._engine.perplexity._HUNG_SECONDS", 0.2)

    def script(call):
        return Reply(hang=True) if call.wire == "completions" else fair(call)

    with ScriptedVendor(script) as vendor:
        judge = {"provider": "vllm", "model": "m", "base_url": vendor.base_url()}
        async with Venire(judges={"m": judge}) as venire:
            evaluator, tenant = venire._parts.evaluator, venire._parts.tenants.named("default")

            def ask():
                request = msgspec.convert(check(timeout_seconds=2), EvaluationRequest)
                return evaluator.ask_pool(request, tenant, familiarity=True)

            await asyncio.gather(*(ask() for _ in range(5)))
            poll = await ask()

        assert sum(call.wire == "completions" for call in vendor.calls) == 5
        assert poll.measured.faults["m"].detail.startswith("not called")
        assert [ballot.verdict for ballot in poll.ballots] == ["pass"]
