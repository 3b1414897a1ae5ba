import random

import msgspec
import numpy as np
import pytest
from msgspec import structs
from scipy.optimize import minimize

from tests.stats.fitting.world import World, failure
from venire._schema.api.calibration import Calibration
from venire._schema.errors import ProblemError
from venire._stats.fitting.regression import chances, fit_sides


def advice(calibration):
    return {(a.code, a.judge) for a in calibration.report.advice}


def test_pairs_with_the_winner_always_first_fit_as_they_would_in_any_order():
    world = World(task="compare")
    samples = world.samples(200)
    mixed = world.fit(world.labelled(samples)).report
    sorted_ = world.fit(world.labelled([s if s.label == "a" else s.swapped() for s in samples]))

    report = sorted_.report
    assert (report.panel.n, report.panel.accuracy) == (200, mixed.panel.accuracy)
    assert report.lowest_error == mixed.lowest_error
    assert report.panel.tpr == report.panel.tnr == report.panel.accuracy
    for name, judge in report.judges.items():
        expected = mixed.judges[name].performance.kappa
        assert judge.performance.kappa == pytest.approx(expected, abs=0.02)
    second_wins = next(s for s in samples if all(b.verdict == "b" for b in s.ballots))
    assert world.hear(second_wins, sorted_, max_error=0.1).verdict == "b"


def test_the_fitted_panel_beats_the_majority_and_weighs_judges_by_skill(checks):
    report = checks[1].report
    assert report.panel.accuracy > report.majority.accuracy + 0.03
    assert sorted(report.judges, key=lambda name: -report.judges[name].weight) == [
        *checks[0].skills
    ]
    assert report.judges["gpt"].performance.accuracy == pytest.approx(0.93, abs=0.03)
    assert report.judges["gpt"].performance.kappa == pytest.approx(0.86, abs=0.06)
    assert report.calibration_error < 0.05


def test_the_advice_names_the_judge_that_tosses_a_coin(checks):
    codes = advice(checks[1])
    assert {judge for code, judge in codes if code == "drop_judge"} == {"qwen"}
    assert {("judge_overconfident", "qwen"), ("assumes_random_labels", None)} <= codes


def test_a_judge_worse_than_chance_is_turned_round():
    world = World(skills={"gpt": 0.8, "claude": 0.15}, seats=2)
    calibration = world.fit(200)
    assert calibration.report.judges["claude"].weight < 0
    assert ("judge_inverted", "claude") in advice(calibration)


def test_length_and_confidence_always_stay_and_other_terms_only_where_they_help(checks, pairs):
    assert checks[1].report.terms == ["length"]  # its judges all state one confidence
    assert pairs[1].report.terms == ["confidence", "length"]


def test_the_fit_seats_the_best_judges():
    world = World(skills={"qwen": 0.5, "llama": 0.55, "claude": 0.85, "gpt": 0.9}, seats=2)
    calibration = world.fit(200)
    seated = {frozenset(world.hear(s, calibration).panel.seated) for s in world.samples(10, seed=1)}
    assert seated == {frozenset({"gpt", "claude"})}


def test_the_same_labels_in_any_order_give_the_same_version(checks):
    world, calibration = checks
    cases = world.labelled(world.samples(400))
    random.Random(1).shuffle(cases)
    assert world.fit(cases) == calibration


def test_a_verdict_is_priced_where_every_price_is_known(checks):
    world = World()
    offer = world.fit(200, costs=dict.fromkeys(world.skills, 0.001)).report.offers[3]
    assert offer.cost_per_verdict_usd == pytest.approx(0.004 / offer.decided)
    assert checks[1].report.cost_per_verdict_usd is None


def test_the_report_keeps_what_drift_is_measured_against(checks):
    report = checks[1].report
    for shown in (report.panel, report.judges["gpt"].performance):
        assert shown.kendall_tau > 0.6
        assert shown.vote_shares["pass"] == pytest.approx(0.5, abs=0.08)
        assert shown.abstention_rate < 0.2
    assert report.judges["gpt"].served_models == ["gpt-4o"]


def test_a_planted_self_preference_is_recovered_within_its_interval(scores):
    judges = scores[1].report.judges
    low, high = judges["gpt"].self_preference.own.interval
    assert 0.1 < low < 0.15 < high < 0.2
    for fair in (judges["claude"].self_preference.own, judges["gpt"].self_preference.unrelated):
        assert abs(fair.value) < 0.025
    assert {judge for code, judge in advice(scores[1]) if code == "self_preference"} == {"gpt"}


def test_self_preference_is_not_reported_without_authors(checks):
    assert checks[1].report.judges["gpt"].self_preference is None


def test_the_batched_solver_agrees_with_scipy():
    rng = np.random.default_rng(0)
    design, signs = rng.normal(size=(80, 4)), rng.choice([1.0, -1.0, 0.0], size=80)
    is_tie, subsets = np.array([False, True, False, True]), rng.integers(2, size=(2, 80)) * 1.0

    def loss(weights, rows):
        first, second, tie = chances(design @ (weights * ~is_tie), design @ (weights * is_tie))
        given = np.select([signs > 0, signs < 0], [first, second], tie)
        return weights @ weights / 2 - rows @ np.log(given)

    expected = [minimize(loss, np.zeros(4), args=(rows,)).x for rows in subsets]
    assert np.allclose(
        fit_sides(design, signs, subsets, np.eye(4), is_tie=is_tie), expected, atol=1e-4
    )


@pytest.mark.parametrize(
    ("task", "count", "change", "cause"),
    [
        ("check", 0, {}, "at least 20 labels, and there are 0"),
        ("check", 19, {}, "at least 20 labels, and there are 19"),
        ("check", 40, {"label": "pass"}, "0 of these say `fail`"),
        ("compare", 40, {"label": "tie"}, "Nearly every label is a tie"),
        ("check", 40, {"count": 10**9}, "at most 100,000 repeats"),
        ("score", 40, {"label": 3.0}, "the same score"),
        ("check", 40, {"group": "one"}, "these come from 1"),
        ("check", 40, {"ballots": []}, "On 40 of the 40, too few judges answered"),
        ("check", 40, {"label": "tie"}, "one of pass, fail"),
        ("score", 40, {"label": 6.0}, "a number from 1 to 5"),
    ],
)
def test_labels_that_cannot_support_a_fit_are_refused_with_the_cause(task, count, change, cause):
    world = World(task=task)
    with pytest.raises(ProblemError, match=cause):
        world.fit([structs.replace(c, **change) for c in world.labelled(world.samples(count))])


@pytest.mark.parametrize(
    "scope", [{"task": "check"}, {"tolerance": 0.5}, {"scale": (0, 5)}, {"criteria": "Is kind."}]
)
def test_labels_judged_outside_the_scope_are_refused(scope):
    with pytest.raises(ProblemError, match="outside the calibration's scope"):
        World(task="score").fit(20, **scope)


@pytest.mark.parametrize("task", ["check", "compare", "score"])
@pytest.mark.parametrize("method", ["cross_fit", "split"])
def test_the_fewest_labels_fit_even_with_a_judge_that_never_answered(task, method):
    world = World(task=task, authored=True, seats=2, quorum=1)
    samples = world.samples(20)
    for sample in samples:
        sample.ballots = [
            failure(b.judge, b.order, "quota") if b.judge == "qwen" else b for b in sample.ballots
        ]
    calibration = world.fit(world.labelled(samples), method=method, cascade=True)
    assert msgspec.json.decode(msgspec.json.encode(calibration), type=Calibration) == calibration
    assert calibration.report.judges["qwen"].performance.accuracy is None
    assert ("judge_often_absent", "qwen") in advice(calibration)
