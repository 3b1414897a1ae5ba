"""What a fit or a batch is said to cost is what it costs, and what is deleted costs no more."""

import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.service import Service, ballot, fair
from tests.workflows.batches.driving import Batch, post
from tests.workflows.calibrations.labelling import Calibration, config, item, labels, skilled
from tests.workflows.calibrations.test_fits import held_until


def stored_text(redis):
    """All that calibrations and jobs keep in hashes, unpacked."""
    client, text = redis.client(), b""
    for key in client.scan_iter("venire:{*", _type="hash"):
        for value in client.hvals(key):
            with suppress(zlib.error):
                text += zlib.decompress(value)
            text += value
    return text


def settled(calibration):
    return wait_until(lambda: (s := calibration.state())["state"] != "fitting" and s, seconds=120)


def test_one_fit_runs_however_many_are_posted_at_once(new, fitted, vendor, redis):
    vendor.script = held_until(gate := threading.Event())
    new.define().add(labels(30, start=5900))
    calls = len(vendor.calls)

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: new.call("POST", "/fit"), range(8)))
    jobs = redis.client().keys("venire:{jobs}:*:fit_*:head")
    gate.set()

    assert ({reply.status_code for reply in replies}, len(jobs)) == ({202}, 1)
    state = settled(new)
    assert (state["version"], state["fit"]["usage"]["calls"]) == (1, 90)
    assert len(vendor.calls) - calls == 90


def test_deleting_a_calibration_in_mid_fit_erases_its_text_and_stops_its_calls(new, vendor, redis):
    vendor.script = held_until(gate := threading.Event())
    new.define().add([item(f"secret {n}", label="pass") for n in range(30)])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: new.call("POST", "/fit"), range(4)))
    wait_until(lambda: vendor.in_flight.total() == 3)
    assert b"secret 7" in stored_text(redis)

    new.call("DELETE")

    assert b"secret" not in stored_text(redis)
    wait_until(lambda: new.service.metric("venire_job_rows_in_flight") == 0)
    calls = len(vendor.calls)
    gate.set()
    time.sleep(0.5)
    assert len(vendor.calls) == calls


def test_a_label_deleted_in_mid_fit_is_erased_and_the_fit_goes_on_without(new, vendor, redis):
    vendor.script = held_until(gate := threading.Event())
    rows = [item("private", label=label, note=f"private {label}") for label in ("pass", "fail")]
    new.define().add([*labels(24, start=5100), *rows], replace=True)
    new.call("POST", "/fit")
    assert stored_text(redis).count(b"private pass") >= 2

    new.call("DELETE", f"/labels/{new.labels()[-1]['id']}")

    assert b"private" not in stored_text(redis)
    gate.set()
    assert settled(new)["report"]["labels"] == 24


def test_a_label_deleted_in_mid_fit_is_erased_from_a_full_redis_too(tmp_path, vendor):
    vendor.script = held_until(gate := threading.Event())
    with RedisServer() as redis, Service(tmp_path, config(vendor), redis_url=redis.url) as service:
        full = Calibration(service, "full").define()
        full.add([*labels(24), item("private", label="pass")])
        full.call("POST", "/fit")
        path = f"/labels/{full.labels()[-1]['id']}"
        redis.client().config_set("maxmemory", 1)

        full.call("DELETE", path)

        left = stored_text(redis)
        gate.set()
    assert (b"item 7" in left, b"private" in left) == (True, False)


def test_a_fits_dry_run_counts_its_calls_and_makes_none(new, vendor):
    new.define()
    for start, expected in ((5200, 24 * 3), (5300, (1 + 24) * 3)):
        new.add(labels(24, start=start))
        before, calls = new.state(), len(vendor.calls)

        estimate = new.call("POST", "/fit", params={"dry_run": "true"}).json()

        assert (new.state()["fit"], estimate["rows"]) == (before["fit"], before["labels"])
        if before["version"] is None:  # once there is one, drift checks make calls of their own
            assert len(vendor.calls) == calls
            assert new.fit()["fit"]["usage"]["calls"] == expected
        assert 3 <= estimate["usage"]["calls"] <= expected
    assert new.call("POST", "/fit", params={"dryrun": "true"}).status_code == 422


def test_reworded_criteria_keep_the_labels_and_serve_from_the_next_fit(new, vendor):
    def put(**scope):
        return new.call("PUT", json={"task": "check"} | scope, params={"keep_labels": "true"})

    def criteria_shown(output):
        assert new.evaluate(output).status_code == 200
        call = next(call for call in vendor.calls if output in call.user)
        return [each for each in ("Old words.", "New words.") if each in call.system + call.user]

    new.define(criteria="Old words.").add(labels(24, start=5400))
    new.fit()

    state = put(criteria="New words.").json()

    assert (state["labels"], state["served_scope"]["criteria"]) == (24, "Old words.")
    assert criteria_shown("GOOD, before") == ["Old words."]
    assert new.add(new.labels())["duplicates"] == 24
    assert put(criteria="Third.", rubric="tone").json()["field"] == "rubric"
    assert new.fit()["fit"]["usage"]["calls"] == 24 * 3
    assert criteria_shown("GOOD, after") == ["New words."]


def estimated_and_spent(service, rows):
    estimate = post(service, rows, params={"dry_run": "true"}).json()
    least, most = estimate["least_usage"] or estimate["usage"], estimate["usage"]
    return least["calls"], Batch(service, rows).done()["usage"]["calls"], most["calls"]


def test_an_estimate_holds_every_round_of_a_ranking(service):
    rows = [{"task": "rank", "candidates": [{"output": f"ranked {n}"} for n in range(5)]}]

    least, spent, most = estimated_and_spent(service, rows)

    assert (least, most) == (2 * 6, 10 * 6)
    assert least < spent <= most
    assert estimated_and_spent(service, rows) == (0, 0, 0)


def test_an_estimate_holds_every_step_of_a_cascade(new, service, vendor):
    new.define(cascade=True).add(labels(120))
    new.fit()
    vendor.script = lambda call: ballot("cannot_judge") if "unclear" in call.user else skilled(call)
    rows = [item(f"unclear {n}", calibration=new.name) for n in range(4)]

    least, spent, most = estimated_and_spent(service, rows)

    assert least < spent == most == 4 * 3


@pytest.mark.usefixtures("fitted")
def test_an_estimate_counts_the_answer_and_the_verdict_that_rests_on_it(service, vendor):
    vendor.script = fair
    row = item("GOOD sum", task="check", input="Two and two?")
    Batch(service, [row]).done()

    assert estimated_and_spent(service, [row | {"answer_first": True}]) == (6, 6, 6)
