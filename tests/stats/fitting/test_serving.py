import random
from statistics import mean

import pytest
from msgspec import structs

from tests.stats.fitting.world import OPPOSITE, World, could_not_tell
from venire._panel.deliberation import deliberate
from venire._schema.api.request import Candidate


def cascading(calibration):
    return structs.replace(calibration, scope=structs.replace(calibration.scope, cascade=True))


def deltas(evaluation):
    return {adjustment.kind: adjustment.delta for adjustment in evaluation.score.adjustments}


@pytest.mark.parametrize("cascade", [False, True])
def test_swapping_the_candidates_mirrors_the_reply_exactly(pairs, cascade):
    world, calibration = pairs
    calibration = cascading(calibration) if cascade else calibration
    verdicts = set()
    for sample in world.samples(100, seed=1):
        one, other = (world.hear(s, calibration, max_error=0.1) for s in (sample, sample.swapped()))
        assert (OPPOSITE.get(one.verdict), one.confidence) == (other.verdict, other.confidence)
        assert round(one.score.adjusted + other.score.adjusted, 9) == 1
        verdicts.add(one.verdict)
    assert verdicts >= {"a", "b", "tie"}


def test_adjustments_are_itemised_from_the_plain_raw_score_and_add_up(pairs):
    world, calibration = pairs
    kinds = set()
    for sample in world.samples(30, seed=1):
        evaluation = world.hear(sample, calibration)
        score = evaluation.score
        assert score.raw == world.hear(sample, None).score.raw
        assert score.raw + sum(deltas(evaluation).values()) == pytest.approx(score.adjusted)
        kinds |= set(deltas(evaluation))
    assert kinds == {"position", "calibration", "length"}


def test_padding_earns_no_more_than_the_labels_showed(pairs):
    world, calibration = pairs
    sample = world.samples(1)[0]
    long, endless = (
        world.hear(sample, calibration, candidates=[Candidate("x" * length), Candidate("y")]).score
        for length in (1000, 100_000)
    )
    assert long == endless


@pytest.mark.parametrize("fitted", ["checks", "pairs", "scores"])
def test_there_is_no_verdict_where_no_judge_could_tell(fitted, request):
    world, calibration = request.getfixturevalue(fitted)
    sample = world.samples(1)[0]
    sample.ballots = [could_not_tell(ballot) for ballot in sample.ballots]
    evaluation = world.hear(sample, cascading(calibration), min_confidence=0)
    assert (evaluation.abstention.reason, evaluation.score) == ("insufficient_information", None)


@pytest.mark.parametrize(("fitted", "most"), [("checks", 0.7), ("pairs", 1)])
@pytest.mark.parametrize(
    "bar", [{"max_error": 0.06}, {"min_confidence": 0.9}, {"min_confidence": 0}]
)
def test_the_cascade_gives_the_full_panels_decisions_on_fewer_calls(fitted, most, bar, request):
    world, calibration = request.getfixturevalue(fitted)
    shares = []
    for sample in world.samples(100, seed=2):
        full, early = (world.hear(sample, c, **bar) for c in (calibration, cascading(calibration)))
        assert (early.verdict, early.guarantee) == (full.verdict, full.guarantee)
        assert early.verdict is None or early.confidence <= full.confidence
        assert early.warnings == full.warnings
        shares.append(len(early.ballots) / len(full.ballots))
    assert mean(shares) < most


def test_the_cascade_asks_first_who_gives_most_for_the_money():
    world = World(skills={"gpt": 0.9, "claude": 0.9, "llama": 0.9}, seats=3)
    calibration = world.fit(200, costs={"gpt": 0.1, "claude": 0.001, "llama": 0.001}, cascade=True)
    asked = [world.hear(s, calibration, min_confidence=0).panel.seated for s in world.samples(40)]
    assert all({"claude", "llama"} <= set(seated) for seated in asked)
    assert mean("gpt" in seated for seated in asked) < 0.4


def test_a_cascade_does_not_wait_on_a_straggler(checks):
    world, calibration = checks
    case = world.open(world.samples(1)[0], cascading(calibration), max_error=0.2)
    assert len(deliberate(case, {}).calls) < 4
    assert len(deliberate(case, {}, stragglers={"gpt"}).calls) == 4


def test_intervals_cover_the_label_in_every_band_of_the_score(scores):
    world, calibration = scores
    covered, widths = {}, {}
    for sample in world.samples(1200, seed=1):
        score = world.hear(sample, calibration).score
        low, high = score.interval
        covered.setdefault(min(int(score.adjusted), 4), []).append(low <= sample.label <= high)
        widths.setdefault(min(int(score.adjusted), 4), []).append(high - low)
    assert len(covered) == 4
    assert all(0.83 < mean(hits) < 0.98 for hits in covered.values())
    assert mean(widths[2]) > 1.5 * mean(widths[4])


def test_max_error_bounds_how_often_a_score_misses_by_more_than_the_tolerance(scores):
    world, calibration = scores
    heard = [
        (world.hear(s, calibration, max_error=0.1), s.label) for s in world.samples(400, seed=2)
    ]
    misses = [abs(e.verdict - label) > 0.25 for e, label in heard if e.guarantee]
    assert 100 < len(misses) < 400
    assert mean(misses) <= 0.1


def test_a_conflicted_judges_self_preference_is_taken_off(scores):
    world, calibration = scores
    assert calibration.report.panel.rmse < 0.6 * calibration.report.majority.rmse
    own = [s for s in world.samples(60, seed=1) if s.request.candidates[0].author == "gpt-4o"]
    taken_off = [deltas(world.hear(s, calibration)).get("self_preference", 0) for s in own]
    assert mean(taken_off) < -0.2


def test_merely_familiar_text_earns_nothing_and_familiarity_is_never_faked():
    world, rng = World(task="score", skills={"gpt": 0.95, "claude": 0.6}, seats=2), random.Random(0)
    samples = world.samples(200)
    for sample in samples:
        perplexity, vote = rng.uniform(1, 3), sample.ballots[0]
        sample.familiarity = {"gpt": [perplexity]}
        sample.ballots[0] = structs.replace(vote, verdict=vote.verdict + (2 - perplexity) / 2)
    calibration, sample = world.fit(world.labelled(samples)), samples[0]
    assert [judge.name for judge in calibration.judges if judge.familiarity] == ["gpt"]

    sample.familiarity = {"gpt": [1.0]}
    assert deltas(world.hear(sample, calibration, max_error=0.2))["familiarity"] < -0.3
    for unusable in (None, {"gpt": [float("nan")]}):
        sample.familiarity = unusable
        evaluation = world.hear(sample, calibration, max_error=0.2)
        assert "familiarity" not in deltas(evaluation)
        assert evaluation.abstention.reason == "not_certified"
