import asyncio
import threading
from dataclasses import replace

import msgspec

from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import judge_of
from tests.workflows.batches.driving import Batch
from tests.workflows.calibrations.labelling import item, labels, skilled
from venire._schema.api.calibration import Calibration
from venire._schema.api.seal import sealed


def held_until(gate):
    async def script(call):
        await asyncio.to_thread(gate.wait, 60)
        return skilled(call)

    return script


def test_a_fit_weighs_the_best_judge_most_and_says_what_it_spent(fitted):
    state = fitted.state()

    weights = {name: judge["weight"] for name, judge in state["report"]["judges"].items()}
    assert max(weights, key=weights.get) == "gpt"
    assert (state["version"], state["labels"], state["fit"]["judged"]) == (1, 120, 120)
    assert state["fit"]["usage"]["calls"] > 0
    assert state["report"]["cost_per_verdict_usd"] > 0


def test_a_request_gets_its_scope_and_a_guarantee_from_the_calibration(fitted):
    reply = fitted.evaluate("GOOD", max_error=0.15).json()

    assert (reply["task"], reply["verdict"]) == ("check", "pass")
    assert reply["confidence_source"] == "calibrated"
    assert (reply["guarantee"]["calibration"], reply["guarantee"]["version"]) == ("fitted", 1)
    assert (
        fitted.evaluate("GOOD", max_error=0.0001).json()["abstention"]["reason"] == "not_certified"
    )
    assert fitted.evaluate("GOOD", criteria="Other.").json()["field"] == "criteria"
    assert fitted.evaluate("GOOD", calibration="fitted@2").json()["code"] == "unknown_calibration"


def test_a_large_item_is_judged_like_any_other(fitted):
    assert fitted.evaluate("GOOD " + "word " * 30_000).json()["verdict"] == "pass"


def test_a_refit_pays_for_new_labels_alone_and_can_be_rolled_back(new, fitted, redis):
    def version(**fields):
        return new.evaluate("GOOD", max_error=0.3, **fields).json()["guarantee"]["version"]

    new.define().add(labels(60))
    assert new.fit()["fit"]["usage"]["calls"] == 3, "one label shows which models answer today"
    assert version() == 1
    # The drift check may pay for a random label before the fit does.
    new.add([row | {"sampling": "targeted"} for row in labels(2, start=1000)])

    assert new.fit()["fit"]["usage"]["calls"] == (1 + 2) * 3
    assert (version(), version(calibration=f"{new.name}@1")) == (2, 1)
    assert new.call("POST", "/versions/1/activate").json()["version"] == version() == 1
    listed = new.call("GET", "/versions").json()["versions"]
    assert [(v["version"], v["active"], v["labels"]) for v in listed] == [
        (2, False, 62),
        (1, True, 60),
    ]
    assert [new.call("POST", f"/versions/{v}/activate").status_code for v in "3x"] == [404, 404]
    wait_until(lambda: not redis.client().keys("venire:{jobs}:*:fit_*"))


def test_a_refit_asks_again_where_a_vendor_has_changed_its_model(new, vendor):
    def served(call):
        return replace(skilled(call), served_model="gpt-next" if judge_of(call) == "gpt" else None)

    new.define().add(labels(30, start=4000))
    new.fit()
    vendor.script = served

    state = new.fit()

    assert state["fit"]["usage"]["calls"] == 30 + 2
    assert state["report"]["judges"]["gpt"]["served_models"] == ["gpt-next"]
    assert new.evaluate("GOOD, of late", max_error=0.3).json()["guarantee"]["version"] == 2


def test_a_repeated_item_weighs_as_often_as_it_was_drawn(new, fitted):
    new.define().add(labels(100) + [item("GOOD, but canned", label="fail")] * 50)

    state = new.fit()

    assert (state["labels"], state["report"]["held_out"]) == (101, 101)
    assert state["report"]["panel"]["accuracy"] <= 2 / 3
    refusal = new.evaluate("GOOD, but canned", max_error=0.1).json()["abstention"]
    assert refusal["reason"] == "not_certified"


def test_the_state_shows_the_served_scope_until_a_changed_one_is_fitted(new, fitted):
    new.define().add(labels(30))
    new.fit()

    state = new.define(method="split").state()

    assert (state["scope"]["method"], state["served_scope"]["method"]) == ("split", "cross_fit")
    [warning] = state["warnings"]
    assert (warning["code"], "`method`" in warning["detail"]) == ("scope_changed", True)
    state = new.fit()
    assert (state["served_scope"], state["warnings"]) == (None, [])
    assert new.call("POST", "/versions/1/activate").json()["served_scope"]["method"] == "cross_fit"


def test_too_few_labels_or_one_class_get_a_clear_message(new, fitted):
    passes = labels(60)[1::2]
    new.define().add(passes[:5])
    assert "at least 20 labels, and there are 5" in new.call("POST", "/fit").json()["detail"]

    new.add(passes)
    state = new.fit()

    assert (state["state"], state["version"], state["labels"]) == ("failed", None, 30)
    assert "both classes" in state["error"]["detail"]


def test_scores_and_pairs_are_fitted_too(new):
    rows = [item(f"{'GOOD' if n % 2 else 'poor'} s{n}", label=1 + 4 * (n % 2)) for n in range(24)]
    new.define("score").add(rows)
    assert new.fit()["state"] == "ready"
    assert new.evaluate("GOOD").json()["score"]["interval"]

    new.call("DELETE")
    pairs = [[{"output": f"GOOD {n}"}, {"output": "poor"}] for n in range(24)]
    rows = [{"candidates": p[:: (-1) ** n], "label": "ab"[n % 2]} for n, p in enumerate(pairs)]
    new.define("compare").add(rows)
    assert new.fit()["state"] == "ready"
    assert new.evaluate("", candidates=pairs[0][::-1]).json()["verdict"] == "b"


def test_a_cancelled_fit_is_over_once_its_calls_land_and_leaves_no_job(new, vendor, redis):
    vendor.script = held_until(gate := threading.Event())
    new.define().add(labels(20, start=2000))
    started = [new.call("POST", "/fit").json() for _ in range(2)]
    wait_until(vendor.in_flight.total)

    cancelled = new.call("POST", "/fit/cancel").json()
    copies = redis.client().keys("venire:{jobs}:*:fit_*:inputs")
    gate.set()

    assert started[0]["fit"]["started_at"] == started[1]["fit"]["started_at"]
    assert (started[0]["state"], cancelled["state"], copies) == ("fitting", "fitting", [])
    assert "still with the judges" in cancelled["fit"]["waiting"]
    wait_until(lambda: new.state()["state"] == "empty")
    assert (vendor.in_flight.total(), new.state()["fit"]) == (0, None)
    assert not redis.client().keys("venire:{jobs}:*:fit_*")


def test_an_import_is_checked_and_safe_to_repeat(new, fitted):
    version = fitted.export()

    for damage in ({"format": 2}, {"seats": 99}, {"benches": []}):
        assert new.load(version | damage).status_code == 422
    assert new.load(version | {"materials": [["reference"]]}).json()["field"] == "digest"
    assert [new.load(version).json()["version"] for _ in range(2)] == [1, 1]
    assert new.export() == version | {"name": new.name}
    assert "GOOD" not in str(version)
    assert "127.0.0.1" not in str(version)
    assert new.evaluate("GOOD", max_error=0.15).json()["guarantee"]["calibration"] == new.name


def test_a_batch_keeps_to_the_version_that_it_was_accepted_with(new, fitted, service, vendor):
    version = fitted.export()
    new.load(version)
    vendor.script = held_until(gate := threading.Event())
    row = {"calibration": new.name, "max_error": 0.15, "label": "pass"}
    # More rows than the judges have slots, so that some begin after the change.
    rows = [item(f"GOOD b{n % 5}", **row) for n in range(220)]
    batch = Batch(service, [*rows, item("GOOD", calibration="none")])

    other = sealed(msgspec.convert(version | {"seats_conflicted": True}, Calibration))
    assert new.load(msgspec.to_builtins(other)).json()["version"] == 2
    gate.set()
    batch.done()

    *results, unknown = batch.results()
    assert {each["evaluation"]["guarantee"]["version"] for each in results} == {1}
    assert unknown["error"]["code"] == "unknown_calibration"


def test_a_key_refused_on_a_few_labels_is_named_but_does_not_stop_the_fit(new, fitted, vendor):
    def script(call):
        is_refused = judge_of(call) == "claude" and "item 3000" in call.user
        return Reply(status=401) if is_refused else skilled(call)

    vendor.script = script
    new.define().add(labels(60) + labels(1, start=3000))

    state = new.fit()

    assert state["state"] == "ready"
    assert "`claude` failed as `unauthorized` on 1 of 61" in state["warnings"][0]["detail"]
