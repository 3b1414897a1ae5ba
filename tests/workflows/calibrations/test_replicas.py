import json

from tests.support.redis_servers import RedisCluster, wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import Service, ballot, judge_of
from tests.workflows.calibrations.labelling import Calibration, config, item, labels, skilled


def test_another_replica_follows_versions_and_says_why_one_is_stale(
    tmp_path, new, fitted, vendor, redis
):
    changed = config(vendor)
    changed["judges"]["claude"]["max_output_tokens"] = 999
    new.define().add(labels(60))
    new.load(fitted.export())

    with Service(tmp_path, changed, redis_url=redis.url) as replica:
        there = Calibration(replica, new.name)
        wait_until(lambda: replica.metric("venire_calibrations_stale") >= 2)
        state = there.state()
        assert (state["state"], "`claude`" in state["stale"]) == ("stale", True)
        assert "`claude`" in there.evaluate("GOOD", max_error=0.3).json()["abstention"]["detail"]
        assert "calibration_stale" in str(there.evaluate("GOOD").json()["warnings"])
        assert new.evaluate("GOOD", max_error=0.3).json()["guarantee"]["version"] == 1

        refitted = there.fit()
        assert (refitted["state"], refitted["fit"]["usage"]["calls"]) == ("ready", 60 + 2)
        wait_until(lambda: new.evaluate("GOOD", max_error=0.3).json()["status"] == "abstained")
        new.call("DELETE")
        wait_until(lambda: there.evaluate("GOOD").status_code == 422)

        there.define().add(labels(60))
        there.fit()
        vendor.script = lambda c: Reply(status=404) if judge_of(c) == "gemini" else skilled(c)
        there.add(labels(20, start=4000))
        state = there.fit()
        assert (state["state"], state["version"]) == ("ready", 2)
        assert "`gemini` is retired, so the fit leaves it out" in str(state["warnings"])
        reply = there.evaluate("GOOD", max_error=0.3).json()
        assert (reply["guarantee"]["version"], len(reply["ballots"])) == (2, 2)


def test_a_cluster_keeps_tenants_apart_warns_of_loss_and_mounts_need_no_redis(
    tmp_path, fitted, vendor
):
    (tmp_path / "v.json").write_text(json.dumps(fitted.export()))
    settings = config(vendor, calibrations={"held": {"file": "v.json", "tenants": ["one"]}})
    keys = {"VENIRE_API_KEYS": "one:k1,two:k2"}
    cluster = RedisCluster().__enter__()
    with Service(tmp_path, settings, redis_url=cluster.url, env=keys) as service:
        ours, theirs = (Calibration(service, "shared", key) for key in ("k1", "k2"))
        held = Calibration(service, "held", "k1")
        try:
            receipt = ours.define().add(labels(24))
            assert [each["code"] for each in receipt["warnings"]] == ["labels_may_be_lost"]
            assert ours.fit()["state"] == "ready"
            assert theirs.call("GET").status_code == 404
            assert theirs.evaluate("GOOD").json()["code"] == "unknown_calibration"
            assert Calibration(service, "held", "k2").evaluate("GOOD").status_code == 422
            assert held.post(labels(1)).json()["code"] == "calibration_mounted"
        finally:
            cluster.__exit__(None, None, None)

        assert ours.post(labels(1)).json()["code"] == "store_unavailable"
        assert ours.evaluate("GOOD").json()["confidence_source"] == "calibrated"
        assert theirs.evaluate("GOOD").json()["code"] == "store_unavailable"
        assert held.evaluate("GOOD", max_error=0.15).json()["guarantee"]["calibration"] == "held"


def test_familiarity_is_read_once_by_a_stand_in_and_never_made_up(tmp_path, new, vendor):
    def echo(call):
        prefix, whole = ({"<s>": None, "p": -1.0} for _ in range(2))
        whole["text"] = -1.0 if "plain" in call.user else -3.0
        choices = [
            {"index": i, "logprobs": {"tokens": [*odds], "token_logprobs": [*odds.values()]}}
            for i, odds in enumerate((prefix, whole))
        ]
        return Reply(
            body={"choices": choices, "usage": {"prompt_tokens": 5, "completion_tokens": 0}}
        )

    def fooled(call):
        """It passes whatever is familiar, and only unfamiliar items are truly good."""
        return echo(call) if call.wire == "completions" else ballot("pass")

    assert (
        new.call("PUT", json={"task": "check", "familiarity": True}).json()["field"]
        == "familiarity"
    )
    vendor.script = fooled
    settings = config(vendor, panels={"default": {"judges": ["gpt", "claude"]}})
    settings["judges"]["reader"] = {"provider": "vllm", "model": "m", "base_url": vendor.base_url()}
    for name in ("gpt", "claude"):
        settings["judges"][name]["familiarity_from"] = "reader"
    rows = [item(f"{('plain', 'novel')[n % 2]} {n // 2}", label=bool(n % 2)) for n in range(60)]

    with Service(tmp_path, settings) as service:
        familiar = Calibration(service, "familiar").define(familiarity=True)
        familiar.add(rows)
        state = familiar.fit()
        assert state["report"]["terms"] == ["length", "familiarity"]
        assert state["fit"]["usage"]["calls"] == 180

        reply = familiar.evaluate("plain 77", max_error=0.2).json()
        assert (reply["verdict"], reply["usage"]["calls"]) == ("fail", 3)
        assert "familiarity" in [each["kind"] for each in reply["score"]["adjustments"]]
        assert familiar.evaluate("plain 77", max_error=0.3).json()["usage"]["calls"] == 0

        vendor.script = lambda c: Reply(status=503) if c.wire == "completions" else fooled(c)
        abstention = familiar.evaluate("novel 78", max_error=0.2).json()["abstention"]
        assert "Familiarity could not be measured" in abstention["detail"]
        vendor.script = fooled
        assert familiar.evaluate("novel 78", max_error=0.2).json()["verdict"] == "pass"
