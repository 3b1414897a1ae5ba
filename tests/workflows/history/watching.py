"""History as a caller drives it."""

import json

from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import ballot, fair, judges

KEYS = {"one": "the-key-of-tenant-one-0123456789", "two": "the-key-of-tenant-two-0123456789"}
OTHER_TENANT = {"Authorization": f"Bearer {KEYS['two']}"}
ASYNC = {"Prefer": "respond-async"}


def judge(call):
    if "REFUSE" in call.user:
        return Reply("No.", finish="refusal")
    return ballot("pass", 55) if "DOUBT" in call.user else fair(call)


def config(vendor, **tables):
    return judges(vendor) | {"server": {"drain_delay_seconds": 0}} | tables


def lines_of(response):
    return [json.loads(line) for line in response.raise_for_status().content.splitlines()]


def run_batch(service, rows):
    body = "\n".join(map(json.dumps, rows))
    id = service.client.post("/v1/batches", content=body).raise_for_status().json()["id"]
    wait_for_batch(service, id)
    return id


def wait_for_batch(service, id):
    wait_until(lambda: service.client.get(f"/v1/batches/{id}").json()["state"] == "done")


class Monitor:
    def __init__(self, service, name):
        self.service, self.client, self.name = service, service.client, name

    def send(self, request, **options):
        return self.service.evaluate(request | {"monitor": self.name}, **options)

    def judge(self, *requests):
        """Return their ids."""
        replies = [self.send(request).json() for request in requests]
        return [reply.get("id") or reply["evaluation_id"] for reply in replies]

    def queue(self, request):
        reply = self.send(request, headers=ASYNC)
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def get(self, id):
        return self.client.get(f"/v1/evaluations/{id}").raise_for_status().json()

    def result(self, id):
        return wait_until(lambda: (stored := self.get(id))["state"] == "done" and stored)

    def read(self, path, **query):
        return self.client.get(path, params={"monitor": self.name} | query)

    def ids(self, **query):
        page = self.read("/v1/evaluations", **{"limit": 1000} | query).raise_for_status().json()
        return [item["id"] for item in page["items"]]

    def trend(self, **query):
        return self.read("/v1/trends", **query).raise_for_status().json()["rows"]

    def label(self, id, label, **fields):
        return self.client.put(f"/v1/evaluations/{id}/label", json={"label": label} | fields)

    def sample(self, **fields):
        return self.client.post("/v1/samples", json={"monitor": self.name} | fields)
