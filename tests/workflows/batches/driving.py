"""Batches as a caller drives them."""

import json

from tests.support.redis_servers import wait_until
from tests.support.service import judges


def one_judge(vendor, name="gpt", **settings):
    return judges(vendor, [name], **settings) | {"server": {"drain_delay_seconds": 0}}


def lines(rows):
    return b"".join(json.dumps(row).encode() + b"\n" for row in rows)


def post(service, body, **options):
    content = lines(body) if isinstance(body, list) else body
    return service.client.post("/v1/batches", content=content, **options)


class Batch:
    def __init__(self, service, body, **options):
        reply = post(service, body, **options)
        assert reply.status_code == 202, reply.text
        self.service = service
        self.id, self.path = reply.json()["id"], reply.headers["location"]

    def get(self, part="", **params):
        return self.service.client.get(self.path + part, params=params)

    def post(self, part, **params):
        return self.service.client.post(self.path + part, params=params)

    def now(self):
        return self.get().raise_for_status().json()

    def until(self, condition):
        def met():
            reply = self.get()
            return reply.status_code == 200 and condition(reply.json()) and reply.json()

        return wait_until(met, seconds=60)

    def done(self):
        return self.until(lambda batch: batch["state"] == "done")

    def results(self):
        body = self.get("/results").raise_for_status().content
        return [json.loads(line) for line in body.splitlines()]


def counts(total, decided=0, abstained=0, failed=0):
    pending = total - decided - abstained - failed
    rest = {"decided": decided, "abstained": abstained, "failed": failed, "pending": pending}
    return {"total": total} | rest


def job_keys(server):
    return sorted(server.client().keys("venire:{jobs}:*"))
