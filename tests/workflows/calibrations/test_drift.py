"""Drift, on the real service."""

import asyncio
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import msgspec
import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import Service, ballot, judge_of
from tests.workflows.calibrations.labelling import Calibration, config, labels, skilled
from venire._schema.api.calibration import Calibration as Version
from venire._schema.api.seal import sealed


def noisy(judge):
    def script(call):
        if judge_of(call) != judge:
            return skilled(call)
        return ballot(Random(re.search(r"item \d+", call.user)[0]).choice(["pass", "fail"]))

    return script


def harder(count, start):
    """The panel is wrong on about half, and nothing in an item tells which."""
    rows = enumerate(labels(count, start))
    return [row | {"label": "pass" if n % 4 < 2 else "fail"} for n, row in rows]


def altered(export, **fields):
    """As if another fit had made it."""
    version = sealed(msgspec.convert(export | fields, Version))
    return json.loads(msgspec.json.encode(version))


def is_withdrawn(calibration, suffix=""):
    reply = calibration.evaluate("GOOD", max_error=0.15, calibration=calibration.name + suffix)
    return reason(reply) == "not_certified" and "has drifted" in reply.text


def drift_once(calibration, condition):
    return wait_until(lambda: condition(d := calibration.state()["drift"]) and d, seconds=60)


def causes(drift):
    return {(alarm["kind"], alarm["judge"]) for alarm in drift["alarms"]}


def reason(reply):
    return (reply.json()["abstention"] or {}).get("reason")


@pytest.fixture(scope="module")
def replicas(tmp_path_factory, vendor):
    folder = tmp_path_factory.mktemp("drift")
    with RedisServer() as redis:
        first, second = (Service(folder, config(vendor), redis_url=redis.url) for _ in range(2))
        with first, second:
            yield first, second


@pytest.fixture(scope="module")
def vigilant(tmp_path_factory, vendor):
    settings = config(vendor, drift={"canary_seconds": 1, "canary_labels": 40, "refit": True})
    with Service(tmp_path_factory.mktemp("vigilant"), settings) as service:
        yield service


def test_a_judge_turned_to_noise_alerts_within_100_labels_until_a_new_fit(replicas, vendor):
    def total(metric, **labels):
        return sum(replica.metric(metric, **labels) for replica in replicas)

    here, there = (Calibration(replica, "support") for replica in replicas)
    here.define().add(labels(120))
    here.fit()
    assert there.evaluate("GOOD", max_error=0.1).json()["guarantee"]

    steady = labels(60, start=91000)
    with ThreadPoolExecutor() as pool:
        list(pool.map(Calibration.add, [here, there] * 3, [steady[n % 3 :: 3] for n in range(6)]))
    here.add([row | {"sampling": "targeted"} for row in labels(10, start=91100)])
    drift_once(there, lambda drift: drift["labels"] >= 60)
    here.add([steady[0] | {"group": "amended"}], replace=True)
    here.add(labels(1, start=91200))
    drift = drift_once(there, lambda drift: drift["labels"] > 60)
    calls = sum(bool(re.search(r"item 91\d{3}", call.user)) for call in vendor.calls)
    assert (drift["labels"], calls) == (61, 3 * 61)
    assert (drift["alert"], drift["kendall_tau"] > 0.6) == (False, True)

    vendor.script = noisy("gpt")
    here.add(labels(100, start=2000))
    drift = drift_once(there, lambda drift: drift["labels"] == 161)
    assert {("judge_error", "gpt"), ("panel_error", None)} <= causes(drift)
    assert (drift["alert"], drift["withdrawn"], drift["judges"]["gpt"]["level"]) == (True, True, 1)
    for replica in (here, there):
        wait_until(lambda r=replica: reason(r.evaluate("GOOD", max_error=0.1)) == "not_certified")
    assert "calibration_drifted" in str(there.evaluate("GOOD").json()["warnings"])
    wait_until(lambda: total("venire_calibrations_alerting") == 2)
    assert total("venire_drift_alerts_total", kind="panel_error") == 1
    logged = [line for replica in replicas for line in replica.logs("drift_alert")]
    assert sorted(line["kind"] for line in logged) == sorted(a["kind"] for a in drift["alarms"])

    vendor.script = lambda call: ballot("fail")
    assert there.evaluate("GOOD while broken").json()["verdict"] == "fail"
    vendor.script = skilled
    state = here.fit()
    assert state["fit"]["usage"]["calls"] == 3 * 291, "no ballot from before the alarm is trusted"
    assert (state["drift"]["alert"], state["drift"]["labels"]) == (False, 0)
    wait_until(lambda: there.evaluate("GOOD", max_error=0.1).json()["guarantee"])
    assert there.evaluate("GOOD while broken", max_error=0.1).json()["verdict"] == "pass"
    assert reason(there.evaluate("GOOD", max_error=0.1, calibration="support@1")) == "not_certified"


def test_a_fit_restores_no_guarantee_until_the_labels_that_flatter_it_are_gone(new, fitted):
    new.define().add(labels(120))
    new.load(fitted.export())
    new.add(labels(20, start=120))
    drift_once(new, lambda drift: drift["labels"] == 20)
    new.add(recent := harder(30, start=5000))
    drift_once(new, lambda drift: drift["withdrawn"])

    state = new.fit()
    assert (state["state"], state["version"], state["drift"]["withdrawn"]) == ("failed", 1, True)
    assert re.search("latest 30 random labels.*Delete the old labels", state["error"]["detail"])

    new.call("DELETE", "/labels")
    new.add(labels(30))
    assert "No random label came after version 1 drifted" in new.fit()["error"]["detail"]
    assert is_withdrawn(new)

    new.call("DELETE", "/labels")
    new.add(recent)
    state = new.fit()
    assert (state["state"], state["version"], state["drift"]["withdrawn"]) == ("ready", 2, False)


def test_a_fit_is_refused_too_where_the_labels_have_yet_to_raise_the_alarm(new, fitted):
    new.define().add(labels(120))
    new.load(altered(fitted.export(), prompt="stale, so that no label is counted"))
    new.add(harder(30, start=5000))
    state = new.fit()
    assert (state["state"], state["version"], state["drift"]["labels"]) == ("failed", 1, 0)
    assert "latest 30 random labels" in state["error"]["detail"]


def test_no_other_version_and_no_import_escapes_a_withdrawal(new, fitted):
    def variant(cost):
        return altered(first, judges=[judge | {"call_cost_usd": cost} for judge in first["judges"]])

    new.define().add(labels(120))
    new.fit()
    first = new.export()
    for cost in (2, 3):
        new.load(variant(cost))
    new.call("POST", "/versions/2/activate")
    new.add(harder(30, start=5000))
    drift_once(new, lambda drift: drift["withdrawn"])
    assert all(is_withdrawn(new, f"@{number}") for number in (1, 2, 3))

    new.call("DELETE", "/labels")
    reordered = json.loads(json.dumps(first, sort_keys=True))
    for version, number in [(first, 1), (reordered, 1), (variant(3), 3), (variant(4), 4)]:
        state = new.load(version).json()
        assert (state["version"], state["drift"]["withdrawn"]) == (number, True)
        assert is_withdrawn(new)


def test_labels_that_no_judge_could_answer_are_tested_once_one_can(replicas, fitted, vendor):
    def is_counted():
        state = calibration.call("POST", "/versions/1/activate").json()  # calls the lookout
        return state["drift"]["labels"] and state["drift"]

    calibration = Calibration(replicas[0], "locked-out")
    calibration.load(fitted.export())
    vendor.script = lambda call: Reply(status=401)
    calibration.add(labels(1, start=93000))
    wait_until(lambda: sum("item 93000" in call.user for call in vendor.calls) >= 3, seconds=60)
    vendor.script = skilled
    drift = wait_until(is_counted, seconds=60)
    assert (drift["labels"], any(judge["n"] for judge in drift["judges"].values())) == (1, True)


def test_a_label_deleted_and_posted_again_counts_once(new, fitted):
    new.load(fitted.export())
    new.add(rows := labels(5))
    drift_once(new, lambda drift: drift["labels"] == 5)
    new.call("DELETE", f"/labels/{new.labels()[0]['id']}")
    new.add(rows)
    new.call("DELETE", "/labels")
    new.add([*rows, *labels(1, start=5)])
    assert drift_once(new, lambda drift: drift["labels"] > 5)["labels"] == 6


def test_without_labels_a_new_model_and_a_shift_alert_but_withdraw_nothing(new, fitted, vendor):
    def changed(call):
        is_new = judge_of(call) == "gemini"
        return ballot("pass", served_model="gemini-4") if is_new else skilled(call)

    new.load(fitted.export())
    vendor.script = changed
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(new.evaluate, (row["candidates"][0]["output"] for row in labels(200, 71000))))
    drift = drift_once(new, lambda drift: len(drift["alarms"]) >= 2)
    assert causes(drift) == {("served_model", "gemini"), ("votes", "gemini")}
    assert not drift["withdrawn"]
    assert reason(new.evaluate("GOOD by the new model", max_error=0.15)) == "not_certified"
    vendor.script = skilled
    assert new.evaluate("GOOD by the old model", max_error=0.15).json()["guarantee"]


def test_a_fit_under_way_begins_anew_after_an_alarm(new, fitted, vendor):
    async def script(call):
        if "live" in call.user:
            return ballot("pass", served_model="another")
        await asyncio.to_thread(alarmed.wait, 60)
        return skilled(call)

    alarmed, vendor.script = threading.Event(), script
    new.define().add(labels(24, start=92000))
    new.load(fitted.export())
    new.call("POST", "/fit")
    new.evaluate("live")
    drift_once(new, lambda drift: drift["alert"])
    alarmed.set()
    wait_until(lambda: new.state()["version"] == 2, seconds=60)
    calls = [call for call in vendor.calls if "poor item 92000" in call.user]
    assert sum(judge_of(call) == "gpt" for call in calls) == 2


def test_one_judges_outage_is_no_error_and_leaves_the_others_watched(replicas, fitted, vendor):
    calibration = Calibration(replicas[0], "outage")
    calibration.load(fitted.export())
    vendor.script = lambda call: Reply(status=503) if judge_of(call) == "gpt" else skilled(call)
    calibration.add(labels(3, start=8000))
    drift = drift_once(calibration, lambda drift: drift["labels"] == 3)
    assert (drift["panel"]["n"], drift["judges"]["gpt"]["n"]) == (0, 0)
    assert (drift["judges"]["claude"]["n"], drift["alert"]) == (3, False)


def test_a_canary_is_judged_afresh_and_withdraws_the_guarantee(vigilant, vendor):
    calibration = Calibration(vigilant, "canary").define()
    calibration.add(labels(60))
    calibration.fit()
    first = drift_once(calibration, lambda drift: drift["canary"])
    assert (first["canary"]["n"], first["alert"]) == (40, False)

    vendor.script = lambda call: ballot("pass")
    drift = drift_once(calibration, lambda drift: drift["alert"])
    assert (causes(drift), drift["withdrawn"], drift["labels"]) == ({("canary", None)}, True, 0)
    assert drift["canary"]["worse"] >= 10


def test_a_refit_serves_once_it_does_better_on_held_out_labels(vigilant, fitted, vendor):
    calibration = Calibration(vigilant, "mended").define()
    calibration.add(labels(120))
    calibration.load(fitted.export())
    vendor.script = noisy("gpt")
    calibration.add(labels(120, start=3000))
    state = wait_until(lambda: (s := calibration.state())["version"] == 2 and s, seconds=60)
    calibration.call("DELETE")
    judges = state["report"]["judges"]
    assert judges["gpt"]["weight"] < judges["claude"]["weight"]
    assert (state["report"]["labels"], state["drift"]["alert"]) == (180, False)


def test_a_refit_cannot_restore_a_guarantee_that_the_new_labels_belie(vigilant, fitted):
    calibration = Calibration(vigilant, "harder").define()
    calibration.add(labels(200))
    calibration.load(fitted.export())
    calibration.add([row | {"label": "fail"} for row in labels(60, start=5000)])
    drift = drift_once(calibration, lambda drift: drift["refit"])
    state = wait_until(lambda: (s := calibration.state())["state"] == "ready" and s)
    calibration.call("DELETE")
    assert (state["version"], drift["withdrawn"]) == (1, True)
    assert "held-out labels" in drift["refit"]["detail"]
