from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import binom

from tests.stats.rates.batches import batch, codes, row
from venire._stats.rates.difference import paired_difference
from venire._stats.rates.regression import chance_of_fall
from venire._stats.rates.report import build_report
from venire._stats.rates.rows import CriterionVerdict

PASSES = batch((100, row("pass")))


def checked(**verdicts):
    whole = "pass" if set(verdicts.values()) == {"pass"} else "fail"
    return row(whole).with_criteria({name: CriterionVerdict(v) for name, v in verdicts.items()})


@pytest.mark.parametrize(("worse", "better"), [(5, 0), (19, 7), (7, 19), (3000, 2900)])
def test_for_passes_and_fails_it_is_mcnemars_exact_test(worse, better):
    changes = np.array([-1.0] * worse + [1.0] * better + [0.0] * 9)
    found = chance_of_fall(changes, np.arange(len(changes)))
    assert found == pytest.approx(binom.cdf(better, worse + better, 0.5), abs=1e-9)


def test_for_scores_it_tries_every_choice_of_signs():
    changes = np.array([-1, -0.75, -0.5, -0.5, -0.25, 0.25, 0.5])
    totals = [np.dot(signs, changes) for signs in product((-1, 1), repeat=len(changes))]
    expected = np.mean(np.array(totals) <= changes.sum())
    assert chance_of_fall(changes, np.arange(len(changes))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("counts", "state"),
    [
        ({"fail": 4}, "passed"),
        ({"fail": 5}, "failed"),
        ({"abstained": 5}, "failed"),
        ({"fail": 2, "failed": 2}, "passed"),
        ({"fail": 2, "failed": 3}, "undecided"),
        ({"pending": 100}, "undecided"),
        ({"fail": 5, "failed": 50}, "failed"),
    ],
)
def test_abstentions_count_as_fails_and_rows_not_judged_settle_nothing(counts, state):
    parts = [(n, row(outcome)) for outcome, n in counts.items()]
    new = batch(*parts, (100 - sum(counts.values()), row("pass")))
    assert paired_difference(new, PASSES).regression.state == state


def test_rows_of_one_group_fall_as_one():
    new = [replace(each, group="same") for each in batch((20, row("fail")))]
    assert paired_difference(new, PASSES).regression.state == "passed"


def test_a_fall_in_one_criterion_is_not_hidden_by_a_rise_in_another():
    one, other = checked(true="pass", kind="fail"), checked(true="fail", kind="pass")
    found = paired_difference(batch((6, other), (4, one)), batch((10, one)))
    states = [each.regression.state for each in (found, *found.criteria.values())]
    assert states == ["passed", "failed", "passed"]
    assert found.regression.level == pytest.approx(0.05 / 3)
    worse = found.criteria["true"].worse
    assert [(r.custom_id, r.before, r.after) for r in worse[:1]] == [("r1", "pass", "fail")]
    assert (len(worse), len(found.criteria["kind"].better), found.worse) == (6, 6, [])


def test_a_criterion_that_only_one_side_has_is_named():
    found = paired_difference(batch((3, checked(new="pass"))), batch((3, checked(old="pass"))))
    assert (found.criteria, "unmatched_criteria" in codes(found)) == ({}, True)


def test_each_criterion_has_its_own_rate():
    rows = batch((3, checked(true="pass", kind=None)), (1, checked(true="fail", kind="pass")))
    true, kind = build_report([*rows, row("failed")]).criteria.values()
    assert (true.raw, kind.raw, kind.counts.abstained, kind.counts.failed) == (0.75, 1, 3, 1)


def test_the_largest_fall_in_a_score_comes_first():
    found = paired_difference(batch((1, row(3.0)), (1, row(1.0))), batch((2, row(4.0))))
    assert [(each.before, each.after) for each in found.worse] == [(4, 1), (4, 3)]
