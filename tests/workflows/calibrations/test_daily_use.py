"""A seeded state machine: everything that people do to a calibration, in any order.

VENIRE_TEST_SEEDS=20 pytest -m heavy tests/workflows/calibrations/test_daily_use.py
"""

import logging
import os
import re
from contextlib import ExitStack
from random import Random

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import Service, ballot, judge_of
from tests.workflows.calibrations.labelling import Calibration, config, item, labels

SEEDS = range(int(os.environ.get("VENIRE_TEST_SEEDS", "1")))
# Each judge's accuracy. At the worse one, even a unanimous panel is wrong on 13% of items.
BETTER, WORSE = 0.9, 0.65
STEPS = [
    *("label", "label", "correct", "refit", "stage", "roll_back", "export", "import_"),
    *("back_up", "restore", "lose_everything", "move_by_export"),
]


class Machine:
    def __init__(self, seed, start, redis):
        self.random, self.start, self.redis = Random(seed), start, redis
        self.accuracy, self.retired = BETTER, None
        self.calibration = Calibration(start(), "daily").define()
        self.acknowledged = {}  # the label of each output
        self.numbers = {}  # of each digest
        self.withdrawn = set()  # digests
        self.exports, self.backups = [], []

    def judge(self, call):
        if judge_of(call) == self.retired:
            return Reply(status=404)
        found = re.search(r"(GOOD|poor) item \d+", call.user)
        is_right = Random(judge_of(call) + found[0]).random() < self.accuracy
        return ballot("pass" if (found[1] == "GOOD") == is_right else "fail")

    def label(self, count=20):
        self._post(labels(count, start=len(self.acknowledged)))

    def correct(self):
        output = self.random.choice(sorted(self.acknowledged))
        other = "fail" if self.acknowledged[output] == "pass" else "pass"
        self._post([item(output, label=other)], replace=True)

    def refit(self, **params):
        state = self.calibration.fit(**params)
        if state["error"]:
            assert re.search("would not hold|is untested", state["error"]["detail"])
            assert all(each["withdrawn"] for each in self._versions())
            return
        version = self.calibration.export(state["staged"] or state["version"])
        if self.withdrawn:
            assert version["report"]["labels"] == len(self.acknowledged)
        assert version["digest"] not in self.numbers
        self.numbers[version["digest"]] = version["version"]

    def stage(self):
        active = self.calibration.state()["version"]
        self.refit(activate="false")
        assert self.calibration.state()["version"] == active

    def roll_back(self):
        number = self.random.choice(sorted(self.numbers.values()))
        self.calibration.call("POST", f"/versions/{number}/activate").raise_for_status()

    def export(self):
        self.exports.append(self.calibration.export(self.calibration.state()["version"]))

    def import_(self):
        self.calibration.load(self.random.choice(self.exports)).raise_for_status()

    def back_up(self):
        self.backups.append(self.calibration.back_up())

    def restore(self):
        self.calibration.restore(self.random.choice(self.backups)).raise_for_status()

    def lose_everything(self):
        self.back_up()
        self.calibration.call("DELETE").raise_for_status()
        backups = [self.backups[-1], self.random.choice(self.backups)]
        for backup in self.random.sample(backups, 2):
            self.calibration.restore(backup).raise_for_status()

    def move_by_export(self):
        self.export()
        self.back_up()
        self.calibration.call("DELETE").raise_for_status()
        self.calibration.load(version := self.exports[-1]).raise_for_status()
        if version["digest"] in self.withdrawn:
            assert not self.is_guaranteed(version["version"]), "an export brought it back"
        self.calibration.restore(self.backups[-1]).raise_for_status()

    def restart(self):
        self.calibration.service.kill()
        self.redis.restart()
        self.calibration = Calibration(self.start(), "daily")
        wait_until(lambda: self.calibration.call("GET").is_success)

    def retire(self):
        self.retired = "gemini"

    def check(self):
        stored = {r["candidates"][0]["output"]: r["label"] for r in self.calibration.labels()}
        assert stored == self.acknowledged
        listed = {each["version"]: each["withdrawn"] for each in self._versions()}
        assert sorted(listed) == sorted(self.numbers.values())
        state = self.calibration.state()
        assert state["drift"]["withdrawn"] >= listed[state["version"]]
        for digest, number in self.numbers.items():
            assert listed[number] or digest not in self.withdrawn, f"version {number} came back"
            if listed[number]:
                self.withdrawn.add(digest)
                assert not self.is_guaranteed(number)
        if self.withdrawn and self.accuracy == WORSE:
            for number in (each for each in listed if not listed[each]):
                assert not self.is_guaranteed(number, 0.1), f"version {number} promises too much"

    def is_guaranteed(self, number, max_error=0.5):
        replies = (
            self.calibration.evaluate(
                f"GOOD item {n}", max_error=max_error, calibration=f"daily@{number}"
            )
            for n in range(10**6, 10**6 + 4)
        )
        return any(reply.json().get("guarantee") for reply in replies)

    def _versions(self):
        return self.calibration.call("GET", "/versions").json()["versions"]

    def _post(self, rows, **params):
        self.calibration.add(rows, **params)
        self.acknowledged |= {row["candidates"][0]["output"]: row["label"] for row in rows}

    def take(self, *steps):
        for step in steps:
            logging.getLogger(__name__).warning(step)  # shown if the test fails
            getattr(self, step)()
            self.check()

    def shuffle(self, *more):
        self.take(*self.random.sample([*STEPS, *more], len(STEPS) + len(more)))


@pytest.mark.heavy
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_withdrawal_and_no_label_is_lost(seed, tmp_path, vendor):
    with ExitStack() as stack:
        # Only the process is killed, and waiting for a busy disk would look like an outage.
        redis = stack.enter_context(RedisServer("--appendonly", "yes", "--appendfsync", "no"))
        machine = Machine(
            seed,
            lambda: stack.enter_context(Service(tmp_path, config(vendor), redis_url=redis.url)),
            redis,
        )
        vendor.script = machine.judge
        machine.label(120)
        machine.take("refit", "export", "back_up")
        machine.shuffle()
        assert not machine.withdrawn
        assert machine.is_guaranteed(1, 0.1)

        machine.accuracy = WORSE
        for _ in range(20):
            machine.label(10)
            machine.take("refit")
            if machine.withdrawn:
                break
        assert machine.withdrawn >= set(list(machine.numbers)[:-1])

        machine.take("restore", "import_", "move_by_export", "lose_everything", "refit")
        machine.shuffle("restart", "retire")

        machine.accuracy = BETTER
        machine.take("label", "refit")
        assert machine.is_guaranteed(machine.calibration.state()["version"])
        assert not machine.is_guaranteed(1)
