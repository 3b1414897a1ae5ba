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

from tests.stats.fitting.world import World, could_not_tell, failure
from venire._stats.drift.baseline import Baseline, ErrorRate, baseline_of
from venire._stats.drift.corrections import count_corrections
from venire._stats.drift.kendall import tau_b
from venire._stats.drift.labelled import count_labels
from venire._stats.drift.observation import Observation, observe
from venire._stats.drift.paired import count_canary
from venire._stats.drift.rise import check_refit
from venire._stats.drift.state import DriftEvidence
from venire._stats.drift.summary import drift_of
from venire._stats.drift.traffic import BLOCK, Traffic, count_traffic
from venire._stats.fitting.evidence import gather
from venire._stats.fitting.performance import credit, joint_vote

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
    monitor, baseline = DriftEvidence(), baseline or baseline_of(fitted())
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


@pytest.mark.parametrize("turn", [0, 1])
def test_an_early_stop_is_withdrawn_by_its_first_judge_though_the_pool_corrects_it(turn):
    version = fitted(early_stop=True)
    judge, baseline = version.benches[0].lead_model.order[turn], baseline_of(version)
    right, wrong = ([Observation(bytes(n), 0, {judge: loss}) for n in range(30)] for loss in (0, 1))
    labelled, canary = counted(wrong, baseline), DriftEvidence()
    for seen in (right, wrong):
        by_label = {str(n): each for n, each in enumerate(seen)}
        count_canary(canary, by_label, now=NOW, first_judge=baseline.first_judge)

    assert causes(labelled) == {("judge_error", judge)}
    assert bool(labelled.withdrawal) == bool(canary.withdrawal) == (turn == 0)


def test_with_the_first_judge_gone_an_early_stop_relies_on_the_next():
    assert baseline_of(fitted(early_stop=True), {"gpt"}).first_judge == "claude"
    assert baseline_of(fitted()).first_judge is None


def test_a_judge_that_had_an_alarm_withdraws_once_it_is_asked_first():
    version = fitted(early_stop=True)
    wrong = [Observation(bytes(n), 0, {"claude": 1}) for n in range(30)]
    monitor, without = counted(wrong, baseline_of(version)), baseline_of(version, {"gpt"})
    assert monitor.withdrawal is None

    count_labels(monitor, without, wrong[:1], window=200, min_kendall_tau=0.4, now=NOW)

    assert [(a.judge, a.withdraws) for a in monitor.alarms] == [("claude", True)]


def with_rare_failures(labels, *, missed_in_ten):
    """A tenth of the outputs are bad, and the panel is wrong on a ninth of the good ones."""
    bad = [float(n % 10 < missed_in_ten) for n in range(labels // 10)]
    return [
        Observation(n.to_bytes(2), float(n % 10 == 5), {})
        if n % 10
        else Observation(n.to_bytes(2), bad[n // 10], {}, false_pass=bad[n // 10])
        for n in range(labels)
    ]


RARE_FAILURES = structs.replace(panel_baseline(0.11, 3000), false_passes=ErrorRate(0.1, 300))


def test_a_rise_in_false_passes_withdraws_though_the_whole_error_hardly_moves():
    assert not counted(with_rare_failures(1000, missed_in_ten=1), RARE_FAILURES).alarms

    monitor = counted(with_rare_failures(1000, missed_in_ten=4), RARE_FAILURES)

    drift = drift_of(monitor, RARE_FAILURES, min_kendall_tau=0.4)
    assert causes(monitor) == {("false_passes", None)}
    assert (drift.withdrawn, drift.false_passes.level, drift.false_passes.error) == (True, 1, 0.4)
    assert drift.panel.level < 0.5
    assert drift.history[0].false_passes < drift.history[-1].false_passes == 1


def test_a_refit_does_not_absorb_a_rise_in_false_passes():
    def refit(labels, missed_in_ten, **suspect):
        later = with_rare_failures(labels, missed_in_ten=missed_in_ten)
        periods = [with_rare_failures(3000, missed_in_ten=1), later]
        named = {(kind, None): starts for kind, starts in suspect.items()}
        return check_refit(periods, RARE_FAILURES, worth=1, suspect=named)

    assert refit(1000, 1).belied_by is None
    assert refit(1000, 4).belied_by.kind == "false_passes"
    early = refit(200, 4)
    assert (early.belied_by, early.carried.false_passes.labels) == (None, 20)
    assert refit(200, 4, false_passes=[1]).belied_by.kind == "false_passes"
    assert refit(200, 4, panel_error=[1]).belied_by is None


@pytest.mark.parametrize("first", ["gpt", "claude", None])
def test_a_refit_does_not_absorb_the_decline_of_an_early_stops_first_judge(first):
    def period(labels, wrong_in_ten):
        losses = ({"gpt": float(n % 10 < wrong_in_ten), "claude": 0.0} for n in range(labels))
        return [Observation(b"", 0.0, each) for each in losses]

    judges = dict.fromkeys(("gpt", "claude"), ErrorRate(0.1, 1000))
    baseline = structs.replace(panel_baseline(0.01, 1000), judges=judges, first_judge=first)
    early, late = (
        check_refit([period(1000, 1), period(n, 4)], baseline, worth=1, suspect={})
        for n in (10, 100)
    )

    watched = ["gpt"] * (first == "gpt")
    assert (early.belied_by, list(early.carried.judges)) == (None, watched)
    assert [test.judge for test in [late.belied_by] if test] == watched


@pytest.mark.parametrize("scope", [{}, {"early_stop": True}, {"method": "split"}], ids=str)
def test_false_passes_are_counted_as_the_fit_counted_them(scope):
    samples, version = world().samples(100, seed=3), fitted(**scope)
    seen = observed(samples, **scope)

    assert [each.false_pass for each in seen] == [
        each.panel if sample.label == "fail" else None
        for each, sample in zip(seen, samples, strict=True)
    ]
    fitted_share = baseline_of(version).false_passes.error
    assert fitted_share == pytest.approx(1 - version.report.panel.tnr)


@pytest.mark.parametrize("task", ["compare", "score"])
def test_only_a_check_has_false_passes(task):
    assert baseline_of(fitted(task)).false_passes is None
    assert {each.false_pass for each in observed(world(task).samples(20), task)} == {None}


def test_corrections_are_held_against_the_whole_pool_where_a_trained_judge_may_stop_sooner():
    report = World(skills=SKILLS, seats=3, trained="llama").fit(300, early_stop=True).report
    monitor = DriftEvidence()
    count_corrections(monitor, report, dict.fromkeys(map(str, range(18)), 1), {}, now=NOW)
    assert monitor.withdrawal.kind == "corrections"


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
    assert msgspec.msgpack.decode(stored, type=DriftEvidence) == monitor
    assert (drift.labels, drift.window, drift.history[-1].labels) == (1250, 200, 1250)
    assert 50 <= len(drift.history) <= 100


def test_a_canary_alarms_on_a_lopsided_change_from_its_first_round():
    def hold(losses):
        seen = {str(index): each for index, each in enumerate(panel_losses(losses))}
        count_canary(monitor, seen, now=NOW)

    monitor = DriftEvidence()
    hold([1] * 10 + [0] * 40)
    hold([0] * 10 + [1] * 12 + [0] * 28)
    assert (monitor.canary.worse, monitor.canary.better, monitor.alarms) == (12, 10, [])
    hold([1] * 22 + [0] * 28)
    assert monitor.withdrawal.kind == "canary"


def serve(monitor, change=lambda ballot: ballot, *, seed=1, request=None, cached=0, **scope):
    version, traffic, court = fitted(**scope), Traffic(), world()
    for sample in court.samples(BLOCK, seed):
        sample.ballots = [change(b) if b.judge == "gpt" else b for b in sample.ballots]
        evaluation = court.hear(sample, version, **request or {})
        usage = structs.replace(evaluation.usage, calls=len(evaluation.ballots) - cached)
        case = court.open(sample, version, **request or {})
        traffic.add_evaluation(case, structs.replace(evaluation, usage=usage))
    count_traffic(monitor, version, traffic, now=NOW)
    return causes(monitor)


def always_pass(ballot):
    return structs.replace(ballot, verdict="pass")


def test_a_shift_in_votes_alarms_without_withdrawing_and_ends_with_the_shift():
    monitor = DriftEvidence()
    assert serve(monitor) == set()
    assert ("votes", "gpt") in serve(monitor, always_pass)
    assert monitor.withdrawal is None
    assert [bool(serve(monitor)) for _ in range(3)] == [True, True, False]


def test_a_judge_that_can_no_longer_tell_alarms():
    assert ("abstentions", "gpt") in serve(DriftEvidence(), could_not_tell)


def test_a_callers_strict_threshold_is_no_shift():
    assert serve(DriftEvidence(), request={"min_confidence": 1.0}) == set()


def test_a_cascade_is_held_against_its_own_first_traffic():
    monitor = DriftEvidence()
    assert serve(monitor, cascade=True) == serve(monitor, cascade=True, seed=2) == set()
    assert ("votes", "gpt") in serve(monitor, always_pass, cascade=True)


@pytest.mark.parametrize("cached", [0, 1])
def test_a_callers_stricter_threshold_is_no_shift_in_a_cascade(cached):
    monitor = DriftEvidence()
    serve(monitor, cascade=True, request={"min_confidence": 0.5})
    assert serve(monitor, cascade=True, request={"min_confidence": 0.999}, cached=cached) == set()


def test_another_served_model_alarms_without_withdrawing():
    monitor = DriftEvidence()
    changed = serve(monitor, lambda ballot: structs.replace(ballot, served_model="gpt-4o-next"))
    assert (changed, monitor.withdrawal) == ({("served_model", "gpt")}, None)


def test_watching_loads_no_numpy():
    modules = (
        "venire._stats.drift.labelled, venire._stats.drift.paired, venire._stats.drift.traffic"
    )
    code = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
