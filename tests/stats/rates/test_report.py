import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.stats.rates.batches import batch, codes, duel, row
from venire._schema.api.evaluation import Usage
from venire._schema.api.report import Agreement, Counts, Duplicates
from venire._schema.errors import ProblemError
from venire._stats.rates.report import build_report

MALFORMED = row("failed", task=None, reason="malformed_json")


@pytest.mark.parametrize("rows", [[], batch((2, MALFORMED))], ids=["empty", "malformed"])
def test_a_batch_with_no_task_has_no_rate(rows):
    report = build_report(rows, by="topic")
    assert (report.rate, report.rates, report.comparisons) == (None, [], None)
    assert report.counts.total == len(rows)


@pytest.mark.parametrize("label", [None, "pass"])
def test_a_batch_that_wholly_failed_gives_nulls_and_passes_no_gate(label):
    rate = build_report(batch((50, row("failed", label=label)))).rate
    assert (rate.raw, rate.corrected, rate.interval, rate.method) == (None, None, None, None)
    assert (rate.bounds, rate.gate.worst[0]) == ((0, 1), 0)


def test_a_malformed_row_widens_the_bounds():
    assert build_report(batch((3, row("pass")), (1, MALFORMED))).rate.bounds == (0.75, 1)


def test_tasks_and_scales_are_never_averaged_together():
    report = build_report(batch((1, row("pass")), (3, row(4.0)), (2, row(4.0, scale=(0, 10)))))
    assert (report.rate, codes(report)) == (None, {"mixed_tasks"})
    assert [(rate.scale, rate.raw) for rate in report.rates] == [
        ((1, 5), 4),
        ((0, 10), 4),
        ((0, 1), 1),
    ]


def test_a_breakdown_gives_each_value_its_counts_and_rate():
    rows = batch(
        (1, row("fail")),
        (2, row("fail", metadata={"topic": "sums"})),
        (3, row("pass", metadata={"topic": "verse"})),
        (1, row("abstained", metadata={"topic": "verse"})),
    )
    slices = build_report(rows, by="topic").breakdown.slices
    assert [(each.value, each.rate.raw) for each in slices] == [
        ("verse", 1),
        ("sums", 0),
        (None, 0),
    ]
    assert slices[0].counts == Counts(4, 3, 1, 0, 0)
    assert "unknown_key" in codes(build_report(rows, by="Topic"))


def test_a_breakdown_is_bounded_and_loses_no_row():
    rows = batch(*[(1, row("pass", metadata={"id": str(each)})) for each in range(80)])
    breakdown = build_report(rows, by="id").breakdown
    assert (len(breakdown.slices), breakdown.other.counts.total) == (50, 30)


def test_agreement_is_over_the_rows_that_both_judges_voted_on():
    table = [(20, 1, 1), (5, 1, 0), (10, 0, 1), (15, 0, 0)]
    parts = [(count, row("pass", votes={"x": x, "y": y})) for count, x, y in table]
    report = build_report(batch(*parts, (9, row("pass", votes={"x": 1, "z": 1}))))
    assert report.agreement == [
        Agreement(judges=("x", "y"), task="check", n=50, agreement=0.7, kappa=0.4),
        Agreement(judges=("x", "z"), task="check", n=9, agreement=1, kappa=None),
    ]


def test_judges_agree_by_leaning_the_same_way_or_scoring_within_a_quarter_scale():
    rows = batch(
        (1, row("a", votes={"x": 0.75, "y": 1})),
        (1, row("a", votes={"x": 0.75, "y": 0.5})),
        (3, row(3.0, votes={"x": 0.75, "y": 0.5})),
        (1, row(3.0, votes={"x": 1, "y": 0.5})),
    )
    found = {each.task: each.agreement for each in build_report(rows).agreement}
    assert found == {"compare": 0.5, "score": 0.75}


def test_duplicates_are_found_by_line():
    report = build_report(batch(*[(1, row("pass", digest=each)) for each in (7, 8, 7, 9, 9, 7)]))
    assert report.duplicates == Duplicates(rows=3, sets=2, lines=[[1, 3, 6], [4, 5]])
    assert codes(report) == {"duplicates"}


def test_reasons_errors_and_cost_are_added_up():
    spent = {"calls": 2, "input_tokens": 10, "output_tokens": 1, "cost_usd": 0.1}
    rows = batch(
        (2, row("abstained", reason="disagreement", **spent)),
        (1, row("failed", reason="no_quorum", **spent)),
    )
    report = build_report(rows)
    assert (report.abstentions, report.errors) == ({"disagreement": 2}, {"no_quorum": 1})
    assert report.usage == Usage(6, 30, 3, 0.3)
    assert build_report([*rows, row("pass", cost_usd=None)]).usage.cost_usd is None


@pytest.mark.parametrize("confidence", [0, 1, 95, float("nan")])
def test_a_confidence_out_of_range_is_refused(confidence):
    with pytest.raises(ProblemError) as raised:
        build_report([], confidence=confidence)
    assert raised.value.problem.field == "confidence"


def rows_of(make, *leading, verdicts, **fields):
    return st.builds(
        make,
        *leading,
        st.sampled_from([*verdicts, "abstained", "failed", "pending"]),
        label=st.none() | st.sampled_from(verdicts),
        group=st.sampled_from([None, "g", "h", "i"]),
        votes=st.dictionaries(st.sampled_from("xyz"), st.sampled_from([0, 0.5, 1])),
        metadata=st.sampled_from([{}, {"topic": "sums"}]),
        **fields,
    )


AUTHORS = st.sampled_from([None, *"wxyz"])
OUTPUTS = st.sampled_from(["", "short", "# A **long** one\n- with a list"])
KINDS = [
    rows_of(row, verdicts=["pass", "fail"]),
    rows_of(row, verdicts=[1.0, 3.3, 5.0], task=st.just("score"), scale=st.just((1, 5))),
    rows_of(
        duel, AUTHORS, AUTHORS, verdicts=["a", "b", "tie"], outputs=st.tuples(OUTPUTS, OUTPUTS)
    ),
]
BATCHES = st.one_of(
    st.lists(st.tuples(st.integers(1, 30), kind), max_size=12)
    for kind in [*KINDS, st.one_of(*KINDS, st.just(MALFORMED))]
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=100, deadline=None, derandomize=True)
@given(BATCHES)
def test_any_batch_gives_finite_figures_inside_open_intervals_in_any_order(parts):
    rows = batch(*parts)
    report = build_report(rows, by="topic")
    assert report == build_report(rows[::-1], by="topic")
    # msgspec would write NaN as null; the standard library refuses it.
    json.dumps(msgspec.to_builtins(report), allow_nan=False)
    for rate in report.rates:
        assert rate.gate.worst[0] <= rate.gate.best[0]
        if rate.interval:
            low, high = rate.interval
            value = rate.raw if rate.corrected is None else rate.corrected
            assert rate.scale[0] <= low <= value <= high <= rate.scale[1]
            assert low < high
