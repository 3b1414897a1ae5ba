"""One function for each figure. Its docstring is the heading that is printed."""

import asyncio
import random
import time
from collections import Counter
from statistics import median, quantiles

import psutil

from tests.benchmarks.speed.load import Caller, closed_loop, fresh_request, open_loop
from tests.benchmarks.speed.rig import listening
from tests.benchmarks.speed.vendor import DELAY_SECONDS

CALLS_PER_VERDICT = 6
CALLERS = 100  # so 600 calls in flight


async def cpu(rig):
    """CPU for each judge call, with 600 in flight; verdicts for each second of one core"""
    ours, bare, peer = [], [], []
    calls_url = f"{rig.vendor_url}/steady/v1/chat/completions"
    with rig.service() as service:
        for _ in range(rig.options.rounds):
            ours.append((await cost(rig, service.process, service.url, judge_fresh))[0])
            bare.append(rig.measure("bare_loop", calls_url, CALLERS * CALLS_PER_VERDICT))
            if python := rig.options.peer_python:
                peer.append(rig.measure("peer", f"{rig.vendor_url}/peer", CALLERS, python=python))
        memory = _megabytes(service.process)
    per_call = [seconds / CALLS_PER_VERDICT for seconds in ours]
    print(f"  service {median(per_call) * 1e3:.2f} ms, bare loop {median(bare) * 1e3:.2f} ms")
    print(f"  ratio {ratio(per_call, bare)} (target: 2 at most, then 1.3), in {memory:.0f} MB")
    if peer:
        print(f"  service {1 / median(ours):.0f} verdicts, evaluatorq {1 / median(peer):.0f}")
        print(f"  ratio {ratio(peer, ours)} (target: 4 or more)")


async def hits(rig):
    """Cache hits per second, over 100 items"""
    requests = [fresh_request() for _ in range(100)]
    ours, bare = [], []

    def step(caller):
        return caller.expect_verdict(random.choice(requests))

    with rig.service() as service, listening("bare_handler", rig.redis.url) as (handler, bare_url):
        replies = await asyncio.gather(*(_ask_once(service.url, each) for each in requests))
        rig.redis.client().set("reply", replies[0][1])
        for _ in range(rig.options.rounds):
            ours.append(await cost(rig, service.process, service.url, step, callers=32))
            bare.append(await cost(rig, handler, bare_url, step, callers=32))
    (our_cpu, our_rates), (bare_cpu, bare_rates) = zip(*ours, strict=True), zip(*bare, strict=True)
    print(f"  service {median(our_rates):.0f}, bare handler {median(bare_rates):.0f}")
    print(f"  ratio {ratio(our_rates, bare_rates)} (target: 1 or more)")
    print(f"  ratio for each second of CPU {ratio(bare_cpu, our_cpu)}")


async def latency(rig):
    """Latency added to the slowest judge, at a fixed arrival rate of half the most it can take"""
    with rig.service() as service:
        _, most = await cost(rig, service.process, service.url, judge_fresh, callers=4 * CALLERS)
    with rig.service() as service:
        await open_loop(service.url, per_second=most / 2, seconds=2)
        seconds = rig.options.seconds * rig.options.rounds
        taken = await open_loop(service.url, per_second=most / 2, seconds=seconds)
    added = quantiles([(each - DELAY_SECONDS) * 1e3 for each in taken], n=100)
    print(f"  at {most / 2:.0f} of {most:.0f} verdicts a second, {len(taken)} requests")
    print(f"  p50 {added[49]:.1f} ms (target: under 10), p99 {added[98]:.1f} ms (under 30)")


async def size(rig):
    """CPU, and memory over idle with 20 in flight, as items grow tenfold (target: 10× at most)"""
    last = None
    for times in (1, 10, 100, 1000):

        def step(caller, times=times):
            return caller.expect_verdict(fresh_request(size=times, cache="off"))

        with rig.service() as service:
            idle = _megabytes(service.process)
            watching = asyncio.create_task(_watch_memory(service.process, samples := [], 0.02))
            seconds, _ = await cost(rig, service.process, service.url, step, callers=20)
            watching.cancel()
        grown = max(samples) - idle
        growth = f", {seconds / last[0]:.1f}× and {grown / last[1]:.1f}× the last" if last else ""
        print(f"  {times:>4}× the usual item: {seconds * 1e3:.1f} ms, {grown:.0f} MB{growth}")
        last = seconds, grown


async def soak(rig):
    """Memory under load, while 10% of calls fail, 10% of callers hang up and Redis freezes"""
    outcomes, samples = Counter(), []

    async def step(caller):
        request = fresh_request(timeout_seconds=5)
        try:
            async with asyncio.timeout(0.1 if random.random() < 0.1 else None):
                outcomes[(await caller.ask(request))[0]] += 1
        except TimeoutError:
            outcomes["hung up"] += 1
            caller.hang_up()

    with rig.service("faulty", pool=5) as service:
        watching = asyncio.create_task(_watch_memory(service.process, samples, 1))
        freezing = asyncio.create_task(_freeze_now_and_then(rig.redis))
        await closed_loop(service.url, step, callers=60, seconds=60 * rig.options.soak_minutes)
        watching.cancel()
        freezing.cancel()
        outages = len(service.logs("redis_down"))
    tenth = max(1, len(samples) // 10)
    course = [f"{median(samples[n * tenth : (n + 1) * tenth]):.0f}" for n in range(10)]
    print(f"  replies {dict(outcomes)}; {outages} Redis outages logged")
    print(f"  MB in each tenth: {' '.join(course)}; peak {max(samples):.0f} (target: under 200)")


async def cost(rig, process, url, step, *, callers=CALLERS):
    """Return the process's CPU seconds for each step, and steps per second, once it is warm."""
    watched = psutil.Process(process.pid)
    for seconds in (1, rig.options.seconds):
        cpu_before, started = sum(watched.cpu_times()[:2]), time.monotonic()
        steps = await closed_loop(url, step, callers=callers, seconds=seconds)
    spent = sum(watched.cpu_times()[:2]) - cpu_before
    return spent / steps, steps / (time.monotonic() - started)


def judge_fresh(caller):
    return caller.expect_verdict(fresh_request())


async def _ask_once(url, request):
    caller = Caller(url)
    try:
        return await caller.ask(request)
    finally:
        caller.hang_up()


async def _watch_memory(process, samples, seconds_apart):
    while True:
        samples.append(_megabytes(process))
        await asyncio.sleep(seconds_apart)


async def _freeze_now_and_then(redis):
    while True:
        await asyncio.sleep(65)
        redis.freeze()
        try:
            await asyncio.sleep(5)
        finally:
            redis.thaw()


def _megabytes(process):
    return psutil.Process(process.pid).memory_info().rss / 1e6


def ratio(numerators, denominators):
    ratios = [top / bottom for top, bottom in zip(numerators, denominators, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
