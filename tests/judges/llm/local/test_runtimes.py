import asyncio
from types import SimpleNamespace

from venire._judges.llm.local.child_args import EngineInfo
from venire._judges.llm.local.runtimes import OnnxRuntime


async def test_calls_go_on_together_while_one_context_holds_them_and_else_in_order():
    info = EngineInfo(llama_url="", context_tokens=100, runs_on="")
    runtime, inside = OnnxRuntime(SimpleNamespace(info=info)), []

    async def call(tokens):
        async with runtime.turn(tokens):
            inside.append(tokens)
            await asyncio.Event().wait()

    calls = {tokens: asyncio.create_task(call(tokens)) for tokens in (40, 50, 60, 70, 5)}

    async def end(*sizes):
        for tokens in sizes:
            calls[tokens].cancel()
        for _ in range(10):
            await asyncio.sleep(0)
        return inside

    assert await end() == [40, 50]
    assert await end(50) == [40, 50, 60]
    assert await end(70) == [40, 50, 60]
    assert await end(40) == [40, 50, 60, 5]
    await end(60, 5)
