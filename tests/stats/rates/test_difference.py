import numpy as np
import pytest
from msgspec.structs import replace

from tests.stats.rates.batches import batch, codes, row, share_holding, width
from venire._schema.api.report import PairCounts
from venire._schema.errors import ProblemError
from venire._stats.rates.difference import paired_difference


def test_pairing_shows_a_small_gain_whatever_the_order_of_the_rows():
    new = batch((260, row("pass")), (240, row("fail")))
    old = batch((240, row("pass")), (260, row("fail")))
    result = paired_difference(new, old[::-1])
    assert (result.rate, result.baseline_rate, result.difference) == (0.52, 0.48, 0.04)
    assert result.interval == pytest.approx((0.022, 0.058), abs=0.001)
    assert result.bounds == result.bounds_with_unmatched == (0.04, 0.04)
    assert paired_difference(old, new).interval == (-result.interval[1], -result.interval[0])


def test_batches_that_agree_on_every_row_are_not_declared_equal():
    rows = batch((50, row("pass")))
    assert paired_difference(rows, rows).interval == pytest.approx((-0.052, 0.052), abs=0.001)


def test_rows_left_out_are_counted_and_bounded():
    new = batch((2, row("pass")), (1, row("fail")), (1, row("abstained")), (1, row("pass")))
    old = batch((1, row("fail")), (3, row("pass")))
    result = paired_difference(new, old)
    assert result.counts == PairCounts(
        pairs=4, better=1, worse=1, same=1, undecided=1, unmatched=1, unmatched_baseline=0
    )
    assert (result.difference, result.bounds) == (0, (-0.25, 0))
    assert result.bounds_with_unmatched == (-0.2, 0.2)
    assert codes(result) == {"judge_error_ignored", "undecided_rows", "unmatched_rows"}


def test_a_repeated_custom_id_pairs_with_nothing():
    rows = batch((3, row("pass")))
    counts = paired_difference([*rows, rows[0]], rows).counts
    assert (counts.pairs, counts.unmatched, counts.unmatched_baseline) == (2, 2, 1)


def test_pairs_without_verdicts_give_no_difference():
    result = paired_difference(batch((2, row("failed"))), batch((2, row("pass"))))
    assert (result.difference, result.interval, result.bounds) == (None, None, (-1, 0))


def test_a_difference_in_scores_is_in_points_of_the_scale():
    result = paired_difference(batch((400, row(4.5))), batch((400, row(3.0))))
    assert (result.kind, result.difference) == ("mean_score", 1.5)
    assert 1.4 < result.interval[0] < 1.5 < result.interval[1] < 1.6


def test_groups_named_in_either_batch_widen_the_interval():
    new = batch((100, row("pass")), (100, row("fail")))
    old = batch((200, row("fail")))
    grouped = [replace(each, group=str(at // 20)) for at, each in enumerate(old)]
    widths = [width(paired_difference(new, baseline).interval) for baseline in (old, grouped)]
    assert widths[1] > 3 * widths[0]


def test_intervals_hold_the_true_difference():
    random = np.random.default_rng(0)

    def interval():
        better, worse, same = random.multinomial(200, [0.12, 0.07, 0.81])
        new = batch((better, row("pass")), (worse + same, row("fail")))
        old = batch((better, row("fail")), (worse, row("pass")), (same, row("fail")))
        return paired_difference(new, old).interval

    assert 0.93 <= share_holding(0.05, (interval() for _ in range(500))) <= 0.98


@pytest.mark.parametrize(
    ("new", "old", "cause"),
    [
        (batch((1, row("pass"))), batch((1, row("a"))), "task or scale"),
        (batch((1, row(3.0))), batch((1, row(3.0, scale=(0, 10)))), "task or scale"),
        ([row("pass")], [row("pass")], "custom_id"),
        (batch((1, row("pass"))), [], "custom_id"),
    ],
)
def test_batches_that_cannot_be_compared_are_refused_by_cause(new, old, cause):
    with pytest.raises(ProblemError, match=cause) as raised:
        paired_difference(new, old)
    assert raised.value.problem.field == "baseline"
