from types import SimpleNamespace

from tests.support.service import check
from venire import Venire

FIRST = {"provider": "python", "model": "tests.judges.custom.own:first"}


async def test_every_evaluation_reaches_a_listener_cached_or_not():
    heard = []
    async with Venire(judges={"first": FIRST}, redis_url="") as venire:
        listener = SimpleNamespace(on_evaluation=lambda _, evaluation: heard.append(evaluation))
        venire._parts.evaluator.listeners.append(listener)
        replies = [await venire.evaluate(check("51")) for _ in range(2)]
    assert heard == replies
    assert [reply.cached for reply in replies] == [False, True]
