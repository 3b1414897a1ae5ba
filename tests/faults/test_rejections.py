"""A vendor rejects a call for good. Nothing tries it again, and nobody is told to."""

import pytest

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, check, compare, fair
from tests.workflows.batches.driving import Batch
from tests.workflows.calibrations.labelling import Calibration, labels

REJECTION = Reply(status=400, body={"error": {"message": "The tenant is frozen."}})
BROKEN = "mistral-large-4"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Its pool assembles itself from one key. The panel `chosen` has the same two judges."""
    config = {"panels": {"chosen": {"judges": ["mistral-small", "mistral-large"]}}}
    with ScriptedVendor() as vendor:
        env = {"MISTRAL_API_KEY": "made-up", "MISTRAL_BASE_URL": vendor.url}
        with Service(tmp_path_factory.mktemp("rejections"), config, env=env) as service:
            yield service, vendor


@pytest.fixture
def service(running):
    return running[0]


@pytest.fixture
def vendor(running):
    running[1].script = lambda call: REJECTION
    running[1].calls.clear()
    return running[1]


def test_the_caller_is_not_told_to_retry(service, vendor):
    reply = service.evaluate(check())
    problem = reply.json()
    assert (problem["code"], problem["retryable"]) == ("judges_misconfigured", False)
    assert "retry-after" not in reply.headers
    assert [(b["error"], b["rejected"]) for b in problem["ballots"]] == [("unavailable", True)] * 2
    assert len(vendor.calls) == 2
    assert "frozen" not in reply.text + service.output


def test_a_batch_tries_each_row_once(service, vendor):
    batch = Batch(service, [check(), check()])
    assert (batch.done()["counts"]["failed"], len(vendor.calls)) == (2, 4)


def test_a_fit_tries_each_label_once_and_names_the_fault(service, vendor):
    calibration = Calibration(service, "rejected").define()
    calibration.add(labels(40))
    fitted = calibration.fit()
    assert (fitted["state"], fitted["error"]["code"]) == ("failed", "judges_misconfigured")
    assert "`mistral-large`" in fitted["error"]["detail"]
    assert len(vendor.calls) == 80


@pytest.mark.parametrize("request_of", [check, compare])
@pytest.mark.parametrize("fault", [REJECTION, Reply(status=404), Reply(status=403)])
def test_a_pool_made_from_a_key_goes_on_without_a_broken_model(service, vendor, request_of, fault):
    vendor.script = lambda call: fault if call.model == BROKEN else fair(call)
    evaluation = service.evaluate(request_of()).json()
    assert evaluation["status"] == "decided"
    assert "short_handed" in [warning["code"] for warning in evaluation["warnings"]]


def test_a_panel_that_someone_chose_keeps_its_quorum(service, vendor):
    vendor.script = lambda call: REJECTION if call.model == BROKEN else fair(call)
    assert service.evaluate(check(panel="chosen")).json()["code"] == "judges_misconfigured"


def test_an_outage_lowers_no_quorum(tmp_path):
    with ScriptedVendor(lambda c: Reply(status=503) if c.model == BROKEN else fair(c)) as vendor:
        env = {"MISTRAL_API_KEY": "made-up", "MISTRAL_BASE_URL": vendor.url}
        with Service(tmp_path, env=env) as service:
            assert service.evaluate(check()).json()["code"] == "no_quorum"
