from datetime import UTC, datetime, timedelta

import pytest

from tests.clients.panel import REFUSED, RIGHT, WRONG
from venire_client import NotFoundError, PanelError


def request(output, **fields):
    return {"task": "check", "candidates": [{"output": output}], "monitor": "python", **fields}


def test_live_traffic_is_queued_listed_labelled_and_followed(client):
    hour_ago = datetime.now(UTC) - timedelta(hours=1)
    right = client.check(RIGHT, monitor="python", metadata={"beta": True}).id
    wrong, refused = (client.submit_evaluation(request(each)).id for each in (WRONG, REFUSED))

    assert client.submit_evaluation(request(RIGHT, sample_rate=0)) is None
    assert client.wait_for_evaluation(wrong).evaluation.verdict == "fail"
    with pytest.raises(PanelError):
        client.wait_for_evaluation(refused).evaluation  # noqa: B018
    page = client.list_evaluations(monitor="python", metadata={"beta": True}, since=hour_ago)
    assert [(each.id, each.status) for each in page.items] == [(right, "decided")]
    for id in client.create_sample("python", since=hour_ago).ids:
        assert client.label_evaluation(id, "pass").label.sampling == "random"
    trend = client.get_trends(monitor="python", by=["monitor", "metadata.beta"])
    assert [(row.rate.raw, row.rate.corrected) for row in trend.rows] == [(1, 1), (0, 1)]
    run = client.run_batch(client.export_evaluations(monitor="python", verdict="fail"))
    [result] = client.get_batch_results(run.batch.id, include="request")
    assert (result.custom_id, result.request["candidates"][0]["output"]) == (wrong, WRONG)
    client.delete_evaluation(right)
    with pytest.raises(NotFoundError):
        client.get_evaluation(right)


def test_a_call_that_must_give_a_verdict_takes_no_sample_rate(client):
    with pytest.raises(TypeError, match="submit_evaluation"):
        client.evaluate(request(RIGHT, sample_rate=0.5))
