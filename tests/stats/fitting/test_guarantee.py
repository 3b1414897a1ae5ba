from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from scipy.stats import binom

from tests.benchmarks.calibration_replay import Replay, Traffic
from tests.stats.fitting.world import MODELS, OPPOSITE, World, could_not_tell, failure
from venire._panel.calibrated.applied import Withdrawal
from venire._panel.calibrated.certificate import certify
from venire._panel.case import open_case
from venire._panel.deliberation import Call, conclude, deliberate
from venire._panel.no_quorum import problem_for
from venire._panel.result import NoQuorum
from venire._schema.api.calibration import Guarantee, Scope, ThresholdTest
from venire._schema.api.evaluation import Usage
from venire._schema.api.request import Candidate
from venire._schema.errors import ProblemError
from venire._stats.fitting.evidence import gather
from venire._stats.fitting.forecasts import are_right
from venire._stats.fitting.training import Training


def clear_case(world):
    return next(s for s in world.samples(50, seed=1) if all(b.verdict == "pass" for b in s.ballots))


def by(author):
    return [Candidate("text", MODELS[author])]


def test_every_verdict_under_max_error_carries_the_guarantee(checks):
    world, calibration = checks
    heard = [world.hear(s, calibration, max_error=0.04) for s in world.samples(100, seed=1)]
    promised = Guarantee(
        max_error=0.04,
        confidence=0.9,
        method="cross_fit",
        labels=400,
        calibration="trial",
        version=3,
    )
    assert {(e.status, e.guarantee) for e in heard} == {("decided", promised), ("abstained", None)}
    assert {e.confidence_source for e in heard} == {"calibrated"}


@pytest.mark.parametrize("method", ["cross_fit", "split"])
def test_the_error_exceeds_the_bound_in_few_draws_even_with_ties_or_the_best_judge_down(method):
    world = World(
        task="compare", ties=0.15, skills={"gpt": 0.8, "claude": 0.72, "llama": 0.68}, seats=3
    )
    everything = gather(world.labelled(world.samples(2000)), world.panel)
    traffic, rng, outcomes = Traffic(everything), np.random.default_rng(0), []
    for _ in range(60):
        drawn = replace(everything.take(rng.integers(2000, size=300)), groups=np.arange(300))
        replay = Replay(Training(drawn, Scope(task="compare", method=method)), traffic)
        for served in (replay.serve(0.1), replay.serve(0.1, down=frozenset({0}))):
            wrong = served.decided & ~are_right(everything, served.forecasts.leaning)
            outcomes.append((served.decided.mean(), wrong.sum() > 0.1 * served.decided.sum()))
    decided, over = np.mean(outcomes, axis=0)
    assert decided > 0.4
    assert over <= 0.1


def test_each_bound_is_the_exact_binomial_one(checks):
    rung = checks[1].report.curve[-1]
    errors = round(rung.error * rung.effective_labels)
    assert binom.cdf(errors, rung.effective_labels, rung.bound) == pytest.approx(0.1, abs=1e-4)


def test_the_walk_skips_thin_rungs_and_stops_at_the_first_failure():
    def rung(labels, predicted, bound):
        shares = {"decided": labels / 400, "threshold": 1 - labels / 800, "error": 0}
        return ThresholdTest(
            **shares, predicted_error=predicted, bound=bound, effective_labels=labels
        )

    ladder = [rung(5, 0, 0.4), rung(100, 0.01, 0.04), rung(150, 0.03, 0.045)]
    ladder += [rung(200, 0.04, 0.06), rung(300, 0.045, 0.049)]
    assert certify(ladder, 0.05) == ladder[2]
    assert certify(ladder, 0.03) is None


def test_too_few_labels_give_the_lowest_error_and_an_estimate_that_does():
    world = World()
    few, sample = world.fit(40), clear_case(world)
    evaluation = world.hear(sample, few, max_error=0.03)
    refusal = evaluation.abstention
    assert (refusal.reason, refusal.leaning, evaluation.verdict) == ("not_certified", "pass", None)
    assert world.hear(sample, few, max_error=refusal.lowest_error).guarantee
    assert 40 <= refusal.more_labels <= 600
    assert world.hear(sample, world.fit(2 * (40 + refusal.more_labels)), max_error=0.03).guarantee


def test_judges_at_chance_certify_nothing_and_say_why():
    world = World(skills=dict.fromkeys(MODELS, 0.52))
    refusal = world.hear(clear_case(world), world.fit(300), max_error=0.2).abstention
    assert (refusal.reason, refusal.more_labels) == ("not_certified", None)
    assert "cannot do this task" in refusal.detail


@pytest.mark.parametrize("method", ["cross_fit", "split"])
@pytest.mark.parametrize("task", ["check", "score"])
def test_targeted_labels_train_but_never_certify(task, method):
    world = World(task=task)
    calibration = world.fit(world.labelled(world.samples(150), sampling="targeted"), method=method)
    assert calibration.report.judges["gpt"].weight > calibration.report.judges["qwen"].weight
    refusal = world.hear(world.samples(1)[0], calibration, max_error=0.4).abstention
    assert (refusal.reason, calibration.report.held_out) == ("not_certified", 0)


def test_labels_that_move_together_count_as_one():
    world = World()
    cases = world.labelled(world.samples(60))
    copies = [structs.replace(c, group=str(row)) for row, c in enumerate(cases) for _ in range(5)]
    assert world.fit(copies).report.curve[-1].effective_labels == pytest.approx(60, rel=0.05)


@pytest.mark.parametrize("grouped", [False, True])
def test_near_duplicates_count_as_one_label_whatever_groups_they_are_given(grouped):
    world = World()
    spellings = [str.upper, "{}.".format, "\u200b{}".format, "{}\n".format]
    spellings += [lambda text, n=n: text + " " * n for n in range(36)]
    copies = [
        replace(sample, request=structs.replace(sample.request, input=spell(sample.request.input)))
        for sample in world.samples(25)
        for spell in spellings
    ]
    cases = world.labelled(copies)
    cases = [structs.replace(c, group=str(n) if grouped else None) for n, c in enumerate(cases)]

    report = world.fit(cases).report

    assert (report.labels, report.held_out, report.panel.n) == (25, 25, 25)
    assert report.curve[-1].effective_labels == pytest.approx(25, rel=0.05)
    assert report.lowest_error >= 0.088


def test_advice_counts_distinct_labels_however_often_each_was_drawn():
    world = World()
    report = world.fit(world.labelled(world.samples(25), count=1000)).report

    assert (report.labels, report.held_out) == (25, 25)
    assert "the 25 labels" in report.advice[0].detail
    assert 10 <= max(offer.more_labels or 0 for offer in report.offers[2:]) < 1000


def test_a_split_never_learns_from_the_half_that_certifies():
    world = World(task="compare", longer_wins=0.8, seats=2)
    evidence = gather(world.labelled(world.samples(200)), world.panel)
    scope = Scope(task="compare", method="split")
    honest = Training(evidence, scope)
    lied_to = Training(
        replace(evidence, labels=np.where(honest.held_out, 0, evidence.labels)), scope
    )
    one, other = (t.models(t.usual)[t.served].coefficients for t in (honest, lied_to))
    assert honest.held_out.sum() == 100
    assert np.array_equal(one, other)


def test_a_failover_is_certified_anew_or_is_a_fault(checks):
    world, calibration = checks
    sample = clear_case(world)
    assert world.hear(sample, calibration, max_error=0.04, down={"qwen"}).guarantee
    assert world.hear(sample, calibration, max_error=0.2, down={"gpt"}).guarantee
    assert world.hear(sample, calibration, down={"gpt"}).verdict == "pass"

    fault = world.hear(sample, calibration, max_error=0.03, down={"gpt", "claude"})
    problem = problem_for(fault, usage=Usage(), past_deadline=False, retry_after_seconds=1).problem
    assert (problem.status, "`max_error`" in problem.detail) == (503, True)
    refused = world.hear(
        sample, calibration, max_error=0.03, down={"gpt", "claude"}, error="refused"
    )
    assert refused.abstention.reason == "not_certified"


@pytest.mark.parametrize("error", ["refused", "too_long", "truncated", "unreadable"])
def test_the_bound_holds_where_a_judge_declines_the_hard_items(error):
    world = World(skills={"gpt": 1, "claude": 1, "llama": 1}, seats=3)
    samples = world.samples(600)
    for number, sample in enumerate(samples):
        gpt, *others = sample.ballots
        wrong = [structs.replace(b, verdict=OPPOSITE[b.verdict]) for b in sample.ballots]
        if (kind := number % 100) >= 80:
            sample.ballots = [failure("gpt", None, error), *(wrong[1:] if kind < 89 else others)]
        elif kind >= 50:
            sample.ballots = [wrong[0] if kind < 60 else gpt, *map(could_not_tell, others)]
    calibration = world.fit(world.labelled(samples))

    heard = [(world.hear(s, calibration, max_error=0.17), s.label) for s in samples[:200]]

    misses = [e.verdict != label for e, label in heard if e.guarantee]
    assert len(misses) >= 100
    assert np.mean(misses) <= 0.17


def test_an_item_declined_as_no_label_was_is_not_certified_as_if_by_an_outage(checks):
    world, calibration = checks
    terms = {"max_error": 0.2, "down": {"gpt"}}
    assert world.hear(clear_case(world), calibration, **terms).guarantee
    refusal = world.hear(clear_case(world), calibration, **terms, error="refused").abstention
    assert (refusal.reason, "no answer from gpt" in refusal.detail) == ("not_certified", True)
    assert world.hear(clear_case(world), calibration, **terms, error="unreadable").uncertified


@pytest.mark.parametrize(("unusual", "is_covered"), [(1, False), (15, False), (40, True)])
@pytest.mark.parametrize("change", [{"reference": "51"}, {"input": None}, "served_model"])
def test_only_what_a_fifth_of_the_labels_met_is_certified_or_certifies(change, unusual, is_covered):
    def changed(sample):
        if change != "served_model":
            return replace(sample, request=structs.replace(sample.request, **change))
        first, *rest = sample.ballots
        return replace(sample, ballots=[structs.replace(first, served_model="gpt-next"), *rest])

    world = World()
    samples, usual = world.samples(100), clear_case(world)
    cases = world.labelled([*map(changed, samples[:unusual]), *samples[unusual:]])
    calibration = world.fit(cases)

    assert bool(world.hear(changed(usual), calibration, max_error=0.2).guarantee) == is_covered
    certified = world.hear(usual, calibration, max_error=0.2).guarantee
    distinct = len({each.case.item.digest for each in cases})  # without inputs, some are equal
    assert certified.labels == (distinct if is_covered else 100 - unusual)


def test_a_seating_that_the_fit_did_not_cover_is_never_certified():
    world = World(skills=dict.fromkeys(MODELS, 0.9), quorum=1)
    calibration, sample, down = world.fit(100), clear_case(world), {"gpt", "claude", "llama"}
    assert isinstance(world.hear(sample, calibration, max_error=0.3, down=down), NoQuorum)
    assert "unlike_labels" in {w.code for w in world.hear(sample, calibration, down=down).warnings}


def test_a_judge_that_was_down_for_the_fit_does_not_sit_once_it_is_back():
    calibration = World(failures={"qwen": 0.98}).fit(150)
    evaluation = World().hear(clear_case(World()), calibration, max_error=0.2)
    assert evaluation.guarantee
    assert {ballot.judge for ballot in evaluation.ballots} == {"gpt", "claude", "llama"}


def test_a_recusal_that_the_labels_never_met_is_certified_as_an_absence(checks):
    world, calibration = checks
    sample = clear_case(world)
    without_gpt = next(b for b in calibration.benches if b.absent == ["gpt"]).lowest_error
    strict = (calibration.report.lowest_error + without_gpt) / 2
    assert world.hear(sample, calibration, max_error=strict, candidates=by("qwen")).guarantee
    assert world.hear(sample, calibration, max_error=without_gpt, candidates=by("gpt")).guarantee
    refusal = world.hear(sample, calibration, max_error=strict, candidates=by("gpt")).abstention
    assert (refusal.reason, refusal.lowest_error) == ("not_certified", without_gpt)


def test_a_conflicted_judge_is_not_certified_by_labels_without_authors():
    world = World(skills={"gpt": 0.95, "claude": 0.9}, seats=2)
    calibration, sample = world.fit(100), clear_case(world)
    heard = world.hear(sample, calibration, max_error=0.2, candidates=by("gpt"))
    assert heard.abstention.reason == "not_certified"
    barred = world.hear(
        sample, calibration, max_error=0.2, candidates=by("gpt"), conflicts="abstain"
    )
    assert (barred.abstention.reason, barred.ballots) == ("conflicted", [])


def test_a_seat_key_voids_the_guarantee_only_where_seats_rotate():
    world = World(skills=dict.fromkeys(MODELS, 0.9), seats=3)
    chosen, rotating, sample = world.fit(150), world.fit(150, seating="rotating"), clear_case(world)
    assert world.hear(sample, chosen, max_error=0.2, seat_key="k").guarantee
    assert world.hear(sample, rotating, max_error=0.2).guarantee
    assert "seat_key" in world.hear(sample, rotating, max_error=0.2, seat_key="k").abstention.detail


def test_there_is_no_hedging_under_max_error():
    world = World(seats=3)
    calibration, sample = world.fit(150), clear_case(world)
    hedged, strict = (world.open(sample, calibration, max_error=bar) for bar in (None, 0.2))
    assert len(deliberate(hedged, {}, stragglers={"gpt"}).calls) == 4
    assert len(deliberate(strict, {}, stragglers={"gpt"}).calls) == 3


def test_a_deadline_cannot_certify_a_panel_that_is_half_heard(checks):
    world, calibration = checks
    sample = clear_case(world)
    ballots = {Call(b.judge, None): b for b in sample.ballots if b.judge in ("llama", "qwen")}
    assert isinstance(conclude(world.open(sample, calibration, max_error=0.05), ballots), NoQuorum)


@pytest.mark.parametrize(("kind", "source"), [("stale", "stated"), ("drifted", "calibrated")])
def test_a_withdrawn_calibration_certifies_nothing_and_warns(checks, kind, source):
    world, calibration = checks
    sample, withdrawal = clear_case(world), Withdrawal(kind, "A judge changed.")
    refusal = world.hear(sample, calibration, withdrawal=withdrawal, max_error=0.2).abstention
    assert (refusal.reason, "A judge changed." in refusal.detail) == ("not_certified", True)
    loose = world.hear(sample, calibration, withdrawal=withdrawal)
    assert (loose.verdict, loose.confidence_source) == ("pass", source)
    assert [warning.code for warning in loose.warnings] == [f"calibration_{kind}"]


def test_an_item_or_a_model_unlike_those_of_the_labels_is_not_certified(checks):
    world, calibration = checks
    sample = clear_case(world)
    with_reference = world.hear(sample, calibration, max_error=0.2, reference="51")
    assert "`reference`" in with_reference.abstention.detail
    sample.ballots[0] = structs.replace(sample.ballots[0], served_model="gpt-4o-next")
    assert "Another model" in world.hear(sample, calibration, max_error=0.2).abstention.detail


def test_max_error_needs_a_calibration_and_replaces_min_confidence(checks):
    world, calibration = checks
    sample = clear_case(world)
    with pytest.raises(ProblemError, match="needs a `calibration`"):
        world.open(sample, None, max_error=0.1)
    with pytest.raises(ProblemError, match="replaces `min_confidence`"):
        world.open(sample, calibration, max_error=0.1, min_confidence=0.5)
    with pytest.raises(ProblemError, match="No fitted calibration"):
        open_case(structs.replace(sample.request, calibration="trial"), world.panel)
