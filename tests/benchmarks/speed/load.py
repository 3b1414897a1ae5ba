"""A load generator on bare sockets: httpx would cost more CPU than the service under test."""

import asyncio
import json
import re
import time
from itertools import count
from urllib.parse import urlsplit

from tests.benchmarks.speed.item import CRITERIA, QUESTION, pair

_LENGTH = re.compile(rb"content-length: (\d+)")
_numbers = count()


def fresh_request(*, size=1, **fields):
    candidates = [{"output": output} for output in pair(next(_numbers), size=size)]
    request = {"task": "compare", "input": QUESTION, "criteria": CRITERIA, "candidates": candidates}
    body = json.dumps(request | fields).encode()
    head = b"POST /v1/evaluations HTTP/1.1\r\nhost: localhost\r\ncontent-length: %d\r\n\r\n"
    return head % len(body) + body


class Caller:
    """One connection, opened when it is first needed."""

    def __init__(self, url):
        self._port = urlsplit(url).port
        self._reader = self._writer = None

    async def ask(self, request):
        if self._writer is None:
            self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writer.write(request)
        head = await self._reader.readuntil(b"\r\n\r\n")
        return int(head[9:12]), await self._reader.readexactly(int(_LENGTH.search(head)[1]))

    async def expect_verdict(self, request):
        status, body = await self.ask(request)
        if status != 200 or b'"decided","verdict":"a"' not in body:
            raise RuntimeError(f"the wrong reply: {status} {body[:500]}")

    def hang_up(self):
        if self._writer:
            self._writer.close()
        self._writer = None


async def closed_loop(url, step, *, callers, seconds):
    """Have each caller take `step` after `step`. Return how many were taken."""
    end, taken = time.monotonic() + seconds, 0

    async def keep_going(index):
        nonlocal taken
        caller = Caller(url)
        await asyncio.sleep(0.2 * index / callers)
        while time.monotonic() < end:
            await step(caller)
            taken += 1
        caller.hang_up()

    await asyncio.gather(*map(keep_going, range(callers)))
    return taken


async def open_loop(url, *, per_second, seconds):
    """Send at a fixed rate. Return each latency, counted from when its request was due."""
    idle, latencies, tasks = [], [], []

    async def send(due):
        caller = idle.pop() if idle else Caller(url)
        await caller.expect_verdict(fresh_request())
        latencies.append(time.perf_counter() - due)
        idle.append(caller)

    start = time.perf_counter()
    for index in range(int(per_second * seconds)):
        due = start + index / per_second
        await asyncio.sleep(due - time.perf_counter())
        tasks.append(asyncio.create_task(send(min(due, time.perf_counter()))))
    await asyncio.gather(*tasks)
    for caller in idle:
        caller.hang_up()
    return latencies
