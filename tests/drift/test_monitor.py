"""The monitor, on made-up judges and real fits."""

import random
import subprocess
import sys
from datetime import UTC, datetime
from functools import cache

import msgspec
import numpy as np
import pytest
from msgspec import structs
from scipy.stats import kendalltau

from tests.calibration.world import World, could_not_tell, failure
from venire._calibration.evidence import gather
from venire._calibration.performance import credit, joint_vote
from venire._drift.baseline import Baseline, ErrorRate, baseline_of
from venire._drift.kendall import tau_b
from venire._drift.labelled import count_labels
from venire._drift.observation import Observation, observe
from venire._drift.paired import count_canary
from venire._drift.state import Monitor
from venire._drift.summary import drift_of
from venire._drift.traffic import BLOCK, Traffic, count_traffic

NOW = datetime(2026, 1, 1, tzinfo=UTC)
SKILLS = {"gpt": 0.95, "claude": 0.85, "llama": 0.8}


def world(task="check", **skills):
    return World(task, SKILLS | skills, seats=3)


@cache
def fitted(task="check", **scope):
    return world(task).fit(300, **scope)


def observed(samples, task="check", **scope):
    version = fitted(task, **scope)
    return [observe(world(task).open(s, version), s.ballots, s.label, group=None) for s in samples]


def counted(observations, baseline=None, *, floor=0.4):
    monitor, baseline = Monitor(), baseline or baseline_of(fitted())
    count_labels(monitor, baseline, observations, window=200, min_kendall_tau=floor, now=NOW)
    return monitor


def causes(monitor):
    return {(alarm.kind, alarm.judge) for alarm in monitor.alarms}


def panel_losses(losses, groups=None):
    groups = groups or range(len(losses))
    return [Observation(bytes(g), loss, {}) for g, loss in zip(groups, losses, strict=True)]


def panel_baseline(error, labels, tau=None):
    return Baseline(panel=ErrorRate(error, labels), judges={}, kendall_tau=tau)


@pytest.mark.parametrize("task", ["check", "compare", "score"])
def test_a_steady_panel_raises_nothing(task):
    seen = observed(world(task).samples(300, seed=1), task)
    assert not counted(seen, baseline_of(fitted(task))).alarms


def test_a_weak_judge_gone_to_noise_is_named_and_withdraws_nothing():
    monitor = counted(observed(world(claude=0.5).samples(100, seed=1)))
    assert causes(monitor) == {("judge_error", "claude")}
    assert monitor.withdrawal is None


def test_the_panels_alarm_withdraws_the_guarantee_and_outlasts_better_labels():
    bad = observed(world(gpt=0.5, claude=0.5).samples(100, seed=1))
    monitor = counted([*bad, *observed(world().samples(300, seed=2))])
    drift = drift_of(monitor, baseline_of(fitted()), min_kendall_tau=0.4)
    assert monitor.withdrawal.kind == "panel_error"
    assert (drift.alert, drift.withdrawn, drift.panel.level) == (True, True, 1)


@pytest.mark.parametrize("task", ["check", "compare", "score"])
def test_a_judges_errors_are_counted_as_the_fit_counted_them(task):
    samples = world(task).samples(100, seed=3)
    evidence = gather(world(task).labelled(samples), world(task).panel)
    expected = 1 - credit(evidence, joint_vote(evidence, np.array([False, False, True])))
    assert [seen.judges["llama"] for seen in observed(samples, task)] == expected.tolist()


def test_a_cascade_is_watched_as_the_full_panel():
    samples = world().samples(50, seed=1)
    assert observed(samples, cascade=True) == observed(samples)


def test_a_failure_is_no_error_of_the_judge_or_of_the_panel():
    [sample] = world().samples(1)
    sample.ballots[0] = failure("gpt", None, "unavailable")
    [seen] = observed([sample])
    assert (seen.panel, set(seen.judges)) == (None, {"claude", "llama"})


def test_an_excess_that_a_small_fit_could_explain_raises_nothing():
    losses = panel_losses([1, 0, 0, 0] * 100)
    assert counted(losses, panel_baseline(0.1, 2000)).alarms
    assert not counted(losses, panel_baseline(0.1, 30)).alarms


def test_errors_in_one_group_count_for_less():
    baseline = panel_baseline(0.1, 300)
    assert counted(panel_losses([1] * 15), baseline).alarms
    assert not counted(panel_losses([1] * 15, groups=[0] * 15), baseline).alarms


@pytest.mark.parametrize("steps", [2, 5, 1000])
def test_tau_is_scipys_and_its_error_is_its_spread_over_samples(steps):
    rng, taus = random.Random(0), []
    for _ in range(100):
        labels = [rng.randrange(steps) / steps for _ in range(100)]
        scores = [round(label + rng.gauss(0, 0.4), 1) for label in labels]
        taus.append(tau_b(scores, labels, range(100)))
    assert taus[-1].value == pytest.approx(kendalltau(scores, labels).statistic)
    spread = np.std([tau.value for tau in taus])
    assert np.mean([tau.error for tau in taus]) == pytest.approx(spread, rel=0.2)


@pytest.mark.parametrize(
    ("fitted_tau", "floor", "alarms"),
    [(0.8, 0.4, True), (0.42, 0.4, False), (0.8, 0.2, False), (0.8, 0.9, False)],
    ids=["fallen", "within noise", "still above", "never above"],
)
def test_tau_alarms_only_on_a_significant_fall_through_the_floor(fitted_tau, floor, alarms):
    ranks = ([(1, 1), (0, 0)] * 13 + [(1, 0), (0, 1)] * 7) * 5
    seen = [Observation(bytes(group), None, {}, pair) for group, pair in enumerate(ranks)]
    monitor = counted(seen, panel_baseline(0.1, 300, fitted_tau), floor=floor)
    assert causes(monitor) == ({("kendall_tau", None)} if alarms else set())
    assert monitor.withdrawal is None


def test_the_state_stays_small_and_survives_storage():
    monitor = counted(observed(world().samples(250, seed=1)) * 5)
    stored = msgspec.msgpack.encode(monitor)
    drift = drift_of(monitor, baseline_of(fitted()), min_kendall_tau=0.4)
    assert len(stored) < 40_000
    assert msgspec.msgpack.decode(stored, type=Monitor) == monitor
    assert (drift.labels, drift.window, drift.history[-1].labels) == (1250, 200, 1250)
    assert 50 <= len(drift.history) <= 100


def test_a_canary_alarms_on_a_lopsided_change_from_its_first_round():
    def hold(losses):
        seen = {str(index): each for index, each in enumerate(panel_losses(losses))}
        count_canary(monitor, seen, now=NOW)

    monitor = Monitor()
    hold([1] * 10 + [0] * 40)
    hold([0] * 10 + [1] * 12 + [0] * 28)
    assert (monitor.canary.worse, monitor.canary.better, monitor.alarms) == (12, 10, [])
    hold([1] * 22 + [0] * 28)
    assert monitor.withdrawal.kind == "canary"


def serve(monitor, change=lambda ballot: ballot, *, seed=1, request=None, **scope):
    version, traffic, court = fitted(**scope), Traffic(), world()
    for sample in court.samples(BLOCK, seed):
        sample.ballots = [change(b) if b.judge == "gpt" else b for b in sample.ballots]
        evaluation = court.hear(sample, version, **request or {})
        traffic.add_hearing(court.open(sample, version), evaluation)
    count_traffic(monitor, version, traffic, now=NOW)
    return causes(monitor)


def always_pass(ballot):
    return structs.replace(ballot, verdict="pass")


def test_a_shift_in_votes_alarms_without_withdrawing_and_ends_with_the_shift():
    monitor = Monitor()
    assert serve(monitor) == set()
    assert ("votes", "gpt") in serve(monitor, always_pass)
    assert monitor.withdrawal is None
    assert [bool(serve(monitor)) for _ in range(3)] == [True, True, False]


def test_a_judge_that_can_no_longer_tell_alarms():
    assert ("abstentions", "gpt") in serve(Monitor(), could_not_tell)


def test_a_callers_strict_threshold_is_no_shift():
    assert serve(Monitor(), request={"min_confidence": 1.0}) == set()


def test_a_cascade_is_held_against_its_own_first_traffic():
    monitor = Monitor()
    assert serve(monitor, cascade=True) == serve(monitor, cascade=True, seed=2) == set()
    assert ("votes", "gpt") in serve(monitor, always_pass, cascade=True)


def test_another_served_model_alarms_without_withdrawing():
    monitor = Monitor()
    changed = serve(monitor, lambda ballot: structs.replace(ballot, served_model="gpt-4o-next"))
    assert (changed, monitor.withdrawal) == ({("served_model", "gpt")}, None)


def test_watching_loads_no_numpy():
    modules = "venire._drift.labelled, venire._drift.paired, venire._drift.traffic"
    code = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
