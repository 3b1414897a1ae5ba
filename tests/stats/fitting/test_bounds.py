"""Promises other than the plain one: a bound on false passes, and ties that go either way."""

from statistics import mean

import pytest
from msgspec import UNSET, structs
from scipy.stats import beta

from tests.stats.fitting.world import World
from venire._panel.calibrated.certificate import Bounds, certified_step
from venire._schema.api.ballots import VoteBallot
from venire._schema.errors import ProblemError
from venire._stats.drift.observation import observe

MIDDLING = World(skills={"gpt": 0.8, "claude": 0.75, "llama": 0.7, "qwen": 0.7})


def mostly_good(count, seed):
    """One output in six is bad."""
    samples = MIDDLING.samples(count, seed)
    return [s for n, s in enumerate(samples) if s.label == "pass" or n % 5 == 0]


@pytest.fixture(scope="module")
def versions():
    cases = MIDDLING.labelled(mostly_good(800, seed=0))
    return {way: MIDDLING.fit(cases, **{way: True} if way else {}) for way in ("", "early_stop")}


def share_passed(version, label, **fields):
    samples = [s for s in mostly_good(900, seed=1) if s.label == label][:150]
    return mean(MIDDLING.hear(s, version, **fields).verdict == "pass" for s in samples)


@pytest.mark.parametrize("way", ["", "early_stop"])
def test_false_passes_are_bounded_where_max_error_lets_many_through(versions, way):
    version = versions[way]
    assert share_passed(version, "fail", max_error=0.15) > 0.25
    assert share_passed(version, "fail", max_false_pass=0.1) <= 0.1
    assert share_passed(version, "fail", max_false_pass=0.1, max_error=0.15) <= 0.1
    promised = version.report.pass_offers[-1].good_passed
    assert share_passed(version, "pass", max_false_pass=0.1) == pytest.approx(promised, abs=0.12)
    assert promised > 0.2


def test_alone_it_holds_back_passes_only_and_a_cascade_gives_the_same(versions):
    version = versions[""]
    cascading = structs.replace(version, scope=structs.replace(version.scope, cascade=True))
    held_back = 0
    for sample in MIDDLING.samples(80, seed=1):
        plain = MIDDLING.hear(sample, version)
        bounded, early = (
            MIDDLING.hear(sample, v, max_false_pass=0.1) for v in (version, cascading)
        )
        assert bounded.verdict == early.verdict
        assert bounded.verdict == plain.verdict or (plain.verdict, bounded.verdict) == (
            "pass",
            None,
        )
        held_back += bounded.verdict != plain.verdict
        if promise := bounded.guarantee:
            assert (promise.max_error, promise.max_false_pass, promise.ties) == (None, 0.1, UNSET)
    assert held_back


def test_two_bounds_share_the_risk(versions):
    curve = versions[""].report.curve
    test = curve[len(curve) // 2]
    bad = test.passes.fail_labels
    passed, wrong = test.passes.false_pass * bad, test.error * test.effective_labels
    levels = (test.passes.bound, 0.9), (test.passes.shared_bound, 0.95)
    for bound, level in levels:
        assert bound == pytest.approx(beta.ppf(level, passed + 1, bad - passed), abs=1e-4)
    exact = beta.ppf(0.95, wrong + 1, test.effective_labels - wrong)
    assert test.passes.shared_error_bound == pytest.approx(exact, abs=1e-4)
    assert certified_step([test], Bounds(test.bound)) == 0
    assert certified_step([test], Bounds(None, test.passes.bound)) == 0
    assert certified_step([test], Bounds(test.bound, 0.99)) is None
    assert certified_step([test], Bounds(0.99, test.passes.bound)) is None


def test_too_few_bad_outputs_certify_nothing_and_it_says_how_many_more_would(versions):
    abstention = MIDDLING.hear(
        MIDDLING.samples(1)[0], versions[""], max_false_pass=0.005
    ).abstention
    assert (abstention.reason, abstention.lowest_error) == ("not_certified", None)
    assert "Only those that are `fail` count" in abstention.detail
    assert abstention.more_labels > 1000


def test_a_version_from_before_this_bound_asks_for_a_new_fit(versions):
    usual = versions[""].benches[0]
    ladder = [structs.replace(test, passes=None) for test in usual.ladder]
    old = structs.replace(versions[""], benches=[structs.replace(usual, ladder=ladder)])
    assert (
        "Fit again"
        in MIDDLING.hear(MIDDLING.samples(1)[0], old, max_false_pass=0.3).abstention.detail
    )


def test_it_needs_the_calibration_of_a_check(pairs):
    for world, version in (pairs, (MIDDLING, None)):
        with pytest.raises(ProblemError) as raised:
            world.hear(world.samples(1)[0], version, max_false_pass=0.1)
        assert raised.value.problem.field == "max_false_pass"


def test_with_either_only_the_opposite_side_is_an_error_and_the_guarantee_says_so():
    world = World(task="compare")
    samples = world.samples(400)
    for sample in samples[::3]:  # the judges do not see these ties
        sample.label = "tie"
    cases = world.labelled(samples[:300])
    strict, either = world.fit(cases), world.fit(cases, ties="either")
    assert strict.report.offers[3].decided < 0.1 < 0.9 < either.report.offers[3].decided
    assert "tie_labels" in {a.code for a in strict.report.advice} - {
        a.code for a in either.report.advice
    }
    assert 0.9 < either.report.panel.kappa <= 1

    tied = next(s for s in samples[300:] if s.label == "tie")
    assert world.hear(tied, either, max_error=0.1).guarantee.ties == "either"
    assert observe(world.open(tied, either), tied.ballots, "tie", group=None).panel == 0
    tied.ballots = [
        structs.replace(b, verdict="tie") for b in tied.ballots if isinstance(b, VoteBallot)
    ]
    assert world.hear(tied, either, min_confidence=0).verdict != "tie"
