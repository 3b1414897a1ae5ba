"""The least that a judge call can cost: httpx on aiohttp, one prompt out and one reply parsed."""

import asyncio
import sys
import time

import httpx
import uvloop
from httpx_aiohttp import AiohttpTransport

from tests.benchmarks.speed.item import CRITERIA, QUESTION, pair
from venire._judges.llm.prompts import prompt_for
from venire._panel.item.item import item_of
from venire._schema.api.request import Candidate, EvaluationRequest


async def main(url, calls_in_flight, seconds):
    candidates = [Candidate(output) for output in pair(0)]
    asked = EvaluationRequest(
        task="compare", input=QUESTION, criteria=CRITERIA, candidates=candidates
    )
    prompt = prompt_for(item_of(asked), "ab")
    turns = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
    transport = AiohttpTransport(limits=httpx.Limits(max_connections=None))

    async def call_until(end, index):
        await asyncio.sleep(0.2 * index / calls_in_flight)
        calls = 0
        while time.monotonic() < end:
            reply = await client.post(url, json={"model": "scripted", "messages": turns})
            calls += bool(reply.json()["choices"])
        return calls

    async with httpx.AsyncClient(transport=transport, trust_env=False) as client:
        for span in (1, seconds):  # the first opens the connections
            cpu, end = time.process_time(), time.monotonic() + span
            calls = await asyncio.gather(*(call_until(end, n) for n in range(calls_in_flight)))
    print((time.process_time() - cpu) / sum(calls))


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
