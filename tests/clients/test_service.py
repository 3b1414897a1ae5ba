"""The routes that stand alone, through the Python client and the real service."""

import pytest

from tests.clients.panel import DOUBTFUL, REFUSED, RIGHT, WRONG
from venire_client import AbstainedError, PanelError


def test_the_service_describes_itself(client):
    judges = {judge.name for judge in client.list_judges().judges}

    assert judges == set(client.list_panels().panels[0].judges) > {"gpt"}
    assert "faithfulness" in [rubric.name for rubric in client.list_rubrics().rubrics]
    assert client.get_health().status == client.get_readiness().status == "ok"
    assert "# TYPE venire_" in client.get_metrics()


def test_a_rate_is_corrected_from_counts(client):
    labelled = {"tp": 90, "fn": 10, "tn": 70, "fp": 30}

    rate = client.correct_rate(judged={"positive": 600, "total": 1000}, labelled=labelled)

    assert (rate.raw, rate.corrected) == pytest.approx((0.6, 0.5), abs=0.01)


def test_a_grade_for_promptfoo_is_always_a_verdict(client):
    grades = [client.grade_for_promptfoo({"output": text}).passed for text in (RIGHT, WRONG)]

    assert grades == [True, False]
    with pytest.raises(AbstainedError, match="low_confidence"):
        client.grade_for_promptfoo({"output": DOUBTFUL})
    with pytest.raises(PanelError):
        client.grade_for_promptfoo({"output": REFUSED})
