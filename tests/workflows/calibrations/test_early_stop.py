"""The early stop and the bound on false passes, through the service and the commands."""

import json
import re

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import Service, ballot, compare, judge_of, run_venire
from tests.workflows.calibrations.labelling import Calibration, config, item, labels, skilled
from tests.workflows.calibrations.test_drift import altered, causes, drift_once, is_withdrawn, noisy


@pytest.fixture(scope="module")
def early(service):
    calibration = Calibration(service, "early").define(early_stop=True)
    calibration.add(labels(120))
    assert calibration.fit()["state"] == "ready"
    return calibration


def test_a_clear_item_is_certified_on_fewer_calls_and_its_cost_is_told_by_judge(early):
    reply = early.evaluate("GOOD, clearly", max_error=0.15, max_false_pass=0.2).json()

    assert (reply["verdict"], reply["panel"]["seated"]) == ("pass", ["gpt"])
    assert (reply["guarantee"]["max_error"], reply["guarantee"]["max_false_pass"]) == (0.15, 0.2)
    assert reply["usage"]["by_judge"]["gpt"]["cost_usd"] == reply["usage"]["cost_usd"] > 0


def test_a_dry_run_gives_the_range_from_one_judge_to_all(early, service):
    row = json.dumps(item("GOOD, to be priced", calibration="early", max_error=0.15))
    estimate = service.client.post("/v1/batches?dry_run=true", content=row).json()

    assert (estimate["least_usage"]["calls"], estimate["usage"]["calls"]) == (1, 3)


def test_a_short_deadline_has_the_rest_asked_at_once_and_changes_no_outcome(early, vendor):
    """The first judge is slow and cannot tell. After the second, the bar is out of reach."""
    slow = ballot("cannot_judge", delay=1.5)
    vendor.script = lambda call: slow if judge_of(call) == "gpt" else skilled(call)
    patient, hurried = (
        early.evaluate("GOOD", min_confidence=0.999999, timeout_seconds=seconds, cache="off").json()
        for seconds in (60, 5)
    )

    assert (len(hurried["panel"]["seated"]), hurried["usage"]["calls"]) == (2, 3)
    assert (hurried["panel"], hurried["score"]) == (patient["panel"], patient["score"])


def test_the_first_judges_outage_is_served_by_the_seating_without_it(early, vendor):
    vendor.script = lambda call: Reply(status=400) if judge_of(call) == "gpt" else skilled(call)
    reply = early.evaluate("GOOD, without one", max_error=0.3).json()

    assert (reply["verdict"], reply["guarantee"]["max_error"]) == ("pass", 0.3)
    assert "gpt" not in reply["panel"]["seated"]


def test_its_first_judge_turned_to_noise_withdraws_the_guarantee(service, vendor):
    calibration = Calibration(service, "early-drift").define(early_stop=True)
    calibration.add(labels(120))
    calibration.fit()
    vendor.script = noisy("gpt")
    calibration.add(labels(40, start=7000))
    drift = drift_once(calibration, lambda drift: drift["withdrawn"])
    vendor.script = skilled

    assert "gpt" in [each["judge"] for each in drift["alarms"] if each["withdraws"]]
    wait_until(lambda: is_withdrawn(calibration))


def slipping(call):
    """`gpt` errs on the harder items. The judges never err together, so the pool is right."""
    number = int(re.search(r"(?:item|harder) (\d+)", call.user)[1])
    erring = "gpt" if "harder" in call.user else {0: "claude", 1: "gemini"}.get(number % 11)
    return ballot("pass" if ("GOOD" in call.user) != (judge_of(call) == erring) else "fail")


@pytest.mark.parametrize("serves_early_stop", [True, False])
def test_a_refit_finds_its_first_judges_decline_and_withdraws_what_rests_on_that_judge(
    new, early, fitted, vendor, serves_early_stop
):
    vendor.script, serving = slipping, early if serves_early_stop else fitted
    new.define(early_stop=True).add(labels(200, start=40000))
    new.load(altered(serving.export(), prompt="stale, so that no label is counted"))
    new.add([item(f"poor harder {n}", label="fail") for n in range(3)])
    new.add([item(f"GOOD harder {n}", label="pass") for n in range(3)])

    state = new.fit()

    assert "first judge, `gpt`, is wrong on 100% of the latest 6" in state["error"]["detail"]
    assert causes(state["drift"]) == {("judge_error", "gpt")}
    assert state["drift"]["withdrawn"] == serves_early_stop


def test_a_judge_with_an_alarm_that_comes_to_be_first_withdraws_with_no_new_label(tmp_path, vendor):
    tables = config(vendor)
    with RedisServer() as redis:
        with Service(tmp_path, tables, redis_url=redis.url) as service:
            calibration = Calibration(service, "moved-up").define(early_stop=True)
            calibration.add(labels(120))
            calibration.fit()
            without = next(b for b in calibration.export()["benches"] if b["absent"] == ["gpt"])
            second = without["lead_model"]["order"][0]
            vendor.script = lambda call: (
                ballot("fail" if "GOOD" in call.user else "pass")
                if judge_of(call) == second
                else skilled(call)
            )
            calibration.add(labels(30, start=7000))
            drift = drift_once(calibration, lambda drift: drift["labels"] == 30)
            assert (("judge_error", second) in causes(drift), drift["withdrawn"]) == (True, False)

        del tables["judges"]["gpt"]
        with Service(tmp_path, tables, redis_url=redis.url) as service:
            calibration = Calibration(service, "moved-up")
            # It tests nothing, but brings the monitor's next turn forward.
            calibration.add([item("GOOD, picked", label="pass", sampling="targeted")])
            drift = drift_once(calibration, lambda drift: drift["withdrawn"])

    assert [each["judge"] for each in drift["alarms"] if each["withdraws"]] == [second]
    assert drift["labels"] == 30


def test_where_a_tie_goes_either_way_no_tie_label_is_disputed(service):
    calibration = Calibration(service, "either").define("compare", ties="either", early_stop=True)
    said = ["b", "tie", "tie", "tie", *["a"] * 36]
    calibration.add([compare() | {"label": label} for label in said])
    calibration.fit()

    disputes = calibration.call("GET", "/disputes").json()["disputes"]
    assert [each["label"] for each in disputes] == ["b"]


def test_the_commands_set_the_scope_show_the_pools_and_refuse_a_hopeless_bound(tmp_path, vendor):
    (file := tmp_path / "cheap.jsonl").write_text("\n".join(map(json.dumps, labels(60))))
    flags = ["--early-stop", "--target-error", "15%"]
    run = run_venire(tmp_path, "calibrate", file, *flags, config=config(vendor))

    assert run.returncode == 0, run.stderr
    for shown in ("What each judge costs", "Bounds on false passes", "(chosen)"):
        assert shown in run.stdout
    flags = ["--calibration", "cheap", "--max-false-pass", "1%"]
    run = run_venire(tmp_path, "judge", file, *flags, config=config(vendor))
    assert "certifies no `max_false_pass` of 0.01" in " ".join(run.stderr.split())
