"""The early stop and escalating seats, as requests meet them."""

from collections import Counter
from itertools import compress
from statistics import mean

import msgspec
import numpy as np
import pytest
from msgspec import structs

from tests.stats.fitting.world import MODELS, OPPOSITE, World, could_not_tell, failure
from venire._panel.calibrated.certificate import Bounds, certified_step
from venire._panel.calibrated.early_stop import LeadForecaster, Outlook
from venire._panel.calibrated.scope import best_defaults, settled
from venire._panel.deliberation import Call, conclude, deliberate, possible_calls
from venire._panel.result import NoQuorum
from venire._schema.api.calibration import Calibration, LeadModel, Scope
from venire._schema.api.request import Candidate
from venire._schema.errors import ProblemError
from venire._stats.drift.observation import observe
from venire._stats.fitting.evidence import gather
from venire._stats.fitting.training import Training

SKILLS = {"gpt": 0.9, "claude": 0.85, "llama": 0.8, "qwen": 0.75}


@pytest.fixture(scope="module")
def early():
    world = World(skills=SKILLS, seats=2)
    return world, world.fit(400, early_stop=True)


@pytest.fixture(scope="module")
def escalating():
    world = World(task="compare", skills=SKILLS, seats=2, ties=0.1, longer_wins=0.7)
    return world, world.fit(300, seating="escalating")


def called(evaluation):
    return {ballot.judge for ballot in evaluation.ballots}


def reaching(judge, world, version, **fields):
    samples = world.samples(100, seed=1)
    return [s for s in samples if judge in called(world.hear(s, version, **fields))]


def with_outages(version, change):
    usual = version.benches[0]
    outages = [structs.replace(o, ladder=list(map(change, o.ladder))) for o in usual.outages]
    return structs.replace(
        version, benches=[structs.replace(usual, outages=outages), *version.benches[1:]]
    )


def test_the_forecast_is_the_conditional_normal_for_any_judges_heard():
    rng = np.random.default_rng(0)
    root, centre, parts = rng.normal(size=(6, 6)), rng.normal(size=6), rng.normal(size=6)
    cov, heard, waiting = root @ root.T, [0, 2, 5], [1, 4]
    model = LeadModel(
        order=list("abcde"), mean=centre.tolist(), covariance=cov.tolist(), tie_mean=[0.0] * 6
    )
    line = LeadForecaster(model).line(0b100101, 0b010010)
    gain = cov[np.ix_(waiting, heard)] @ np.linalg.inv(cov[np.ix_(heard, heard)])
    rest = centre[waiting] + gain @ (parts - centre)[heard]
    doubt = cov[np.ix_(waiting, waiting)] - gain @ cov[np.ix_(heard, waiting)]
    assert line.base + parts @ line.slopes == pytest.approx(parts[heard].sum() + rest.sum())
    assert line.spread**2 == pytest.approx(doubt.sum())


def test_the_rule_wants_two_deviations_to_decide_and_one_to_give_up():
    threshold = 1 / (1 + np.exp(-2))
    outlook = Outlook(np.array([4.01, -4.01, 3.99, 1.01, 0.99, 1e12]), 1.0, None)
    assert outlook.decides(threshold).tolist() == [True, True, False, False, False, True]
    assert outlook.gives_up(threshold).tolist() == [False, False, False, False, True, False]
    assert Outlook(0.0, 1e12, 1e12).gives_up(0.5) is False
    assert not Outlook(1.0, 1.0, None).decides(0)


def test_it_decides_as_the_whole_pool_does_on_fewer_calls_whatever_the_seats(early):
    world, version = early
    whole = World(skills=SKILLS).fit(400)
    samples = world.samples(300, seed=1)
    heard, full = ([world.hear(s, v, max_error=0.05) for s in samples] for v in (version, whole))
    assert mean(e.verdict == f.verdict for e, f in zip(heard, full, strict=True)) > 0.9
    assert (
        mean(e.verdict != s.label for e, s in zip(heard, samples, strict=True) if e.guarantee)
        < 0.05
    )
    calls = [len(evaluation.ballots) for evaluation in heard]
    assert max(calls) == 4
    assert mean(calls) < 3.3
    assert mean(calls) == pytest.approx(version.report.offers[2].calls_per_item, abs=0.2)


def test_the_score_of_an_early_verdict_is_its_confidence_and_adds_up(early):
    world, version = early
    heard = (world.hear(sample, version) for sample in world.samples(40, seed=1))
    evaluation = next(e for e in heard if e.verdict == "pass" and len(e.ballots) < 4)
    score = evaluation.score
    assert score.adjusted == pytest.approx(evaluation.confidence, abs=2e-6)
    assert score.raw + sum(each.delta for each in score.adjustments) == pytest.approx(
        score.adjusted
    )


def test_asking_everyone_at_once_changes_no_outcome(early):
    world, version = early
    for sample in world.samples(40, seed=1):
        case = world.open(sample, version, max_error=0.05)
        hurried = conclude(case, {Call(b.judge, b.order): b for b in sample.ballots}).evaluation
        patient = world.hear(sample, version, max_error=0.05)
        assert structs.replace(hurried, ballots=patient.ballots) == patient
    first = deliberate(case, {}).calls
    assert len(first) == 1
    assert len(deliberate(case, {}, last_round=True).calls) == len(possible_calls(case, {})) == 4
    assert len(deliberate(case, {}, stragglers={first[0].judge}).calls) == 4


@pytest.mark.parametrize("error", ["unavailable", "refused"])
def test_a_judge_asked_early_but_never_needed_has_not_failed(early, error):
    world, version = early
    *_, before, last = version.benches[0].lead_model.order
    replies = [
        (sample, world.hear(sample, version, max_error=0.05, down={before}, error=error))
        for sample in world.samples(40, seed=1)
    ]
    spared = [(sample, reply) for sample, reply in replies if last not in called(reply)]
    assert spared
    for sample, patient in spared:
        ballots = {Call(b.judge, b.order): b for b in patient.ballots}
        ballots[Call(last, None)] = failure(last, None, "timeout")
        hurried = conclude(world.open(sample, version, max_error=0.05), ballots)
        assert getattr(hurried, "evaluation", hurried) == patient


def test_a_free_judge_is_asked_first_and_a_dear_one_last():
    costs = {"gpt": 1.0, "claude": 0.01, "qwen": 0.0}
    version = World(skills=SKILLS).fit(100, costs=costs, early_stop=True)
    assert version.benches[0].lead_model.order[:2] == ["qwen", "claude"]


def test_a_trained_judge_is_asked_first_and_a_looser_bound_buys_fewer_calls():
    world = World(skills=SKILLS, trained="llama")
    version, samples = world.fit(400, early_stop=True), world.samples(40, seed=1)
    strict, loose = ([world.hear(s, version, max_error=e) for s in samples] for e in (0.12, 0.3))

    assert version.benches[0].lead_model.order[0] == "llama"
    assert all(each.verdict for each in (*strict, *loose))
    assert mean(map(len, map(called, strict))) > 1.5
    assert all(called(each) == {"llama"} for each in loose)
    # No label has tested a caller's own threshold, so a low one is no leave to guess.
    assert all(len(called(world.hear(s, version, min_confidence=0))) > 1 for s in samples)


def test_without_the_first_judge_a_seating_of_its_own_serves(early):
    world, version = early
    first = version.benches[0].lead_model.order[0]
    heard = [world.hear(s, version, max_error=0.1, down={first}) for s in world.samples(60, seed=1)]
    assert mean(bool(evaluation.guarantee) for evaluation in heard) > 0.6


def test_an_item_that_meets_an_uncertified_outage_is_an_error_and_others_are_served(early):
    world, version = early
    last = version.benches[0].lead_model.order[-1]
    hard = reaching(last, world, version, max_error=0.05)
    easy = next(s for s in world.samples(100, seed=1) if s not in hard)
    certified, uncertified = (
        with_outages(version, lambda test, bound=bound: structs.replace(test, error=0, bound=bound))
        for bound in (0, 1)
    )
    served = world.hear(hard[0], certified, max_error=0.05, down={last})
    assert "short_handed" in [warning.code for warning in served.warnings]
    assert world.hear(hard[0], uncertified, max_error=0.05, down={last}).uncertified
    assert world.hear(easy, uncertified, max_error=0.05, down={last}).guarantee
    assert not isinstance(world.hear(hard[0], uncertified, down={last}), NoQuorum)


@pytest.mark.parametrize("turn", [0, 1])
def test_an_item_that_a_judge_refuses_is_not_certified_as_if_by_an_outage(early, turn):
    world, version = early
    judge = version.benches[0].lead_model.order[turn]
    sample = reaching(judge, world, version, max_error=0.05)[0]
    evaluation = world.hear(sample, version, max_error=0.05, down={judge}, error="refused")
    assert evaluation.abstention.reason == "not_certified"


@pytest.mark.parametrize("seating", ["chosen", "escalating"])
def test_a_split_serves_its_held_out_labels_the_very_verdicts_that_it_certified(seating):
    world = World(skills=SKILLS, authored=True, knows_when_wrong=True)
    samples = sorted(world.samples(200), key=lambda s: world.open(s, None).item.digest)
    cases = world.labelled(samples)
    version = world.fit(cases, early_stop=True, method="split", seating=seating)
    held_out = [*compress(samples, Training(gather(cases, world.panel), version.scope).held_out)]
    usual = version.benches[0]
    step, last = certified_step(usual.ladder, Bounds(0.15)), usual.lead_model.order[-1]
    outage = next(each for each in usual.outages if each.absent == [last])
    for down, ladder in (((), usual.ladder), ({last}, outage.ladder)):
        heard = [(world.hear(s, version, max_error=0.15, down=down), s.label) for s in held_out]
        wrong = [e.verdict != label for e, label in heard if getattr(e, "guarantee", None)]
        served = len(wrong) / len(held_out), mean(wrong)
        assert served == pytest.approx((ladder[step].decided, ladder[step].error), abs=1e-6)


def test_too_few_judges_are_a_fault_and_none_that_can_tell_is_an_abstention(early):
    world, version = early
    sample = world.samples(1)[0]
    for bounds in ({}, {"max_error": 0.1}):
        assert isinstance(
            world.hear(sample, version, down={"gpt", "claude", "llama"}, **bounds), NoQuorum
        )
    sample.ballots = [could_not_tell(ballot) for ballot in sample.ballots]
    assert (
        world.hear(sample, version, min_confidence=0).abstention.reason
        == "insufficient_information"
    )


def test_an_authors_kin_is_never_asked(early):
    world, version = early
    for sample in world.samples(20, seed=1):
        evaluation = world.hear(
            sample, version, max_error=0.1, candidates=[Candidate("x" * 50, MODELS["gpt"])]
        )
        assert "gpt" not in called(evaluation)
        assert evaluation.panel.recused == ["gpt"]


def test_drift_is_measured_on_the_whole_pool_as_the_report_is(early):
    world, version = early
    sample = next(s for s in world.samples(40, seed=1) if len(world.hear(s, version).ballots) < 4)
    seen = observe(world.open(sample, version), sample.ballots, sample.label, group=None)
    assert seen.ranks[0] != world.hear(sample, version).score.adjusted


def test_two_seats_rotate_and_the_rest_are_asked_only_where_needed(escalating):
    world, version = escalating
    samples = world.samples(120, seed=1)
    openings = [deliberate(world.open(s, version, max_error=0.1), {}).calls for s in samples]
    assert {len(calls) for calls in openings} == {4}
    assert len({frozenset(call.judge for call in calls) for calls in openings}) == 6
    heard = [world.hear(sample, version, max_error=0.1) for sample in samples]
    assert mean(bool(evaluation.guarantee) for evaluation in heard) > 0.8
    asked = Counter(judge for evaluation in heard for judge in called(evaluation))
    assert asked.total() < 3 * len(samples)
    for judge, share in version.report.offers[3].asked.items():
        assert asked[judge] / len(samples) == pytest.approx(share, abs=0.12)


def test_swapping_the_candidates_mirrors_an_early_verdict_exactly(escalating):
    world, version = escalating
    for sample in world.samples(60, seed=1):
        one, other = (world.hear(s, version, max_error=0.1) for s in (sample, sample.swapped()))
        assert (OPPOSITE.get(one.verdict), one.confidence) == (other.verdict, other.confidence)
        assert called(one) == called(other)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda bench: bench["lead_model"]["covariance"].pop(), "misshapen"),
        (lambda bench: bench["lead_model"].update(order=["gpt"] * 4), "order the judges"),
        (lambda bench: bench["outages"][0]["ladder"].pop(), "every threshold"),
        (lambda bench: bench.update(lead_model=None), "missing"),
    ],
)
def test_an_export_is_whole_and_a_damaged_one_is_refused(early, damage, fault):
    export = msgspec.json.decode(msgspec.json.encode(early[1]))
    assert msgspec.convert(export, Calibration) == early[1]
    damage(export["benches"][0])
    with pytest.raises(msgspec.ValidationError, match=fault):
        msgspec.convert(export, Calibration)


@pytest.mark.parametrize("task", ["check", "compare", "score"])
@pytest.mark.parametrize("method", ["cross_fit", "split"])
def test_the_best_defaults_fit_on_the_fewest_labels_with_a_judge_that_never_answers(task, method):
    world = World(task=task, authored=True, failures={"llama": 1, "qwen": 0.3})
    version = world.fit(24, method=method, **best_defaults(task))
    assert (version.benches[0].lead_model is None) == (task == "score")
    assert not isinstance(world.hear(world.samples(1)[0], version), NoQuorum)


def test_targeted_labels_alone_fit_an_early_stop_and_certify_nothing():
    world = World()
    version = world.fit(
        world.labelled(world.samples(40), sampling="targeted"), early_stop=True, target_error=0.1
    )
    assert (
        world.hear(world.samples(1)[0], version, max_error=0.4).abstention.reason == "not_certified"
    )


@pytest.mark.parametrize(("field", "value"), [("seating", "escalating"), ("ties", "either")])
def test_a_score_has_no_escalating_seats_and_no_ties(field, value):
    with pytest.raises(ProblemError) as raised:
        settled(Scope(task="score", **{field: value}))
    assert raised.value.problem.field == field
