"""Fits and benchmarks work on arrays, and requests in plain Python. The two must agree."""

import numpy as np
import pytest
from msgspec import structs

from tests.benchmarks.calibration_replay import Replay, Traffic
from tests.stats.fitting.world import World
from venire._panel.result import NoQuorum
from venire._panel.seating import fill_seats, seat_of
from venire._stats.fitting.evidence import gather
from venire._stats.fitting.pools import train
from venire._stats.fitting.seats import seating
from venire._stats.fitting.spending import Prices

RICH = {"task": "compare", "ties": 0.15, "longer_wins": 0.85, "knows_when_wrong": True}
PRICED = {"costs": {"gpt": 1, "claude": 1, "llama": 1, "qwen": 9}, "target_error": 0.2}
SIGNS = {"a": 1, "pass": 1, "b": -1, "fail": -1, "tie": 0, None: np.nan}


def prepare(world, costs=None, **scope):
    cases = sorted(world.labelled(world.samples(200)), key=lambda c: c.case.item.digest)
    calibration, samples = world.fit(cases, costs, **scope), world.samples(120, seed=1)
    traffic = Traffic(gather(world.labelled(samples), world.panel))
    usd = [(costs or {}).get(judge) for judge in world.skills]
    training, _ = train(gather(cases, world.panel), calibration.scope, Prices(usd, usd))
    return calibration, samples, Replay(training, traffic)


@pytest.mark.parametrize(
    ("world", "scope"),
    [
        (World(**RICH, failures={"claude": 0.1, "llama": 0.4}), {}),
        (World(**RICH, authored=True, seats=3, quorum=3), {"method": "split"}),
        (World(authored=True, seats=2, failures={"claude": 0.1}), {"seating": "rotating"}),
        (World(task="score", authored=True, seats=2, tolerance=0.3), {}),
        (World(**RICH, authored=True, seats=3), {"ties": "either", **PRICED}),
    ],
)
def test_the_fast_path_decides_as_deliberate_does(world, scope):
    calibration, samples, replay = prepare(world, **scope)
    for down in ({}, {0: "gpt"}):
        fast = replay.serve(0.25, down=frozenset(down))
        heard = [world.hear(s, calibration, max_error=0.25, down=down.values()) for s in samples]
        verdicts = [None if isinstance(e, NoQuorum) else e.verdict for e in heard]
        slow = [SIGNS[v] if v in SIGNS else (v - 1) / 4 for v in verdicts]
        assert np.allclose(
            np.where(fast.decided, fast.forecasts.leaning, np.nan), slow, equal_nan=True, atol=1e-6
        )
        confidences = [e.confidence for e, v in zip(heard, verdicts, strict=True) if v is not None]
        assert np.allclose(fast.forecasts.confidence[fast.decided], confidences, atol=2e-6)
        assert down or fast.decided.mean() > 0.3


@pytest.mark.parametrize(
    ("world", "scope", "bounds"),
    [
        (World(**RICH, failures={"claude": 0.1, "llama": 0.4}), {}, {}),
        (World(**RICH, authored=True, seats=3, quorum=3), {"method": "split"}, {"max_error": 0.2}),
        (World(authored=True, failures={"gpt": 0.1}), PRICED, {"max_error": 0.15}),
        (World(seats=2), {"seating": "escalating"}, {"max_false_pass": 0.1}),
        (World(**RICH, authored=True), {"seating": "escalating", "ties": "either"}, {}),
        (World(trained="claude", knows_when_wrong=True), {}, {"max_error": 0.15}),
    ],
)
def test_the_fast_path_stops_early_as_deliberate_does(world, scope, bounds):
    calibration, samples, replay = prepare(world, early_stop=True, **scope)
    bounds = {"max_error": 0.1} | bounds
    for down in ({}, {0: "gpt"}, {2: "llama"}):
        fast = replay.serve(**bounds, down=frozenset(down))
        heard = [world.hear(s, calibration, **bounds, down=down.values()) for s in samples]
        slow = [SIGNS[None if isinstance(e, NoQuorum) else e.verdict] for e in heard]
        leaning = np.where(fast.decided, fast.forecasts.leaning, np.nan)
        assert np.array_equal(leaning, slow, equal_nan=True)
        for row in np.flatnonzero(fast.decided):
            called = {ballot.judge for ballot in heard[row].ballots}
            assert fast.asked[row].tolist() == [name in called for name in world.skills]
            assert fast.forecasts.confidence[row] == pytest.approx(heard[row].confidence, abs=2e-6)
        assert down or fast.decided.mean() > 0.3


@pytest.mark.parametrize("world", [World(), World(**RICH, failures={"llama": 0.4})])
def test_the_fast_path_asks_the_judges_that_the_cascade_asks(world):
    calibration, samples, replay = prepare(world, cascade=True)
    asked, verdicts = replay.cascade(0.06)
    heard = [world.hear(sample, calibration, max_error=0.06) for sample in samples]
    assert np.array_equal(verdicts, [SIGNS[e.verdict] for e in heard], equal_nan=True)
    called = [{ballot.judge for ballot in evaluation.ballots} for evaluation in heard]
    assert asked.tolist() == [[name in names for name in world.skills] for names in called]
    assert asked.mean() < 0.9


def test_a_fit_rotates_seats_as_a_request_does_among_related_judges():
    world = World(task="compare", authored=True, seats=3, quorum=3)
    gpt, claude, llama, qwen = world.panel.pool
    pool = (gpt, structs.replace(claude, families=gpt.families | llama.families), llama, qwen)
    for seats, quorum in ((2, 1), (3, 3)):
        panel = structs.replace(world.panel, pool=pool, seats=seats, quorum=quorum)
        cases, judges = world.labelled(world.samples(60)), {judge.name: judge for judge in pool}
        fast = seating(gather(cases, panel), None, absent=frozenset(), recusing=True)
        for labelled, row in zip(cases, fast, strict=True):
            ranked = [
                seat_of(judges[j.name], labelled.case.author_kin) for j in labelled.case.ranking
            ]
            seated = fill_seats(ranked, seats=seats, quorum=quorum, allows_conflicts=True)
            assert {seat.judge for seat in seated} == {pool[index] for index in np.flatnonzero(row)}
