"""`venire judge` without `--url`, which runs Venire in its own process."""

import asyncio
import fcntl
import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import environment, fair, judges, run_venire, write_config

ROWS = 12


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_free(lock):
    with lock.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


class Run:
    """A command that stands still at its fifth call, until `release`."""

    def __init__(self, folder, vendor):
        self._is_held = True
        vendor.script = self._script
        self._vendor = vendor
        self.file = folder / "data.csv"
        self.file.write_text("output\n" + "".join(f"GOOD {n}\n" for n in range(ROWS)))
        self.config = judges(vendor, ["gpt"]) | {"jobs": {"max_rows_in_flight": 1}}
        command = ["venire", "judge", self.file, "--config", write_config(folder, self.config)]
        self.process = subprocess.Popen(
            [sys.executable, "-m", *command],
            env=environment(folder),
            stderr=subprocess.PIPE,
            text=True,
        )

    def release(self):
        self._is_held = False

    async def _script(self, call):
        while self._is_held and len(self._vendor.calls) > 4:  # noqa: ASYNC110 - set by another thread
            await asyncio.sleep(0.01)
        return fair(call)


@pytest.fixture
def vendor():
    with ScriptedVendor() as vendor:
        yield vendor


@pytest.fixture
def run(tmp_path, vendor):
    run = Run(tmp_path, vendor)
    with run.process:
        try:
            wait_until(lambda: len(vendor.calls) == 5 or run.process.poll() is not None)
            yield run
        finally:
            run.process.kill()


def test_after_ctrl_c_a_rerun_pays_only_for_what_is_left(tmp_path, vendor, run):
    run.process.send_signal(signal.SIGINT)
    assert any("Cancelled batch" in line for line in run.process.stderr)
    run.release()
    assert (run.process.wait(), len(vendor.calls)) == (130, 5)

    rerun = run_venire(tmp_path, "judge", run.file, "--format=json", config=run.config)
    report = json.loads(rerun.stdout)["report"]
    assert (rerun.returncode, report["counts"]["decided"]) == (0, ROWS)
    assert (report["usage"]["calls"], len(vendor.calls)) == (ROWS - 5, ROWS)


def test_a_killed_command_leaves_nothing_running_or_to_resume(tmp_path, vendor, run):
    folder = tmp_path / "data/commands/1"
    locks = [folder / "claimed", folder / "redis/lock"]
    assert not any(map(is_free, locks))
    run.process.kill()
    wait_until(lambda: is_free(folder / "claimed"))
    run.release()
    wait_until(lambda: all(map(is_free, locks)))

    before = len(vendor.calls)
    assert before < ROWS
    run.file.write_text("output\nanother\n")
    other = run_venire(tmp_path, "judge", run.file, config=run.config)
    assert (other.returncode, len(vendor.calls)) == (0, before + 1)


def test_it_listens_on_no_port_and_starts_only_redis(run):
    command = psutil.Process(run.process.pid)
    assert [each for each in command.net_connections() if each.status == "LISTEN"] == []
    started = {child.name() for child in command.children(recursive=True)}
    assert started - {"sh"} in ({"redis-server"}, {"valkey-server"})


def test_a_second_command_beside_it_keeps_to_its_own_rows(tmp_path, run):
    (tmp_path / "other.csv").write_text("output\nGOOD\n")
    with ScriptedVendor(fair) as vendor:
        config = judges(vendor, ["gpt"])
        other = run_venire(tmp_path, "judge", tmp_path / "other.csv", config=config)
        assert (other.returncode, len(vendor.calls)) == (0, 1)
    run.release()
    assert run.process.wait() == 0


def test_a_service_that_cannot_start_says_why(tmp_path, vendor):
    (tmp_path / "data.csv").write_text("output\nx\n")
    no_redis = {"PATH": str(tmp_path)}
    run = run_venire(
        tmp_path, "judge", tmp_path / "data.csv", config=judges(vendor, ["gpt"]), env=no_redis
    )
    assert run.returncode == 2
    assert "Error: REDIS_URL is unset, and neither redis-server nor" in run.stderr


def test_rules_alone_need_no_judge_and_take_their_values_from_each_row(tmp_path):
    (file := tmp_path / "data.csv").write_text(
        "output,reference,tests\nIt is 51.,51,TRUE\nIt is 124.,144,true\nIt is 7.,7,0\n"
    )
    checklist = [
        {"name": "answer", "rule": {"kind": "contains", "value_from": "reference"}},
        {"name": "tests", "rule": {"kind": "given", "value_from": "metadata.tests"}},
    ]
    (rules := tmp_path / "rules.json").write_text(json.dumps(checklist))
    done = run_venire(tmp_path, "judge", file, "--checklist", rules, "--format", "jsonl")
    assert done.returncode == 0, done.stderr
    verdicts = [json.loads(line)["evaluation"]["verdict"] for line in done.stdout.splitlines()]
    assert verdicts == ["pass", "fail", "fail"]
    assert "Local judges" not in done.stderr
