"""Fits at planned label counts, and the advice on when to stop."""

import numpy as np
import pytest
from msgspec import structs
from scipy.stats import beta, norm

from tests.stats.fitting.world import OPPOSITE, World
from venire._panel.calibrated.certificate import LOOK_CONFIDENCE
from venire._panel.calibrated.looks import LOOKS, look_due, planned_looks, progress_toward
from venire._schema.api.calibration import Look


def look(number, **fields):
    usual = {"decided": 0, "decided_by_last_look": 0.7, "more_labels": 150, "lowest_error": 0.12}
    return Look(number=number, labels=100 * number, **usual | {"at_chance": False} | fields)


def label_until_told(world, target):
    cases, looks = world.labelled(world.samples(400)), []
    while labels := (progress := progress_toward(target, 0, looks)).next_look:
        number = look_due(target, labels, looks)
        looks.append(world.fit(cases[:labels], look=number, target_error=target).report.look)
    return progress


def test_the_plan_depends_on_the_target_alone():
    assert planned_looks(0.2) == planned_looks(0.05) == [100, 200, 300, 400]
    assert planned_looks(0.01) == [500, 1000, 1500, 2000]


def test_each_look_is_due_once_and_none_after_the_last():
    assert [look_due(0.1, n, []) for n in (99, 100, 350, 9000)] == [None, 1, 3, 4]
    assert [look_due(0.1, n, [look(3)]) for n in (100, 399, 400)] == [None, None, 4]
    assert look_due(0.1, 9000, [look(4)]) is None


def test_the_looks_together_take_no_more_than_the_guarantees_risk():
    walks = np.random.default_rng(0).normal(size=(200_000, LOOKS)).cumsum(axis=1)
    passes = walks / np.sqrt(np.arange(1, LOOKS + 1)) > norm.ppf(LOOK_CONFIDENCE)
    assert 0.09 < passes.any(axis=1).mean() < 0.102


def test_a_look_takes_its_bounds_at_its_own_level():
    loosest = World().fit(100, look=1, target_error=0.1).report.curve[-1]
    n = loosest.effective_labels
    wrong = round(loosest.error * n)
    assert loosest.bound == pytest.approx(beta.ppf(0.96, wrong + 1, n - wrong), abs=1e-5)


def test_good_judges_are_certified_and_judges_at_chance_end_at_the_first_look():
    good = label_until_told(World(), 0.1)
    assert (good.state, good.best_look) == ("certified", len(good.looks))
    assert good.decided > 0.7
    coins = label_until_told(World(skills=dict.fromkeys(World().skills, 0.5)), 0.1)
    assert (coins.state, len(coins.looks), coins.best_look) == ("out_of_reach", 1, None)
    assert "cannot reach" in coins.detail


@pytest.mark.parametrize(
    ("looks", "state", "next_look", "expected", "best"),
    [
        ([], "labelling", 100, None, None),
        ([look(1)], "labelling", 200, 300, None),
        ([look(1, more_labels=None)], "labelling", 200, None, None),
        ([look(1), look(2, more_labels=None)], "out_of_reach", None, None, None),
        ([look(1, decided=0.3, more_labels=0)], "labelling", 200, 200, 1),
        ([look(1, decided=0.6, more_labels=0)], "certified", None, None, 1),
        ([look(3, decided=0.3, more_labels=0), look(4)], "certified", None, None, 3),
        ([look(4)], "out_of_looks", None, None, None),
    ],
)
def test_progress_says_when_to_go_on_and_when_to_stop(looks, state, next_look, expected, best):
    progress = progress_toward(0.1, 100 * len(looks), looks)
    assert (progress.state, progress.next_look) == (state, next_look)
    assert (progress.expected_labels, progress.best_look) == (expected, best)


def test_a_label_corrected_after_the_verdict_was_shown_certifies_as_first_given():
    world = World()
    cases = world.labelled(world.samples(200))
    disputed = [structs.replace(c, blind_label=OPPOSITE[c.label]) for c in cases[:40]]
    clean, corrected = world.fit(cases), world.fit(disputed + cases[40:])
    assert corrected.benches[0].weights == clean.benches[0].weights
    assert corrected.report.curve[-1].error > clean.report.curve[-1].error + 0.1
