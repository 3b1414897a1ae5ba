import json
import re
from pathlib import Path

import msgspec
import pytest

from tests.panel.court import (
    CANNOT,
    ballot_of,
    case_of,
    decide,
    deltas_of,
    hear,
    judge_of,
    panel_of,
)
from venire._panel.deliberation import Call, conclude

FIRST_SHOWN = [("a", 90), ("b", 90)]


@pytest.mark.parametrize(
    ("task", "answers", "verdict", "confidence", "score"),
    [
        ("check", [("pass", 90), ("pass", 80), ("pass", 70)], "pass", 0.8, 0.8),
        ("check", [("fail", 100), ("fail", 100), ("pass", 90)], "fail", 0.7, 0.3),
        ("check", [("pass", 100), ("pass", 90), ("fail", 0)], "pass", 0.8, 0.8),
        ("compare", [("b", 90), [("b", 70), ("b", 90)]], "b", 0.85, 0.15),
        ("compare", [("tie", 90), ("tie", 80)], "tie", 0.85, 0.5),
        ("score", [(4, 90), (5, 80), (3, 70)], 4, 0.8, 4),
    ],
)
def test_confidence_is_the_winners_mass(task, answers, verdict, confidence, score):
    evaluation = decide(task, *answers)
    assert (evaluation.status, evaluation.abstention) == ("decided", None)
    assert (evaluation.verdict, evaluation.confidence) == (verdict, confidence)
    assert evaluation.score.adjusted == score


@pytest.mark.parametrize(
    ("task", "answers", "reason", "leaning"),
    [
        ("compare", [CANNOT, FIRST_SHOWN, ("a", 90), ("b", 60)], "insufficient_information", "a"),
        ("compare", [FIRST_SHOWN, ("a", 90), ("b", 60)], "position_inconsistent", "a"),
        ("compare", [("a", 90), ("b", 60)], "disagreement", "a"),
        ("compare", [("b", 60), ("b", 60)], "low_confidence", "b"),
        ("check", [("pass", 100), ("pass", 100), CANNOT], "insufficient_information", "pass"),
        ("check", [("pass", 80), ("fail", 20)], "low_confidence", "pass"),
        ("score", [(4, 90), CANNOT], "insufficient_information", 4),
        ("score", [(1, 100), (5, 100)], "disagreement", 3),
        ("score", [(4, 60), (4, 60)], "low_confidence", 4),
    ],
)
def test_an_abstention_gives_the_first_reason_that_applies(task, answers, reason, leaning):
    evaluation = decide(task, *answers)
    assert (evaluation.status, evaluation.verdict) == ("abstained", None)
    assert (evaluation.abstention.reason, evaluation.abstention.leaning) == (reason, leaning)
    assert evaluation.score is not None


@pytest.mark.parametrize(
    ("task", "answers"),
    [
        ("compare", [("a", 90), ("b", 90)]),
        ("compare", [FIRST_SHOWN, FIRST_SHOWN]),
        ("compare", [("a", 90), ("b", 90), ("tie", 90)]),
        ("compare", [("tie", 40)]),
        ("check", [("pass", 70), ("pass", 80), ("fail", 100)]),
        ("check", [("pass", 49), ("pass", 1)]),
        ("check", [("pass", 50)]),
        ("check", [CANNOT]),
        ("score", [(5, 10)]),
    ],
)
def test_a_panel_that_leans_nowhere_abstains_even_when_pressed(task, answers):
    evaluation = decide(task, *answers, min_confidence=0)
    assert (evaluation.verdict, evaluation.abstention.leaning) == (None, None)


def test_a_guess_is_no_evidence_against_a_tie():
    assert decide("compare", ("tie", 80), ("a", 55), ("tie", 45), min_confidence=0).verdict == "tie"


def test_a_guess_does_not_move_a_score():
    evaluation = decide("score", (4, 100), (4, 100), (1, 10))
    assert (evaluation.score.raw, deltas_of(evaluation)) == (3, {"uncertainty": 1})
    assert evaluation.confidence == 0.666667


def test_a_judge_who_cannot_tell_keeps_its_share_of_the_denominator():
    evaluation = decide("check", ("pass", 90), CANNOT)
    assert (evaluation.confidence, evaluation.score.raw) == (0.45, 0.9)
    assert deltas_of(evaluation) == {"uncertainty": -0.2}
    assert "No source is given." in evaluation.abstention.detail


@pytest.mark.parametrize("task", ["check", "compare", "score"])
def test_no_votes_give_no_score(task):
    evaluation = decide(task, CANNOT, CANNOT)
    assert (evaluation.score, evaluation.confidence) == (None, 0)


def test_a_persona_raises_the_bar_and_the_abstention_says_what_was_lacking():
    vote = ("pass", 75, "Their diet is not stated.")
    assert decide("check", vote).verdict == "pass"
    detail = decide("check", vote, persona={"age": 34}).abstention.detail
    assert "Their diet is not stated." in detail
    assert "`persona`" in detail


def test_a_near_miss_is_not_rounded_up_to_the_bar():
    assert "0.6999, and 0.7 is needed" in decide("check", ("pass", 69.99)).abstention.detail


def test_tolerance_says_how_near_counts_as_agreeing():
    assert decide("score", (70, 90), (80, 90), scale=[0, 100]).verdict == 75
    assert decide("score", (70, 90), (80, 90), scale=[0, 100], tolerance=2).verdict is None


@pytest.mark.parametrize(
    ("task", "authors", "self_bias", "own", "other", "delta"),
    [
        ("check", ["gpt-4o"], None, ("pass", 100), ("pass", 70), -0.05),
        ("check", ["gpt-4o"], 0.1, ("pass", 100), ("pass", 70), -0.05),
        ("check", ["gpt-4o"], 0.1, ("fail", 100), ("pass", 70), None),
        ("check", ["gpt-4o"], 0.1, ("pass", 20), ("pass", 70), None),
        ("compare", ["gpt-4o", None], 0.2, ("a", 90), ("a", 90), -0.1),
        ("compare", [None, "gpt-4o"], 0.2, ("b", 90), ("a", 90), 0.1),
        ("compare", ["gpt-4o", None], 0.2, [("a", 90), CANNOT], ("a", 90), -0.05),
        ("compare", ["gpt-4o", "o3"], 0.2, ("a", 90), ("a", 90), None),
        ("score", ["gpt-4o"], 0.25, (5, 90), (4, 90), -0.5),
        ("score", ["gpt-4o"], None, (5, 90), (2, 90), -0.5),
        ("score", ["gpt-4o"], 0.25, (1, 90), (1, 90), None),
    ],
)
def test_a_conflicted_judge_loses_its_bias_or_half_its_weight(
    task, authors, self_bias, own, other, delta
):
    panel = panel_of(judge_of("gpt", self_bias=self_bias), "claude")
    ruling = hear(case_of(task, authors=authors, panel=panel), {"gpt": own, "claude": other})
    assert deltas_of(ruling.evaluation).get("self_preference") == delta


def test_the_source_of_confidence_is_that_of_the_votes():
    calls = Call("gpt", None), Call("claude", None)
    ballots = {call: ballot_of(call, ("pass", 90)) for call in calls}
    sources = [conclude(case_of(), ballots).evaluation.confidence_source]
    for call in calls:
        ballots[call] = msgspec.structs.replace(ballots[call], confidence_source="tokens")
        sources.append(conclude(case_of(), ballots).evaluation.confidence_source)
    assert sources == ["stated", "mixed", "tokens"]


def test_the_manuals_worked_example_is_what_the_panel_says():
    page = (Path(__file__).parents[2] / "docs/explanation/method.md").read_text(encoding="utf-8")
    example = page.partition("## A worked example")[2]
    rows = re.findall(r"^\| `(\w+)` \| (\w+), (\d+) \| (\w+), (\d+) \|", example, re.MULTILINE)
    answers = {name: [(ab, int(p)), (ba, int(q))] for name, ab, p, ba, q in rows}
    panel = panel_of(judge_of("gpt", self_bias=0.06), "claude", "gemini", quorum=3)
    case = case_of("compare", authors=["gpt-4o", None], panel=panel)
    reply = msgspec.to_builtins(hear(case, answers).evaluation)
    printed = json.loads(example.partition("```json")[2].partition("```")[0])
    assert printed == {key: reply[key] for key in ("status", "verdict", "confidence", "score")}
