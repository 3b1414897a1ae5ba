"""Versions fitted to no label, and what their weights do for a fit to few."""

from statistics import mean

import msgspec
import pytest
from msgspec import structs

from tests.stats.fitting.world import OPPOSITE, World
from venire._schema.api.calibration import Calibration
from venire._schema.api.seal import is_intact, sealed
from venire._schema.errors import ProblemError

ONE_GOOD = {"llama": 0.55, "claude": 0.55, "gpt": 0.95, "qwen": 0.5}


def leaning(evaluation):
    return evaluation.verdict or evaluation.abstention.leaning


def weights(version):
    return {name: judge.weight for name, judge in version.report.judges.items()}


@pytest.fixture(scope="module")
def weighed():
    world = World(task="compare", skills=ONE_GOOD, seats=3)
    return world, world.fit_unlabelled(world.samples(100))


def test_the_judge_whose_orders_agree_always_sits_and_carries_the_leaning(weighed):
    world, version = weighed
    samples = world.samples(150, seed=1)
    plain, heard = ([world.hear(s, v) for s in samples] for v in (None, version))
    assert all("gpt" in each.panel.seated for each in heard)
    assert len({frozenset(each.panel.seated) for each in heard}) == 3
    assert mean(leaning(e) == s.label for e, s in zip(plain, samples, strict=True)) < 0.75
    assert mean(leaning(e) == s.label for e, s in zip(heard, samples, strict=True)) > 0.9


def test_it_certifies_nothing_and_says_so(weighed):
    world, version = weighed
    sample = world.samples(1, seed=1)[0]
    evaluation, asking = world.hear(sample, version), world.hear(sample, version, max_error=0.4)
    assert "calibration_provisional" in [warning.code for warning in evaluation.warnings]
    assert evaluation.confidence_source == "stated"
    assert [each.kind for each in evaluation.score.adjustments][-1] == "calibration"
    assert (asking.abstention.reason, asking.guarantee) == ("not_certified", None)
    assert "promises nothing" in asking.abstention.detail
    assert [advice.code for advice in version.report.advice] == ["provisional"]


def test_it_is_stored_like_any_version_and_its_seal_covers_the_mark(weighed):
    version = sealed(weighed[1])
    assert msgspec.json.decode(msgspec.json.encode(version), type=Calibration) == version
    assert not is_intact(structs.replace(version, provisional=False))


def test_swapping_the_candidates_mirrors_the_leaning(weighed):
    world, version = weighed
    for sample in world.samples(30, seed=1):
        one, other = (world.hear(s, version) for s in (sample, sample.swapped()))
        assert (OPPOSITE.get(leaning(one)), one.confidence) == (leaning(other), other.confidence)


def test_a_judge_that_cannot_flip_gets_the_middle_weight():
    world = World(task="compare", skills={"gpt": 0.9, "claude": 0.8, "llama": 0.6, "qwen": 0.5})
    samples = world.samples(200)
    for sample in samples:
        sample.ballots[-1] = structs.replace(sample.ballots[-2], order="ba")
    found = weights(world.fit_unlabelled(samples))
    assert found["gpt"] > found["qwen"] == found["claude"] > found["llama"]


def test_a_check_keeps_the_plain_tally_and_its_seats():
    world = World(seats=3)
    version = world.fit_unlabelled(world.samples(60))
    for sample in world.samples(20, seed=1):
        plain, heard = (world.hear(sample, v) for v in (None, version))
        assert structs.replace(heard, warnings=plain.warnings) == plain


def test_a_harsh_judges_offset_is_taken_off_and_no_score_leaves_the_scale():
    world = World(task="score", skills={"gpt": 0.9, "claude": 0.9}, seats=1, quorum=1)
    samples = world.samples(200)
    for sample in samples:
        sample.ballots[1] = structs.replace(sample.ballots[1], verdict=1 + sample.label / 5)
        sample.ballots[0] = structs.replace(sample.ballots[0], verdict=3 + sample.label / 5)
    version = world.fit_unlabelled(samples)
    assert version.report.judges["claude"].offset == pytest.approx(-1, abs=0.1)
    for sample in samples[:10]:
        assert world.hear(sample, version).verdict == pytest.approx(2 + sample.label / 5, abs=0.1)
        sample.ballots = [structs.replace(ballot, verdict=5.0) for ballot in sample.ballots]
        assert world.hear(sample, version).verdict <= 5


@pytest.mark.parametrize(("items", "failures"), [(0, 0), (49, 0), (60, 1)])
def test_too_few_judged_items_are_refused(items, failures):
    world = World(failures=dict.fromkeys(ONE_GOOD, failures))
    with pytest.raises(ProblemError, match="needs 50 judged items"):
        world.fit_unlabelled(world.samples(items))


def test_twenty_labels_already_favour_the_consistent_judge():
    world = World(task="compare", skills=ONE_GOOD)
    fits = [weights(world.fit(world.labelled(world.samples(20, seed=n)))) for n in range(4)]
    found = {judge: mean(each[judge] for each in fits) for judge in ONE_GOOD}
    assert found.pop("gpt") > 3 * max(found.values())
