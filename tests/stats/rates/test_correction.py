import msgspec
import numpy as np
import pytest

from tests.stats.rates.batches import codes, share_holding
from venire._schema.api.rates import JudgedCounts, LabelledCounts, RatesRequest
from venire._schema.errors import ProblemError
from venire._stats.rates.correction import correct_rate


def correct(judged, labelled, **options):
    return correct_rate(RatesRequest(JudgedCounts(*judged), LabelledCounts(*labelled), **options))


def test_the_worked_example_comes_out_to_four_places():
    result = correct((400, 1000), (180, 20, 140, 60))
    assert (result.raw, result.tpr, result.tnr) == (0.4, 0.9, 0.7)
    assert [round(x, 4) for x in (result.corrected, *result.interval)] == [0.1667, 0.0564, 0.2627]
    assert codes(result) == {"error_rates_assumed"}


def test_less_confidence_gives_a_narrower_interval():
    low, high = correct((400, 1000), (180, 20, 140, 60), confidence=0.8).interval
    assert 0.0564 < low < high < 0.2627


def test_intervals_hold_the_true_rate():
    random = np.random.default_rng(0)
    draws = random.binomial([1000, 100, 100], [0.6 * 0.9 + 0.4 * 0.3, 0.9, 0.7], (2000, 3)).tolist()
    results = [correct((p, 1000), (tp, 100 - tp, tn, 100 - tn)) for p, tp, tn in draws]
    assert 0.93 <= share_holding(0.6, (each.interval for each in results)) <= 0.97


@pytest.mark.parametrize(
    ("judged", "labelled", "field", "cause"),
    [
        ((0, 0), (9, 1, 9, 1), "judged.total", "No item"),
        ((11, 10), (9, 1, 9, 1), "judged.positive", "exceeds"),
        ((5, 10), (0, 0, 9, 1), "labelled", "labelled pass"),
        ((5, 10), (9, 1, 0, 0), "labelled", "labelled fail"),
        ((5, 10), (1, 2, 2, 1), "labelled", "chance"),
        ((5, 10), (1, 9, 1, 9), "labelled", "chance"),
    ],
)
def test_counts_that_give_no_rate_are_refused_by_cause(judged, labelled, field, cause):
    with pytest.raises(ProblemError, match=cause) as raised:
        correct(judged, labelled)
    assert (raised.value.problem.code, raised.value.problem.field) == ("invalid_request", field)


def test_counts_that_contradict_each_other_claim_no_certainty():
    result = correct((10, 1000), (180, 20, 140, 60))
    assert (result.corrected, result.interval) == (0, (0, 1))
    assert "inconsistent_counts" in codes(result)


def test_labels_too_few_to_show_any_skill_leave_the_rate_open():
    result = correct((50, 1000), (100, 900, 1, 0))
    assert result.interval == (0, 1)
    assert "weak_judge" in codes(result)


@pytest.mark.parametrize(
    "change", [{"confidence": 95}, {"judged": {"positive": -1, "total": 2}}, {"level": 0.9}]
)
def test_the_request_refuses_unknown_fields_and_numbers_out_of_range(change):
    body = {"judged": {"positive": 1, "total": 2}, "labelled": {"tp": 2, "fn": 1, "tn": 2, "fp": 1}}
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(body | change, RatesRequest)
