"""A review queue, as a scripted labeller works it."""

import json

from tests.support.redis_servers import wait_until
from tests.workflows.calibrations.labelling import Calibration, labels


class Desk(Calibration):
    def supply(self, rows, **params):
        body = "\n".join(map(json.dumps, rows))
        return self.call("POST", "/review", content=body, params=params).raise_for_status().json()

    def page(self, **params):
        return self.call("GET", "/review", params=params).raise_for_status().json()

    def ids(self, **params):
        return [each["id"] for each in self.page(**params)["items"]]

    def judged(self):
        wait_until(lambda: (j := self.page()["judging"])["judged"] == j["items"], seconds=60)
        return self

    def answer(self, waiting, label=None, **fields):
        answer = {"label": label or truth(waiting), **fields}
        return self.call("POST", f"/review/{waiting['id']}", json=answer).raise_for_status().json()

    def skip(self, waiting):
        self.call("POST", f"/review/{waiting['id']}/skip").raise_for_status()

    def row(self, waiting):
        return self.call("GET", f"/labels/{waiting['id']}").json()["row"]

    def change(self, waiting, label, **fields):
        reply = self.call("PUT", f"/labels/{waiting['id']}", json={"label": label, **fields})
        return reply.raise_for_status().json()["row"]

    def looks(self, wanted):
        def taken():
            state = self.state()
            return len(state["target"]["looks"]) >= wanted and state["state"] == "ready" and state

        return wait_until(taken, seconds=120)


def unlabelled(count, start=0):
    return [{"candidates": row["candidates"]} for row in labels(count, start)]


def output_of(waiting):
    return waiting["request"]["candidates"][0]["output"]


def truth(waiting):
    return "pass" if "GOOD" in output_of(waiting) else "fail"


def other(label):
    return {"pass": "fail", "fail": "pass"}[label]
