import re
from collections import Counter

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, check, fair, judge_of, judges
from tests.workflows.batches.driving import Batch, counts, one_judge, post


@pytest.fixture
def redis():
    with RedisServer("--appendonly", "yes") as server:
        yield server


@pytest.fixture
def vendor():
    with ScriptedVendor(fair) as vendor:
        yield vendor


def test_a_killed_replicas_rows_get_one_result_and_no_ballot_is_paid_twice(tmp_path, redis, vendor):
    def number(call):
        return int(re.search(r"GOOD (\d+)", call.user)[1])

    def replica(key, **options):
        config = judges(vendor, ["gpt", "llama"], max_concurrency=8)
        config["jobs"] = {"lease_seconds": 2}
        return Service(tmp_path, config, redis_url=redis.url, env={"SCRIPTED_KEY": key}, **options)

    def is_cut_off(call):
        is_doomed = call.headers["authorization"] == "Bearer doomed"
        return is_doomed and judge_of(call) == "llama" and number(call) >= 10

    vendor.script = lambda call: Reply(hang=True) if is_cut_off(call) else fair(call)
    with replica("doomed") as doomed:
        batch = Batch(doomed, [check(f"GOOD {n}", custom_id=n) for n in range(60)])
        # Ten rows are done, and six have one of their two ballots.
        wait_until(lambda: len(redis.client().keys("venire:ballot:*")) == 2 * 10 + 6)
        with replica("survivor") as batch.service:
            batch.until(lambda state: state["counts"]["decided"] == 54)
            doomed.kill()

            assert batch.done()["counts"] == counts(60, decided=60)
            results = batch.results()
            assert batch.service.metric("venire_job_takeovers_total") >= 6

    assert [result["custom_id"] for result in results] == [str(n) for n in range(60)]
    assert {len(result["evaluation"]["ballots"]) for result in results} == {2}
    paid = Counter((call.model, number(call)) for call in vendor.calls if not is_cut_off(call))
    assert (len(paid), set(paid.values())) == (120, {1})


def test_a_batch_waits_out_a_vendors_outage_and_then_rediss(tmp_path, redis, vendor):
    vendor.script = lambda call: Reply(status=503)
    with Service(tmp_path, one_judge(vendor, max_concurrency=8), redis_url=redis.url) as service:
        batch = Batch(service, [check() for _ in range(40)])
        state = batch.until(lambda state: state["waiting"])
        assert (state["counts"], state["waiting"]) == (
            counts(40),
            "Too few judges answered (gpt: unavailable).",
        )

        redis.kill()
        for reply in (batch.get(), batch.get("/results"), post(service, [check()])):
            assert (reply.status_code, reply.json()["code"]) == (503, "store_unavailable")
        vendor.script = fair
        redis.restart()

        state = batch.done()
        assert (state["counts"], state["waiting"]) == (counts(40, decided=40), None)


def test_rows_meet_only_the_judges_they_were_accepted_for(tmp_path, redis, vendor):
    def replica(judge, **options):
        return Service(tmp_path, one_judge(vendor, judge), redis_url=redis.url, **options)

    def retired(call):
        return Reply(status=401) if "late" in call.user and judge_of(call) == "gpt" else fair(call)

    vendor.script = retired
    api, worker, other = (
        replica("gpt", arguments=["--no-worker"]),
        replica("gpt", command="worker"),
        replica("llama"),
    )
    with api, worker, other:
        batch = Batch(api, [check(), check("GOOD late")])
        batch.done()
        assert worker.metric("venire_job_rows_total") == 2
        assert worker.client.get("/v1/batches").status_code == 404
        worker.process.terminate()
        assert worker.process.wait(30) == 0

        untouched, theirs = Batch(api, [check()]), Batch(other, [check()])
        theirs.done()
        assert untouched.now()["state"] == "queued"

        batch.service = other
        assert batch.post("/retry").json()["code"] == "judges_changed"
        assert not batch.now()["mixed_judges"]
        batch.post("/retry", allow_new_judges=True)
        state = batch.done()
        assert (state["mixed_judges"], state["panels"]) == (True, {"default": ["llama-3.3-70b"]})
        seated = [result["evaluation"]["panel"]["seated"] for result in batch.results()]
        assert seated == [["gpt"], ["llama"]]
        assert "mixed_judges" in [note["code"] for note in batch.get("/report").json()["notes"]]
