"""Calibrations as a caller drives them, and judges of known skill."""

import json
import re
from random import Random

from tests.support.redis_servers import wait_until
from tests.support.service import ballot, fair, judge_of, judges

ERROR_RATES = {"gpt": 0.02, "claude": 0.2, "gemini": 0.3}


def skilled(call):
    """Each judge errs on its own share of the items, the same ones every time."""
    item = re.search(r"(GOOD|poor) item (\d+)", call.user)
    if item is None or "<response_B " in call.user or '"score"' in call.system:
        return fair(call)
    errs = Random(f"{judge_of(call)} {item[2]}").random() < ERROR_RATES[judge_of(call)]
    return ballot("pass" if (item[1] == "GOOD") != errs else "fail")


def config(vendor, **tables):
    return judges(vendor) | {"server": {"drain_delay_seconds": 0}} | tables


def item(output, **fields):
    return {"candidates": [{"output": output}], **fields}


def labels(count, start=0):
    return [
        item(f"GOOD item {n}", label="pass") if n % 2 else item(f"poor item {n}", label="fail")
        for n in range(start, start + count)
    ]


class Calibration:
    def __init__(self, service, name, key=None):
        self.service, self.name = service, name
        self._headers = {"authorization": f"Bearer {key}"} if key else {}

    def call(self, method, part="", **options):
        path = f"/v1/calibrations/{self.name}{part}"
        return self.service.client.request(method, path, headers=self._headers, **options)

    def define(self, task="check", **scope):
        reply = self.call("PUT", json={"task": task, **scope})
        assert reply.status_code == 200, reply.text
        return self

    def post(self, rows, **params):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        return self.call("POST", "/labels", content="\n".join(lines), params=params)

    def add(self, rows, **params):
        reply = self.post(rows, **params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def labels(self):
        body = self.call("GET", "/labels").raise_for_status().content
        return [json.loads(line) for line in body.splitlines()]

    def state(self):
        return self.call("GET").raise_for_status().json()

    def fit(self, **params):
        reply = self.call("POST", "/fit", params=params)
        assert reply.status_code == 202, reply.text
        return wait_until(lambda: (s := self.state())["state"] != "fitting" and s, seconds=120)

    def export(self, version=1):
        return self.call("GET", f"/versions/{version}").raise_for_status().json()

    def load(self, version):
        return self.call("POST", "/versions", json=version)

    def back_up(self):
        """Return a backup of this calibration alone."""
        whole = self.service.client.get("/v1/backup", headers=self._headers).raise_for_status()
        start = whole.content.index(b'{"kind":"calibration","name":"%s"' % self.name.encode())
        end = whole.content.index(b"\n", whole.content.index(b'\n{"kind":"end"', start) + 1)
        return b'{"kind":"backup","format":1,"calibrations":1}\n' + whole.content[start : end + 1]

    def restore(self, backup):
        return self.service.client.post("/v1/restore", content=backup, headers=self._headers)

    def evaluate(self, output, **fields):
        request = item(output, **{"calibration": self.name} | fields)
        return self.service.evaluate(request, headers=self._headers)
