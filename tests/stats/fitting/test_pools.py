"""With `target_error`, the fit keeps the judges who are worth their price."""

from dataclasses import replace

import numpy as np
import pytest

from tests.stats.fitting.world import World
from venire._schema.api.calibration import Scope
from venire._stats.fitting.evidence import gather
from venire._stats.fitting.pools import train
from venire._stats.fitting.spending import Prices

COSTS = {"gpt": 0.01, "claude": 0.0002, "llama": 0.0001, "qwen": 0.0001}
EVEN = World(skills={"gpt": 0.95, "claude": 0.88, "llama": 0.88, "qwen": 0.85})


def sitting(version):
    return {judge.name for judge in version.judges if judge.sits}


@pytest.mark.parametrize("scope", [{}, {"early_stop": True}, {"seating": "escalating"}])
def test_a_dear_judge_is_dropped_where_cheap_ones_reach_the_target(scope):
    version = EVEN.fit(300, costs=COSTS, target_error=0.07, **scope)
    assert "gpt" not in sitting(version)
    heard = [EVEN.hear(sample, version, max_error=0.07) for sample in EVEN.samples(50, seed=1)]
    assert sum(bool(evaluation.guarantee) for evaluation in heard) > 25
    assert all(ballot.judge != "gpt" for evaluation in heard for ballot in evaluation.ballots)

    report = version.report
    [chosen] = [pool for pool in report.pools if pool.chosen]
    assert set(chosen.judges) == sitting(version)
    assert chosen.cost_per_item_usd < report.pools[0].cost_per_item_usd
    assert (report.judges["gpt"].call_cost_usd, report.judges["gpt"].asked) == (0.01, 0)
    assert 0.07 in [offer.max_error for offer in report.offers]


def test_a_dear_judge_stays_where_no_others_reach_it():
    world = World(skills={"gpt": 0.97, "claude": 0.65, "llama": 0.6, "qwen": 0.6})
    assert "gpt" in sitting(world.fit(300, costs=COSTS, target_error=0.07))


def test_no_judge_is_dropped_where_the_target_is_out_of_reach():
    world = World(skills=dict.fromkeys(COSTS, 0.55))
    assert sitting(world.fit(200, costs=COSTS, target_error=0.02)) == set(COSTS)


def test_a_folds_pool_is_chosen_without_its_own_labels():
    evidence = gather(EVEN.labelled(EVEN.samples(300)), EVEN.panel)
    scope, prices = Scope(task="check", target_error=0.07), Prices([*COSTS.values()], [None] * 4)
    clean, _ = train(evidence, scope, prices)
    # On this fold the dear judge alone is right, so whoever sees it needs that judge.
    signals, in_fold = evidence.signals.copy(), clean.folds == 0
    signals[in_fold, 1:, 0] = -evidence.labels[in_fold, None]
    changed, _ = train(replace(evidence, signals=signals), scope, prices)
    assert np.array_equal(changed.pool(frozenset({0})), clean.pool(frozenset({0})))
    assert changed.pool(changed.served)[0] > clean.pool(clean.served)[0]


def test_a_round_lasts_as_long_as_its_slowest_judge():
    rounds = np.array([[1, 1, 0], [1, 1, 2]])
    spent = Prices([1, 2, 10], [1.0, 3.0, 4.0]).spend(rounds, orders=2)
    assert (spent.calls, spent.cost_usd, spent.rounds, spent.seconds) == (5, 16, 1.5, 5)
    assert Prices([1, 2, None], [1, 3, None]).spend(rounds, orders=1)[-2:] == (None, None)
    assert Prices([1, 2, None], [1, 3, None]).spend(rounds[:1], orders=1)[-2:] == (3, 3)
