"""Record what a release stores, sends and offers, in a folder named for its version.

    python -m tests.released.record PYTHON CHECKOUT

PYTHON has the release installed, and CHECKOUT is its source. The tests here find the new folder by
themselves. First add what the release brought to `inputs.py` and `store_everything`. Never record
an old release again to get a pass: its folder stands for what its users have.
"""

import argparse
import re
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from tests.released import inputs, surface
from tests.released.inputs import checked, item
from tests.released.judges import answer, serving
from tests.released.recording import (
    FOLDER,
    Recording,
    call,
    finished,
    once,
    outcome,
    prompts_for,
    repeatable,
    upload,
)
from tests.released.snapshot import take_snapshot
from tests.support.redis_servers import RedisServer
from tests.support.scripted_vendor import Reply


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("checkout", type=Path)
    arguments = parser.parse_args()
    python, checkout = arguments.python, arguments.checkout

    version = _output(python, "--version").split()[-1]
    recording = Recording(FOLDER / version)
    (recording.folder / "exports").mkdir(parents=True)
    recording.write("config", inputs.CONFIG)
    recording.write("config-with-every-key", inputs.CONFIG_WITH_EVERY_KEY)
    recording.write_bytes("openapi.yaml", (checkout / "openapi.yaml").read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        record_stored(recording, folder, python)
        record_surface(recording, folder, python, checkout)


def record_stored(recording, folder, python):
    with RedisServer("--appendonly", "yes") as redis:
        client = redis.client()
        released = partial(serving, folder, inputs.CONFIG, redis_url=redis.url, python=python)
        with released() as service:
            recording.write("prompts", record_prompts(service))
            ballots = set(client.keys("venire:ballot:*"))
            jobs = store_everything(service)
            recording.write("verdicts", record_verdicts(service))
            for name in [*inputs.CALIBRATIONS, "drifted"]:
                export = service.client.get(f"/v1/calibrations/{name}/versions/1").content
                (recording.folder / "exports" / f"{name}.json").write_bytes(export)
            jobs["cancelled"] = store_cancelled_batch(service)

        with released(arguments=["--no-worker"]) as idle:
            recording.write("replies", read_everything(idle, jobs))
            # These items already wait for review, so judging them changes no other reply.
            jobs["queued"] = _batch(idle, _rows(range(500, 504), calibration="check"))
        # Other ballots only take room, and a cached reply would hide how a verdict is reached.
        client.delete(
            *set(client.keys("venire:ballot:*")) - ballots, *client.keys("venire:reply:*")
        )
        recording.write("redis", take_snapshot(client))

        with released() as service:
            call(service, "POST", f"{jobs['cancelled']}/retry")
            resumed = {}
            for state in ("cancelled", "queued"):
                finished(service, jobs[state])
                results = repeatable(call(service, "GET", f"{jobs[state]}/results"))
                resumed[state] = {"path": jobs[state], "results": results}
            recording.write("resumed", resumed)


def record_prompts(service):
    rubrics = call(service, "GET", "/v1/rubrics")["rubrics"]
    built_in = [f"{each['name']}@{each['version']}" for each in rubrics if each["built_in"]]
    cases = {}
    for name, request in inputs.requests(built_in).items():
        cases[name] = {"request": request, "prompts": prompts_for(service, request)}
        cases[name]["reply"] = outcome(service, request)  # and so its ballots are cached
    return cases


def store_everything(service):
    for name, (scope, row) in inputs.CALIBRATIONS.items():
        rows = [row(n) | ({"group": f"g{n // 2}"} if n < 20 else {}) for n in range(80)]
        rows += [row(80) | {"sampling": "targeted"}, row(81) | {"count": 3}]
        _calibrate(service, name, scope, rows)

    # Two versions, and evidence of drift that has raised no alarm.
    _calibrate(service, "watched", {"task": "check"}, map(checked, range(60)))
    _calibrate(service, "watched", {"task": "check"}, map(checked, range(60, 80)))
    upload(service, "/v1/calibrations/watched/labels", map(checked, range(100, 120)))
    once(service, "/v1/calibrations/watched", lambda state: state["drift"]["labels"] == 20)

    _calibrate(service, "drifted", {"task": "check"}, map(checked, range(80)))
    harder = [checked(n) | {"label": "pass" if n % 4 < 2 else "fail"} for n in range(200, 240)]
    upload(service, "/v1/calibrations/drifted/labels", harder)
    state = once(service, "/v1/calibrations/drifted", lambda state: state["drift"]["labels"] == 40)
    assert state["drift"]["withdrawn"]

    _calibrate(service, "reviewed", {"task": "check"}, map(checked, range(40)))
    review = "/v1/calibrations/reviewed/review"
    for n in range(3):
        outcome(service, item(f"For review {n}, merit 5", calibration="reviewed"))
    first, *_ = once(service, review, lambda queue: len(queue["items"]) == 3)["items"]
    call(service, "POST", f"{review}/{first['id']}", json={"label": "pass", "group": "live"})
    once(service, "/v1/calibrations/reviewed", lambda state: state["drift"]["labels"] == 1)

    odd = [item("REFUSE", task="check"), item("UNSURE", task="check"), {"custom_id": "malformed"}]
    jobs = {
        "done": _batch(service, _rows(range(500, 520)) + odd),
        "baseline": _batch(service, _rows(range(500, 520), calibration="check", max_error=0.15)),
    }
    audit = call(service, "POST", "/v1/audits", params={"built_in": True, "call_budget": 900})
    jobs["audit"] = f"/v1/audits/{audit['id']}"
    for path in jobs.values():
        assert finished(service, path)["state"] == "done"
    return jobs


def store_cancelled_batch(service):
    service.vendor.script = lambda asked: (
        Reply(status=503) if "Réponse 603" in asked.user else answer(asked)
    )
    path = _batch(service, _rows(range(600, 604)))
    once(service, path, lambda batch: batch["waiting"] and batch["counts"]["pending"] == 1)
    call(service, "POST", f"{path}/cancel")
    return path


def record_verdicts(service):
    verdicts = {}
    rows = {name: row for name, (_, row) in inputs.CALIBRATIONS.items()} | {"drifted": checked}
    for name, row in rows.items():
        verdicts[name] = []
        for n, max_error in enumerate([None, 0.001, 0.15, 0.15, 0.15, 0.3, 0.3, 0.3], 300):
            request = row(n) | {"calibration": name, "max_error": max_error, "cache": "off"}
            del request["label"]
            verdicts[name].append({"request": request, "reply": outcome(service, request)})
        is_certified = any(each["reply"]["guarantee"] for each in verdicts[name])
        assert is_certified == (name != "drifted"), name
    return verdicts


def read_everything(service, jobs):
    paths = ["/v1/calibrations", "/v1/audits", *jobs.values()]
    for name in ("done", "baseline", "cancelled"):
        paths += [f"{jobs[name]}/results", f"{jobs[name]}/report"]
    paths.append(f"{jobs['done']}/difference?baseline={jobs['baseline'].rpartition('/')[2]}")
    for name in [*inputs.CALIBRATIONS, "watched", "drifted", "reviewed"]:
        parts = ["", "/labels", "/versions", "/versions/1", "/review"]
        paths += [f"/v1/calibrations/{name}{part}" for part in parts]
    paths += ["/v1/calibrations/watched/versions/2", "/v1/calibrations/reviewed/fine-tuning"]
    return {path: call(service, "GET", path) for path in paths}


def record_surface(recording, folder, python, checkout):
    listed = re.findall(r"(?m)^  (\w+)  ", _output(python, "--help").partition("Commands:")[2])
    commands = ["venire", *(f"venire {name}" for name in listed)]
    config = recording.config_with_every_key()
    with serving(folder, config, python=python) as service:
        telemetry = surface.telemetry_surface(service)
    surfaces = {
        "commands": surface.command_surface(python, commands) | {"names": commands},
        "telemetry": telemetry,
        "python": surface.python_client_surface(python, checkout),
        "typescript": surface.typescript_client_surface(checkout),
    }
    recording.write("surface", surfaces)


def _calibrate(service, name, scope, rows):
    path = f"/v1/calibrations/{name}"
    call(service, "PUT", path, json=scope)
    upload(service, f"{path}/labels", rows)
    call(service, "POST", f"{path}/fit")
    state = finished(service, path)
    assert state["state"] == "ready", state


def _rows(numbers, **fields):
    return [checked(n) | {"task": "check", "custom_id": f"row-{n}"} | fields for n in numbers]


def _batch(service, rows):
    return f"/v1/batches/{upload(service, '/v1/batches', rows)['id']}"


def _output(python, *arguments):
    return subprocess.check_output([python, "-m", "venire", *arguments], text=True)


if __name__ == "__main__":
    main()
