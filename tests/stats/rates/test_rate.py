import numpy as np
import pytest
from scipy.stats import binomtest

from tests.stats.rates.batches import batch, codes, row, share_holding, width
from venire._schema.api.report import Counts, LabelCounts
from venire._stats.rates.report import build_report


def rate_of(*parts, **options):
    return build_report(batch(*parts), **options).rate


def wilson(passes, rows, confidence=0.95):
    return pytest.approx(tuple(binomtest(passes, rows).proportion_ci(confidence, "wilson")))


def test_raw_covers_the_decided_rows_and_bounds_cover_the_rest():
    others = [(1, row(status)) for status in ("abstained", "failed", "pending")]
    rate = rate_of((5, row("pass")), (2, row("fail")), *others)
    assert rate.counts == Counts(10, 7, 1, 1, 1)
    assert (rate.kind, rate.raw, rate.bounds) == ("pass_rate", pytest.approx(5 / 7), (0.5, 0.8))
    assert (rate.corrected, rate.method) == (None, "wilson")
    assert codes(rate) == {"judge_error_ignored", "undecided_rows"}


@pytest.mark.parametrize("confidence", [0.8, 0.95])
@pytest.mark.parametrize(("passes", "rows"), [(0, 1), (0, 20), (7, 10), (20, 20), (990, 1000)])
def test_without_labels_the_interval_is_wilsons(passes, rows, confidence):
    rate = rate_of((passes, row("pass")), (rows - passes, row("fail")), confidence=confidence)
    assert rate.interval == wilson(passes, rows, confidence)


def test_a_tie_counts_half():
    rate = rate_of((2, row("a")), (1, row("tie")), (1, row("b")))
    assert (rate.kind, rate.raw) == ("win_rate", 0.625)


def test_a_mean_score_and_its_bounds_are_on_the_scale():
    rate = rate_of((2, row(4.0)), (1, row(1.0)), (1, row("failed", task="score", scale=(1, 5))))
    assert (rate.kind, rate.scale, rate.raw, rate.bounds) == ("mean_score", (1, 5), 3, (2.5, 3.5))


def test_scores_that_all_agree_leave_room_for_rows_not_seen():
    unseen = 1.96**2 / (20 + 1.96**2)
    assert rate_of((20, row(4.0))).interval == pytest.approx((4 - 3 * unseen, 4 + unseen), abs=1e-4)


def test_the_gate_counts_abstentions_as_fails_and_takes_open_rows_both_ways():
    gate = rate_of(
        (80, row("pass")), (10, row("abstained")), (6, row("failed")), (4, row("pending"))
    ).gate
    assert (gate.worst, gate.best) == (wilson(80, 100), wilson(90, 100))


LENIENT = (
    (140, row("pass", label="pass")),
    (20, row("pass", label="fail")),
    (40, row("fail", label="fail")),
    (1600, row("pass")),
    (400, row("fail")),
)


def test_labels_correct_a_lenient_judge_and_the_gate_follows():
    rate = rate_of(*LENIENT)
    assert (rate.raw, rate.corrected, rate.method) == (0.8, pytest.approx(0.7), "ppi++")
    assert width(rate.interval) < width(rate_of(*LENIENT[:3]).interval)
    assert rate.gate.worst == rate.gate.best == rate.interval
    assert rate.notes == []


def test_labels_cannot_vouch_at_the_gate_for_rows_that_failed():
    gate = rate_of((100, row("pass", label="pass")), (900, row("failed"))).gate
    assert gate.worst[1] == 0.1
    assert gate.best[0] > 0.99


def test_abstained_and_failed_rows_stay_in_the_corrected_population():
    rate = rate_of(
        (50, row("pass", label="pass")),
        (25, row("abstained", score=0.4, label="fail")),
        (25, row("failed", label="fail")),
        (500, row("pass")),
        (250, row("abstained", score=0.4)),
        (250, row("failed")),
    )
    assert (rate.raw, rate.corrected, rate.method) == (1, pytest.approx(0.5), "ppi++")


def test_targeted_labels_correct_nothing():
    rate = rate_of((50, row("pass", label="fail", random_label=False)), (50, row("pass")))
    assert (rate.corrected, rate.labels) == (None, LabelCounts(0, 50))
    assert codes(rate) == {"judge_error_ignored", "targeted_labels"}


def test_labels_on_the_failures_only_are_called_out():
    rate = rate_of((40, row("fail", label="fail")), (60, row("fail")), (400, row("pass")))
    assert "labels_look_chosen" in codes(rate)


@pytest.mark.parametrize(
    ("passes", "fails", "unlabelled"),
    [(1, 0, 500), (3, 2, 500), (50, 0, 500), (0, 50, 500), (70, 30, 0)],
    ids=["one", "few", "all pass", "all fail", "every row"],
)
def test_labels_stand_alone_where_scores_can_add_nothing(passes, fails, unlabelled):
    rate = rate_of(
        (passes, row("pass", label="pass")),
        (fails, row("fail", label="fail")),
        (unlabelled, row("pass")),
        (unlabelled, row("fail")),
    )
    assert (rate.method, rate.corrected) == ("labels", passes / (passes + fails))
    assert rate.interval == wilson(passes, passes + fails)


def test_a_judge_that_matches_every_label_is_not_taken_to_be_perfect():
    labelled = [(25, row(verdict, label=verdict)) for verdict in ("pass", "fail")]
    rate = rate_of(*labelled, (10_000, row("pass")), (10_000, row("fail")))
    assert rate.method == "ppi++"
    assert width(rate.interval) > 0.1


@pytest.mark.parametrize("passing", [10, 7])
def test_groups_of_copies_are_worth_one_row_each(passing):
    groups = [
        (20, row("pass" if each < passing else "fail", group=str(each))) for each in range(10)
    ]
    rate = rate_of(*groups)
    assert (rate.interval, rate.effective_rows) == (wilson(passing, 10), 10)
    assert "few_groups" in codes(rate)


def test_groups_whose_rows_are_unrelated_cost_little():
    verdicts = np.random.default_rng(0).choice(["pass", "fail"], 2000).tolist()
    rate = rate_of(*[(1, row(each, group=str(at // 5))) for at, each in enumerate(verdicts)])
    assert 1700 < rate.effective_rows <= 2000


@pytest.mark.parametrize(
    ("truth", "tpr", "tnr", "labels", "group_size"),
    [
        (0.7, 0.95, 0.6, 100, 1),
        (0.7, 0.5, 0.5, 100, 1),
        (0.97, 0.99, 0.9, 60, 1),
        (0.5, 1.0, 0.92, 30, 1),
        (0.5, 0.9, 0.9, 15, 1),
        (0.7, 0.95, 0.6, 100, 4),
    ],
    ids=["lenient", "useless", "near one", "rarely wrong", "few labels", "groups"],
)
def test_corrected_intervals_hold_the_true_rate(truth, tpr, tnr, labels, group_size):
    random = np.random.default_rng(0)
    words = ("fail", "pass")

    def interval():
        right = random.random(400 // group_size) < truth
        said = random.random(len(right)) < np.where(right, tpr, 1 - tnr)
        rows = [
            row(words[verdict], label=words[label] if at * group_size < labels else None, group=at)
            for at, (label, verdict) in enumerate(zip(right.tolist(), said.tolist(), strict=True))
        ]
        return build_report(rows * group_size).rate.interval

    assert share_holding(truth, (interval() for _ in range(300))) >= 0.92
