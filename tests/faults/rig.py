"""What the fault tests share: benches of scripted judges, gates that hold a call, and load."""

import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import JUDGES, check, fair, judge_of, judges

NAMES = tuple(JUDGES)
HANG = Reply(hang=True)
CALL_USD = 0.0002  # the scripted 100 tokens in and 20 out, at 1 and 5 USD a million


class Bench:
    """Five judges of one test's own, so that no breaker, latency or limit outlives the test.

    Its panels are the first one, three or five of `NAMES`.
    """

    def __init__(self, vendor, name, **settings):
        self.name = name
        self.scripts = {}  # by judge: a reply, or a function of the call. The others are `fair`
        self._vendor = vendor
        self._settings = settings

    def base_url(self, provider):
        return self._vendor.base_url(provider).replace(self._vendor.url, self._url)

    @property
    def _url(self):
        return f"{self._vendor.url}/{self.name}"

    def tables(self):
        own = judges(self, NAMES, **self._settings)["judges"]
        names = [self.judge(name) for name in own]
        panels = {f"{self.name}-{size}": {"judges": names[:size]} for size in (1, 3, 5)}
        return dict(zip(names, own.values(), strict=True)), panels

    def judge(self, name):
        return f"{self.name}-{name}"

    def ask(self, size, build=check, *arguments, **fields):
        return build(*arguments, panel=f"{self.name}-{size}", **fields)

    def script_all(self, script):
        self.scripts = dict.fromkeys(NAMES, script)

    def answer(self, call):
        script = self.scripts.get(judge_of(call), fair)
        return script if isinstance(script, Reply) else script(call)

    def calls(self, name=None):
        own = (call for call in list(self._vendor.calls) if bench_of(call) == self.name)
        return [call for call in own if name in (None, judge_of(call))]

    def health(self, service, name):
        listed = service.client.get("/v1/judges").json()["judges"]
        return next(each["health"] for each in listed if each["name"] == self.judge(name))


def bench_of(call):
    return call.path.split("/")[1]


def config_of(benches, **tables):
    config = {"judges": {}, "panels": {}}
    for own_judges, panels in (bench.tables() for bench in benches):
        config["judges"] |= own_judges
        config["panels"] |= panels
    config["panels"]["default"] = {"judges": list(config["judges"])[:3]}
    return config | tables


def in_turn(*replies):
    """A script that gives these replies, and then judges fairly."""
    left = list(replies)
    return lambda call: left.pop(0) if left else fair(call)


class Gate:
    """A script that holds every call until `open()`, and then judges fairly."""

    def __init__(self):
        self.held = self.peak = 0
        self._is_open = False

    def open(self):
        self._is_open = True

    def wait_for(self, calls):
        wait_until(lambda: self.held == calls)

    async def __call__(self, call):
        self.held += 1
        self.peak = max(self.peak, self.held)
        try:
            while not self._is_open:  # noqa: ASYNC110 - another thread opens it
                await asyncio.sleep(0.01)
        finally:
            self.held -= 1
        return fair(call)


def connect(service):
    # No TLS is spoken, and loading the system's certificates would take longer than a request.
    return httpx.Client(
        base_url=service.url,
        headers=service.client.headers,
        timeout=100,
        trust_env=False,
        verify=False,
    )


def begin(service, request, **options):
    """Send a request on a connection of its own, and return the future of its response."""

    def send():
        with connect(service) as client:
            return client.post("/v1/evaluations", json=request, **options)

    pool = ThreadPoolExecutor(1)
    future = pool.submit(send)
    pool.shutdown(wait=False)
    return future


def at_once(service, requests):
    return [future.result() for future in [begin(service, request) for request in requests]]


def failures(response):
    """Return each failed judge's error, by its name within its bench."""
    ballots = response.json()["ballots"]
    return {b["judge"].rpartition("-")[2]: b["error"] for b in ballots if b["outcome"] == "failure"}


def warnings(response):
    return [warning["code"] for warning in response.json()["warnings"]]


class Load:
    """Callers who each send one new request after another, and never try one again."""

    def __init__(self, service, make_request, *, callers=8):
        self.outcomes = []  # a verdict; else a problem's code, or the exception
        self._has_ended = threading.Event()
        self._threads = [
            threading.Thread(target=self._call, args=(service, make_request))
            for _ in range(callers)
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._has_ended.set()
        for thread in self._threads:
            thread.join()

    def run_for(self, requests):
        goal = len(self.outcomes) + requests
        wait_until(lambda: len(self.outcomes) >= goal)

    def _call(self, service, make_request):
        with connect(service) as client:
            while not self._has_ended.is_set():
                try:
                    reply = client.post("/v1/evaluations", json=make_request()).json()
                    self.outcomes.append(reply.get("verdict") or reply.get("code"))
                except httpx.TransportError as error:
                    self.outcomes.append(error)


def wait_for_redis(*services, up=True):
    wait_until(lambda: all(_gauge(service, "redis_up") == up for service in services))


def wait_for_requests(*services, in_flight):
    wait_until(lambda: all(_gauge(each, "requests_in_flight") == in_flight for each in services))


def _gauge(service, name):
    """Quicker than `Service.metric`, which would parse the series of some hundred judges."""
    return float(
        re.search(rf"^venire_{name} (.+)", service.client.get("/metrics").text, re.MULTILINE)[1]
    )
