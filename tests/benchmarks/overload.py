"""What one caller can cost the others: huge headers, dripping uploads, bytes, junk and batches.

    python -m tests.benchmarks.overload [header] [dripping] [bodies] [junk] [quota] [batch]

Each service runs under a cap on its address space, and each part under a cap on time.
"""

import argparse
import asyncio
import json
import resource
import secrets
import tempfile
import time
from contextlib import contextmanager
from statistics import median, quantiles

import psutil
import uvloop

from tests.benchmarks.speed.load import Caller, fresh_request
from tests.benchmarks.speed.rig import open_rig
from tests.support.service import Service
from tests.workflows.batches.driving import Batch, lines
from tests.workflows.calibrations.labelling import Calibration, item

MEMORY_CAP_BYTES = 4 * 2**30
TIME_CAP_SECONDS = 300
MODELS = ("llama-3.3-70b", "qwen3-32b", "gemma-3-27b")
KEYS = {tenant: f"secret-key-of-{tenant}" for tenant in ("greedy", "other")}


@contextmanager
def capped_service(rig, mode="instant"):
    place = {"provider": "openai-compatible", "base_url": f"{rig.vendor_url}/{mode}/v1"}
    config = {"judges": {model: place | {"model": model} for model in MODELS}}
    keys = {"VENIRE_API_KEYS": ",".join(f"{tenant}:{key}" for tenant, key in KEYS.items())}
    rig.redis.client().flushall()
    with Service(rig.folder, config, redis_url=rig.redis.url, env=keys) as service:
        service.usage = psutil.Process(service.process.pid)
        service.usage.rlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES,) * 2)
        service.client.headers["authorization"] = f"Bearer {KEYS['greedy']}"
        yield service


def signed(request, tenant):
    return request.replace(b"\r\n", f"\r\nauthorization: Bearer {KEYS[tenant]}\r\n".encode(), 1)


def cpu_seconds(service):
    return sum(service.usage.cpu_times()[:2])


def megabytes(service):
    return service.usage.memory_info().rss / 1e6


def connect(service):
    return asyncio.open_connection("127.0.0.1", service.client.base_url.port)


async def live_milliseconds(service, *, seconds):
    """One new request of the other tenant's after another, a tenth of a second apart."""
    caller, taken, end = Caller(service.url), [], time.monotonic() + seconds
    while (started := time.monotonic()) < end:
        await caller.expect_verdict(signed(fresh_request(), "other"))
        taken.append(1000 * (time.monotonic() - started))
        await asyncio.sleep(0.1)
    caller.hang_up()
    return taken


async def header(rig):
    """A 100 MB header, with no key (target: under 0.2 CPU seconds)"""
    with capped_service(rig) as service:
        await live_milliseconds(service, seconds=1)
        cpu, memory = cpu_seconds(service), megabytes(service)
        reader, writer = await connect(service)
        writer.write(b"GET /healthz HTTP/1.1\r\nx: " + b"a" * 100_000_000 + b"\r\n\r\n")
        reply = await reader.read()
        await writer.drain()
        writer.close()
        await writer.wait_closed()
        spent, grown = cpu_seconds(service) - cpu, megabytes(service) - memory
    print(f"  {reply[9:12].decode()} for {spent:.2f} CPU seconds, and {grown:.0f} MB more memory")


async def dripping(rig):
    """Another tenant beside 1,024 dripping uploads (target: it is served)"""
    head = signed(b"POST /v1/evaluations HTTP/1.1\r\ncontent-length: 1000\r\n\r\n", "greedy")
    with capped_service(rig) as service:
        await live_milliseconds(service, seconds=1)
        rest, beside = await live_milliseconds(service, seconds=4), []
        writers = [(await connect(service))[1] for _ in range(1024)]
        for piece in (head, b" ", b" ", b" "):
            for writer in writers:
                writer.write(piece)
            beside += await live_milliseconds(service, seconds=1)
        held = service.metric("venire_requests_in_flight")
        for writer in writers:
            writer.close()
    ratio = median(beside) / median(rest)
    print(f"  {held:.0f} held; all {len(beside)} were served, at {ratio:.2f}× the latency at rest")


async def bodies(rig):
    """200 bodies of 8 MB from one tenant, each a byte short of whole"""
    body = b" " * 8_000_000
    head = b"POST /v1/evaluations HTTP/1.1\r\ncontent-length: %d\r\n\r\n" % (len(body) + 1)
    with capped_service(rig) as service:
        await live_milliseconds(service, seconds=1)
        idle, writers = megabytes(service), []
        for _ in range(200):
            writers.append(writer := (await connect(service))[1])
            writer.writelines([signed(head, "greedy"), body])
            await writer.drain()
        served = await live_milliseconds(service, seconds=1)
        held, grown = service.metric("venire_requests_in_flight"), megabytes(service) - idle
        for writer in writers:
            writer.close()
    print(f"  {held:.0f} held, in {grown:.0f} MB; another tenant's {len(served)} were all served")


async def junk(rig):
    """400 KB of one-letter lines, alone and after a good row"""
    redis, good = rig.redis.client(), fresh_request().partition(b"\r\n\r\n")[2]
    with capped_service(rig) as service:
        for start in (b"", good + b"\n"):
            cpu = cpu_seconds(service)
            reply = service.client.post("/v1/batches", content=start + b"x\n" * 199_000)
            spent, kept = cpu_seconds(service) - cpu, len(redis.keys("venire:{jobs}:*"))
            print(f"  {reply.json()['limit']} for {spent:.2f} CPU seconds; {kept} keys are left")


async def quota(rig):
    """Labels of 1 KB until the default quota refuses them"""
    redis = rig.redis.client()
    with capped_service(rig) as service:
        calibration = Calibration(service, "greedy").define()
        while True:
            rows = [item("a", input=secrets.token_urlsafe(900), label="pass") for _ in range(5000)]
            if not (await asyncio.to_thread(calibration.post, rows)).is_success:
                break
        redis.config_set("slowlog-log-slower-than", 0)
        redis.slowlog_reset()
        started = time.monotonic()
        limit = calibration.post(rows[-200:]).json()["limit"]
        seconds, memory = time.monotonic() - started, redis.info("memory")
        longest = max(each["duration"] for each in redis.slowlog_get(128)) / 1000
        stored = calibration.state()["labels"]
    share = memory["used_memory"] / memory["maxmemory"]
    print(f"  {stored} labels fill {share:.0%} of Redis; {limit} then refuses in {seconds:.2f} s")
    print(f"  Redis's longest command meanwhile took {longest:.0f} ms")


async def batch(rig):
    """Live requests beside a CPU-bound batch (target: twice their latency at rest, at most)"""
    rounds, seconds = [], rig.options.seconds

    async def rows_per_second(job, meanwhile):
        pending, started = job.now()["counts"]["pending"], time.monotonic()
        result = await meanwhile
        left = job.now()["counts"]["pending"]
        assert left, "the batch ran out of rows"
        return (pending - left) / (time.monotonic() - started), result

    with capped_service(rig) as service:
        await live_milliseconds(service, seconds=1)
        rows = (json.loads(fresh_request(cache="off").split(b"\r\n\r\n")[1]) for _ in range(20_000))
        job = Batch(service, lines(rows))
        for _ in range(rig.options.rounds):
            job.post("/cancel")
            await asyncio.sleep(2)
            rest = await live_milliseconds(service, seconds=seconds)
            job.post("/retry")
            await asyncio.sleep(6)  # until no live request is expected
            cpu, started = cpu_seconds(service), time.monotonic()
            alone, _ = await rows_per_second(job, asyncio.sleep(seconds))
            busy = (cpu_seconds(service) - cpu) / (time.monotonic() - started)
            shared, beside = await rows_per_second(job, live_milliseconds(service, seconds=seconds))
            p90 = quantiles(beside, n=10)[-1] / quantiles(rest, n=10)[-1]
            rounds.append(median(beside) / median(rest))
            print(
                f"  median {median(rest):.1f} ms at rest, {median(beside):.1f} beside it:"
                f" {rounds[-1]:.2f}×; p90 {p90:.2f}×; the first {beside[0]:.0f} ms."
                f" Rows a second: {alone:.0f} alone on {busy:.0%} of a core, {shared:.0f} beside"
            )
    print(f"  ratio {median(rounds):.2f} ({min(rounds):.2f} to {max(rounds):.2f})")


PARTS = {part.__name__: part for part in (header, dripping, bodies, junk, quota, batch)}


async def run(options):
    with tempfile.TemporaryDirectory() as folder, open_rig(folder, options) as rig:
        for name in options.parts or PARTS:
            print(f"\n{PARTS[name].__doc__}", flush=True)
            async with asyncio.timeout(TIME_CAP_SECONDS):
                await PARTS[name](rig)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--seconds", type=float, default=5, help="of each measurement")
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    uvloop.run(run(parser.parse_args()))
