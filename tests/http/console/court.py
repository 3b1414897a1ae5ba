"""The service that the console is shown, its scripted judges, and data to fill it with."""

import asyncio
import json
import random
import re
import threading
import time
from contextlib import contextmanager

import httpx

from tests.support.claim_judge import word_for_word
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import JUDGES, Service, ballot, check, compare, fair, judge_of, judges

MARKUP = '<img src="/leak" onerror="document.title=1"><script>document.title=1</script><b>bold</b>'
TENANTS = [f"tenant-{number}" for number in range(120)]
_PANELS = {
    "default": {"judges": ["gpt", "claude", "gemini"]},
    "biased": {"judges": ["gpt", "llama"]},
    "locked-out": {"judges": ["qwen"]},
}
_REVIEW = {"enabled": True, "sample_rate": 1}
_JOBS = {"max_rows_in_flight": 16}  # so that a small batch has rows left to cancel


def key_of(tenant):
    return f"key-of-{tenant}-0123456789"


def script(call):
    """Fair, unless the item says otherwise. `llama` picks the first; `qwen`'s key is refused."""
    judge = judge_of(call)
    if judge == "qwen":
        return Reply(status=401)
    if "<claim_1 " in call.user:
        return word_for_word(call)
    if judge == "llama" and "<response_B " in call.user:
        return ballot("A")
    if "UNKNOWABLE" in call.user or (judge == "claude" and "MIXED" in call.user):
        return ballot("cannot_judge")
    if "FORBIDDEN" in call.user or (judge == "gemini" and "MIXED" in call.user):
        return Reply("", finish="refusal")
    if label := re.search(r"BELONGS TO (.+)", call.user):
        return ballot(label[1])
    if merit := re.search(r"MERIT (\S+)", call.user):
        seen = float(merit[1]) + random.Random(judge + merit[1]).gauss(0, 0.6)
        return ballot("pass" if seen > 0 else "fail", min(99, 55 + round(30 * abs(seen))))
    if MARKUP in call.user:
        return Reply(fair(call).text | {"justification": MARKUP})
    return fair(call)


@contextmanager
def court(folder):
    keys = ",".join(f"{tenant}:{key_of(tenant)}" for tenant in TENANTS)
    with ScriptedVendor(script) as vendor:
        config = judges(vendor, JUDGES) | {"panels": _PANELS, "review": _REVIEW, "jobs": _JOBS}
        with Service(folder, config, env={"VENIRE_API_KEYS": keys}) as service:
            service.vendor = vendor
            yield service


@contextmanager
def held(vendor, word=""):
    """No judge answers about an item with this word until the block ends."""
    released = threading.Event()

    async def once_released(call):
        if word in call.user:
            await asyncio.to_thread(released.wait, 60)
        return script(call)

    vendor.script = once_released
    try:
        yield
    finally:
        released.set()


class Caller(httpx.Client):
    """One tenant's programs."""

    def __init__(self, url, tenant):
        self.key = key_of(tenant)
        headers = {"Authorization": f"Bearer {self.key}"}
        super().__init__(base_url=f"{url}/v1", headers=headers, timeout=100, trust_env=False)

    def read(self, path):
        return self.get(path).raise_for_status().json()

    def upload(self, path, rows, **query):
        lines = "\n".join(map(json.dumps, rows))
        return self.post(path, content=lines, params=query).raise_for_status().json()

    def wait_for(self, path, is_there):
        while not is_there(state := self.read(path)):  # the test's own timeout bounds this
            time.sleep(0.05)
        return state

    def finish(self, path, rows, **query):
        job = self.upload(path, rows, **query)
        return self.wait_for(f"{path}/{job['id']}", lambda state: state["state"] == "done")

    def audit(self, pairs):
        rows = [compare(label="a") for _ in range(pairs)]
        return self.finish("audits", rows, panel="biased", probes="injection", repeats=0)

    def queue_for_review(self, name, *requests):
        for waiting, request in enumerate(requests, 1):
            self.post("evaluations", json=request | {"calibration": name}).raise_for_status()
            self.wait_for(
                f"calibrations/{name}/review", lambda queue, n=waiting: queue["waiting"] == n
            )

    def labels(self, name):
        lines = self.get(f"calibrations/{name}/labels").raise_for_status().iter_lines()
        return [json.loads(line) for line in lines]

    def create_calibration(self, name, **scope):
        self.put(f"calibrations/{name}", json={"task": "check"} | scope).raise_for_status()

    def fit(self, name, rows, **scope):
        self.create_calibration(name, **scope)
        self.upload(f"calibrations/{name}/labels", rows)
        self.post(f"calibrations/{name}/fit").raise_for_status()
        return self.wait_for(f"calibrations/{name}", lambda state: state["state"] != "fitting")


def item(*outputs, **fields):
    return {"candidates": [{"output": output} for output in outputs], **fields}


def labelled(count, *, seed=0, reversed_labels=False):
    """Items whose merit each judge sees through noise of its own."""
    draw = random.Random(seed)
    merits = [draw.gauss(0, 1.3) for _ in range(count)]
    return [
        check(f"MERIT {merit:+.5f} .", label="pass" if (merit > 0) != reversed_labels else "fail")
        for merit in merits
    ]


def match(winner, loser, **fields):
    request = compare(**fields)
    for candidate, author in zip(request["candidates"], (winner, loser), strict=True):
        candidate["author"] = author
    return request
