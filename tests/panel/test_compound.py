from itertools import combinations, product
from random import Random

import pytest

from tests.panel.court import CANNOT, ballot_of, case_of, panel_of, warnings_of
from venire._panel.deliberation import Ask, conclude, deliberate
from venire._panel.result import NoQuorum

ONE = panel_of("gpt")
MIRROR = {"a": "b", "b": "a", "tie": "tie"}


def heard(case, answer):
    ballots = {}
    while isinstance(step := deliberate(case, ballots), Ask):
        ballots |= {call: ballot_of(call, answer(call)) for call in step.calls}
    return step


def ranked(outputs, prefer, **fields):
    """`prefer` answers for two outputs in sorted order."""

    def answer(call):
        a, b = (outputs[index] for index in call.part)
        said = prefer(*sorted((a, b)))
        return said if a < b or isinstance(said, str) else (MIRROR[said[0]], said[1])

    return heard(case_of("rank", outputs=list(outputs), panel=ONE, **fields), answer).evaluation


def unless(**exceptions):
    return lambda a, b: exceptions.get(a + b, ("a", 90))


@pytest.mark.parametrize("size", range(3, 9))
def test_a_consistent_panel_is_followed_whatever_its_order(size):
    random, outputs = Random(size), "pqrstuvw"[:size]
    for _ in range(5):
        truth = random.sample(outputs, size)
        reply = ranked(outputs, lambda a, b, t=truth: ("ab"[t.index(a) > t.index(b)], 90))
        assert [outputs[index] for index in reply.verdict] == truth
        assert size < 6 or len(reply.pairs) < size * (size - 1) / 2


def test_any_ballots_give_places_that_no_verdict_contradicts_and_that_permute():
    random, outputs = Random(0), "pqrst"
    answers = [("a", 90)] * 8 + [("b", 80), ("tie", 90), ("a", 60), ("b", 55), CANNOT]
    for _ in range(60):
        table = {a + b: random.choice(answers) for a, b in combinations(outputs, 2)}
        reply, shuffled = ranked(outputs, unless(**table)), random.sample(outputs, 5)
        other = ranked(shuffled, unless(**table))
        assert [{outputs[i] for i in p} for p in reply.places] == [
            {shuffled[i] for i in p} for p in other.places
        ]
        assert (reply.status, reply.confidence) == (other.status, other.confidence)
        place = {index: n for n, indexes in enumerate(reply.places) for index in indexes}
        for found in reply.pairs:
            a, b = (place[index] for index in found.pair)
            assert a == b or found.verdict in (None, "a" if a < b else "b")
        assert reply.abstention or reply.confidence >= 0.7


def test_preferences_that_run_in_a_circle_give_no_order():
    reply = ranked("pqrs", unless(qs=("b", 95)))
    assert (reply.verdict, reply.abstention.reason) == (None, "disagreement")
    assert reply.places == [[0], [1, 2, 3]]


def test_an_unsure_pair_shares_a_place_unless_a_leaning_will_do():
    reply = ranked("pqr", unless(qr=("b", 60)))
    assert (reply.places, reply.abstention.leaning) == ([[0], [1, 2]], [0, 2, 1])
    assert (reply.abstention.reason, reply.confidence) == ("low_confidence", 0.6)
    assert ranked("pqr", unless(qr=("b", 60)), min_confidence=0).verdict == [0, 2, 1]


def test_a_tie_is_a_verdict_and_is_marked():
    reply = ranked("pqr", unless(pq=("tie", 90)))
    assert (reply.status, reply.places) == ("decided", [[0, 1], [2]])
    assert "tied_places" in warnings_of(reply)


def test_a_pair_that_no_judge_answered_is_a_fault_not_a_shared_place():
    case = case_of("rank", outputs=list("pqr"), panel=ONE)
    assert isinstance(heard(case, lambda c: "timeout" if c.part == (0, 2) else ("a", 90)), NoQuorum)


def test_a_round_that_the_deadline_cut_off_counts_as_a_timeout():
    case = case_of("rank", outputs=list("pqrs"), panel=ONE)
    first_round = {call: ballot_of(call, ("a", 90)) for call in deliberate(case, {}).calls}
    assert {ballot.error for ballot in conclude(case, first_round).ballots} == {"timeout"}


def test_a_hung_judge_holds_up_no_round():
    case, ballots = case_of("rank", outputs=list("pqrst")), {}
    while calls := [
        c for c in deliberate(case, ballots, stragglers={"gpt"}).calls if c.judge != "gpt"
    ]:
        ballots |= {call: ballot_of(call, ("a", 90)) for call in calls}
    ruling = conclude(case, ballots)
    assert (ruling.evaluation.verdict, ruling.short_handed) == ([0, 1, 2, 3, 4], True)


def listed(task, answers, **fields):
    checklist = [
        {"name": str(n), "criteria": f"c{n}", "weight": weight, "must_pass": n == 0}
        for n, weight in enumerate((1, 2, 3))
    ]
    case = case_of(task, checklist=checklist, panel=ONE, **fields)
    return heard(case, lambda call: answers[int(call.part)]).evaluation


@pytest.mark.parametrize("mark", [0, 0.5, 0.6, 1])
def test_a_checklist_is_decided_exactly_where_no_abstention_could_change_it(mark):
    for verdicts in product(("pass", "fail", None), repeat=3):
        worlds = product(*([v == "pass"] if v else [True, False] for v in verdicts))
        outcomes = {
            "pass" if a and (a + 2 * b + 3 * c) / 6 >= mark else "fail" for a, b, c in worlds
        }
        reply = listed("check", [(v, 90) if v else CANNOT for v in verdicts], pass_mark=mark)
        assert reply.verdict == (outcomes.pop() if len(outcomes) == 1 else None)
        assert (reply.status == "abstained") == (reply.verdict is None)


def test_a_checklists_confidence_is_that_of_the_least_sure_verdict_it_needs():
    assert (
        listed("check", [("pass", 95), ("pass", 72), ("pass", 85)], pass_mark=0.6).confidence
        == 0.85
    )
    assert (
        listed("check", [("fail", 95), ("pass", 72), ("fail", 85)], pass_mark=0.6).confidence
        == 0.95
    )


def test_scores_are_weighted_and_each_must_pass_has_to_reach_the_mark():
    reply = listed("score", [(2, 90), (5, 90), (4, 80)], pass_mark=3)
    assert (reply.verdict, reply.score.adjusted, reply.confidence, reply.passed) == (
        4,
        4,
        0.8,
        False,
    )
    reply = listed("score", [(5, 90), CANNOT, (4, 80)], pass_mark=3)
    assert (reply.verdict, reply.passed, reply.bounds) == (None, None, (3.166667, 4.5))
