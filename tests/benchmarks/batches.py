"""Batches at size: memory and Redis footprint, two replicas against one, and a takeover.

    python -m tests.benchmarks.batches [footprint] [replicas] [takeover] [--rows 100000]

Real service processes and a real Redis; the judges are scripted. Memory is read from /proc.
"""

import argparse
import json
import re
import statistics
import tempfile
import time
from collections import deque
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, check, judges
from tests.workflows.batches.driving import Batch, one_judge

# Words at random, so that results compress no better than prose does.
WORDS = sorted(set(re.findall(r"[a-z]+", (Path(__file__).parents[2] / "README.md").read_text())))
RANDOM = Random(0)


def text(characters):
    return " ".join(RANDOM.choices(WORDS, k=characters // 4))[:characters]


def upload(rows):
    for first in range(0, rows, 100):
        page = (
            check(text(500), input=text(200), custom_id=f"row-{n}", metadata={"topic": n % 10})
            for n in range(first, min(first + 100, rows))
        )
        yield "".join(json.dumps(row) + "\n" for row in page).encode()


def answer(**reply):
    def script(call):
        return Reply({"justification": text(200), "verdict": "pass", "confidence": 90}, **reply)

    return script


@contextmanager
def replicas(number, config_for, script):
    with ExitStack() as stack:
        enter = stack.enter_context
        folder, redis = enter(tempfile.TemporaryDirectory()), enter(RedisServer())
        vendor = enter(ScriptedVendor(script))
        vendor.calls = deque(maxlen=0)
        started = [Service(folder, config_for(vendor), redis_url=redis.url) for _ in range(number)]
        yield redis.client(), [enter(service) for service in started]


def peak_megabytes(service):
    status = Path(f"/proc/{service.process.pid}/status").read_text()
    return round(int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6)


def batch_megabytes(redis):
    keys = redis.scan_iter("venire:{jobs}:*", count=10_000)
    return round(sum(redis.memory_usage(key, samples=0) for key in keys) / 1e6)


def live_milliseconds(service):
    started = time.monotonic()
    service.evaluate(check()).raise_for_status()
    return 1000 * (time.monotonic() - started)


def footprint(rows):
    with replicas(1, judges, answer()) as (redis, [service]):
        idle = [live_milliseconds(service) for _ in range(50)]
        print(f"service at rest: {peak_megabytes(service)} MB")
        started = time.monotonic()
        batch = Batch(service, upload(rows), timeout=None)
        print(f"uploaded {rows:,} rows in {time.monotonic() - started:.0f} s:", end=" ")
        print(f"peak {peak_megabytes(service)} MB, batch in Redis {batch_megabytes(redis)} MB")

        busy = []
        while (state := batch.now())["state"] != "done":
            busy.append(live_milliseconds(service))
            time.sleep(1)
        print(f"judged after {time.monotonic() - started:.0f} s: {state['counts']}")
        with service.client.stream("GET", f"{batch.path}/results") as results:
            read = sum(1 for _ in results.iter_lines())
        print(f"read {read:,} results: peak {peak_megabytes(service)} MB")
        whole = round(redis.info("memory")["used_memory"] / 1e6)
        print(f"batch in Redis {batch_megabytes(redis)} MB; with the evictable caches {whole} MB")
        batch.get("/report", by="topic").raise_for_status()
        print(f"built the report: peak {peak_megabytes(service)} MB")
        medians = [statistics.median(each) for each in (idle, busy)]
        print("median live request: {:.0f} ms at rest, {:.0f} ms meanwhile".format(*medians))


def few_slots(vendor):
    return one_judge(vendor, max_concurrency=16)


def two_against_one():
    seconds = []
    for number in (1, 2):
        with replicas(number, few_slots, answer(delay=0.5)) as (_, services):
            batch = Batch(services[0], upload(720))
            started = time.monotonic()
            assert batch.done()["counts"]["decided"] == 720
            seconds.append(time.monotonic() - started)
    one, two = seconds
    print(f"one replica {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast")


def takeover():
    with replicas(2, few_slots, answer(delay=0.5)) as (_, [killed, survivor]):
        batch = Batch(survivor, upload(96))
        wait_until(lambda: killed.metric("venire_job_rows_in_flight") == 12)
        killed.kill()
        started = time.monotonic()
        assert batch.done()["counts"]["decided"] == 96
        seconds, rows = time.monotonic() - started, survivor.metric("venire_job_takeovers_total")
        print(f"{rows:.0f} rows taken over and judged {seconds:.1f} s after the SIGKILL")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--rows", type=int, default=100_000)
    arguments = parser.parse_args()
    parts = {
        "footprint": lambda: footprint(arguments.rows),
        "replicas": two_against_one,
        "takeover": takeover,
    }
    for name in arguments.parts or parts:
        parts[name]()
