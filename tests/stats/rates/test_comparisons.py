from itertools import combinations
from math import log, log10

import numpy as np
import pytest
from scipy.special import expit

from tests.stats.rates.batches import batch, codes, duel, share_holding, width
from venire._stats.rates.report import build_report


def compare(*parts):
    comparisons = build_report(batch(*parts)).comparisons
    return comparisons, {standing.author: standing for standing in comparisons.leaderboard}


def test_three_wins_to_one_are_191_points_with_ties_counting_half():
    _, of = compare(
        (700, duel("x", "y", "a")),
        (100, duel("y", "x", "tie")),
        (200, duel("y", "x", "a")),
        (7, duel("y", "x", "abstained")),
    )
    assert list(of) == ["x", "y"]
    assert of["x"].rating.value - of["y"].rating.value == pytest.approx(400 * log10(3), abs=0.5)
    assert of["x"].rating.value + of["y"].rating.value == pytest.approx(2000)
    x = of["x"]
    assert (x.wins, x.ties, x.losses, x.undecided, x.win_rate) == (700, 100, 200, 7, 0.75)


def test_an_undefeated_author_leads_by_a_finite_and_uncertain_margin():
    _, of = compare((20, duel("x", "y", "a")))
    assert of["x"].rating.value == pytest.approx(1000 + 200 * log10(20.5 / 0.5), abs=0.01)
    assert of["x"].rating.interval[0] > 1000
    assert width(of["x"].rating.interval) > 400


def test_one_win_proves_nothing():
    _, of = compare((1, duel("x", "y", "a")))
    assert of["x"].rating.interval[0] < 1000 < of["y"].rating.interval[1]


def test_authors_that_never_met_are_not_ranked_against_each_other():
    comparisons, of = compare(
        (5, duel("x", "y", "a")),
        (5, duel("y", "z", "a")),
        (5, duel("p", "q", "tie")),
        (5, duel("x", "late", "failed")),
        (2, duel("x", "x", "a")),
        (1, duel("x", None, "a")),
    )
    places = [(author, standing.component) for author, standing in of.items()]
    assert places == [("x", 0), ("y", 0), ("z", 0), ("p", 1), ("q", 1), ("late", 2)]
    assert (of["p"].rating.value, of["late"].rating, of["late"].undecided) == (1000, None, 5)
    assert comparisons.unattributed == 3
    assert "disconnected_authors" in codes(comparisons)


def test_a_crowd_of_authors_gets_a_note_in_place_of_a_leaderboard():
    comparisons, of = compare(*[(1, duel("x", f"run {each}", "a")) for each in range(200)])
    assert of == {}
    assert "too_many_authors" in codes(comparisons)


@pytest.mark.parametrize("copies", [1, 4])
def test_rating_intervals_hold_the_true_strength(copies):
    random = np.random.default_rng(0)
    strength = {"x": 0.8, "y": 0.0, "z": -0.8}
    matches = list(combinations(strength, 2)) * 30

    def interval():
        won = random.random(len(matches)) < expit([strength[a] - strength[b] for a, b in matches])
        parts = [
            (copies, duel(*match, "a" if won[at] else "b", group=str(at)))
            for at, match in enumerate(matches)
        ]
        return compare(*parts)[1]["x"].rating.interval

    truth = 1000 + 0.8 * 400 / log(10)
    assert 0.91 <= share_holding(truth, (interval() for _ in range(150))) <= 0.99


@pytest.mark.parametrize(
    "written",
    [lambda size: "字" * size, lambda size: "**b**" * size + "plain" * (40 - size)],
    ids=["length", "formatting"],
)
@pytest.mark.parametrize("merit", [0, 1])
def test_style_is_taken_out_of_a_win_rate_and_merit_is_left_in(written, merit):
    random = np.random.default_rng(0)
    parts = []
    for a, b in random.integers([8, 1], [40, 20], (3000, 2)).tolist():
        verdict = "a" if random.random() < expit(merit + 4 * (a - b) / (a + b)) else "b"
        parts.append((1, duel("showy", "terse", verdict, outputs=(written(a), written(b)))))
    comparisons, of = compare(*parts)
    side = comparisons.controlled_win_rate
    assert side.interval[0] < expit(merit) < side.interval[1] < of["showy"].win_rate - 0.08
    assert of["showy"].controlled_win_rate.value == pytest.approx(side.value)
    assert of["terse"].controlled_win_rate.value == pytest.approx(1 - side.value)


def test_without_any_difference_in_style_the_control_changes_nothing():
    comparisons, _ = compare((300, duel("x", "y", "a")), (100, duel("x", "y", "b")))
    assert comparisons.controlled_win_rate.value == pytest.approx(0.75, abs=0.001)
    assert comparisons.notes == []


@pytest.mark.parametrize(
    "outputs",
    [
        [("long answer", "no"), ("a longer answer", "yes")],
        [("**a**", "plain"), ("# head", "plain")],
    ],
    ids=["always longer", "always formatted somehow"],
)
def test_style_that_always_goes_with_one_side_is_not_controlled_for(outputs):
    comparisons, of = compare(
        *[(20, duel("x", "y", verdict, outputs=pair)) for pair in outputs for verdict in "aab"]
    )
    assert (comparisons.controlled_win_rate, of["x"].controlled_win_rate) == (None, None)
    assert "style_not_identifiable" in codes(comparisons)
