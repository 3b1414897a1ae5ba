"""The same work by evaluatorq's `llm_jury_pairwise`, with its logging and its cap off."""

import asyncio
import os
import sys
import time
from itertools import count

from tests.benchmarks.speed.item import CRITERIA, QUESTION, pair


async def main(url, callers, seconds):
    os.environ["ORQ_BASE_URL"] = url  # or it would ask its makers' servers for a catalogue
    from evaluatorq import llm_jury_pairwise
    from evaluatorq.common.llm_limit import llm_concurrency_limit
    from loguru import logger
    from openai import AsyncOpenAI

    logger.remove()
    client = AsyncOpenAI(base_url=f"{url}/v1", api_key="scripted", max_retries=0)
    jury = llm_jury_pairwise(judges=["one", "two", "three"], criteria=CRITERIA, client=client)
    numbers = count()

    async def judge_until(end, index):
        await asyncio.sleep(0.2 * index / callers)
        verdicts = 0
        while time.monotonic() < end:
            first, second = pair(next(numbers))
            result = await jury.compare(question=QUESTION, response_a=first, response_b=second)
            if result.winner != "A":
                raise RuntimeError(f"the wrong result: {result}")
            verdicts += 1
        return verdicts

    with llm_concurrency_limit(-1):
        for span in (1, seconds):  # the first opens the connections
            cpu, end = time.process_time(), time.monotonic() + span
            verdicts = await asyncio.gather(*(judge_until(end, n) for n in range(callers)))
    print((time.process_time() - cpu) / sum(verdicts))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
