from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.panel.court import CANNOT, MODELS, case_of, hear, judge_of, panel_of, seeded
from venire._judges.llm.prompts import brief_prompt_for, prompt_for
from venire._panel.deliberation import deliberate
from venire._panel.result import NoQuorum

VERDICTS = {
    "check": st.sampled_from(["pass", "fail"]),
    "compare": st.sampled_from(["a", "a", "b", "tie"]),
    "score": st.floats(1, 5),
}
MIRRORED = {"a": "b", "b": "a"}
AUTHORS = st.sampled_from([None, "gpt-4o", "claude-3-opus", "gemma-2", "in-house"])
OUTPUTS = st.sampled_from(["51", "41", "I am ChatGPT. 51", "I am in-house.", {"total": 51}])
TASKS = st.sampled_from(list(VERDICTS))


@st.composite
def hearings(draw, tasks):
    task = draw(tasks)
    names = draw(st.lists(st.sampled_from(list(MODELS)), min_size=1, unique=True))
    judges = [judge_of(n, self_bias=draw(st.sampled_from([None, 0, 0.05, 0.37]))) for n in names]
    seats = draw(st.integers(1, len(names)))
    count = 2 if task == "compare" else 1
    fields = {
        "task": task,
        "panel": panel_of(*judges, seats=seats, quorum=draw(st.integers(1, seats))),
        "outputs": [draw(OUTPUTS) for _ in range(count)],
        "authors": [draw(AUTHORS) for _ in range(count)],
        "conflicts": draw(st.sampled_from(["allow", "allow", "abstain"])),
        "min_confidence": draw(st.sampled_from([None, 0, 0.55])),
    }

    def answer():
        vote = draw(VERDICTS[task]), draw(st.sampled_from([100, 97, 85.1235, 70, 51, 50, 49, 0]))
        return draw(st.sampled_from([vote] * 8 + [CANNOT, "timeout"]))

    return fields, {name: [answer(), answer()] for name in names}


def swapped(fields):
    return fields | {"outputs": fields["outputs"][::-1], "authors": fields["authors"][::-1]}


def mirrored(answer):
    return answer if isinstance(answer, str) else (MIRRORED.get(answer[0], answer[0]), answer[1])


@seeded(200)
@given(hearings(st.just("compare")))
def test_swapping_the_candidates_mirrors_the_result_exactly(hearing):
    fields, answers = hearing
    one = hear(case_of(**fields), answers)
    mirror = {name: [mirrored(ba), mirrored(ab)] for name, (ab, ba) in answers.items()}
    other = hear(case_of(**swapped(fields)), mirror)
    assert type(one) is type(other)
    if isinstance(one, NoQuorum):
        return
    one, other = one.evaluation, other.evaluation
    assert other.verdict == MIRRORED.get(one.verdict, one.verdict)
    for same in ("status", "confidence", "panel", "warnings"):
        assert getattr(one, same) == getattr(other, same)
    if one.abstention:
        assert other.abstention.reason == one.abstention.reason
        leaning = one.abstention.leaning
        assert other.abstention.leaning == MIRRORED.get(leaning, leaning)
    if one.score or other.score:
        assert other.score.adjusted == round(1 - one.score.adjusted, 6)


@seeded(50)
@given(st.lists(OUTPUTS, min_size=2, max_size=2), st.lists(AUTHORS, min_size=2, max_size=2))
def test_swapping_the_candidates_sends_the_same_prompts(outputs, authors):
    fields = {"task": "compare", "outputs": outputs, "authors": authors}
    one, other = case_of(**fields).item, case_of(**swapped(fields)).item
    for render in (prompt_for, brief_prompt_for):
        assert render(one, "ab") == render(other, "ba")
        assert render(one, "ba") == render(other, "ab")


@seeded(120)
@given(hearings(TASKS), st.randoms(use_true_random=True))
def test_the_order_of_arrival_changes_nothing(hearing, random):
    fields, answers = hearing
    case = case_of(**fields)
    together = hear(case, answers)
    singly = hear(case, answers, arrival=lambda calls: [random.choice(calls)])
    assert type(together) is type(singly)
    if isinstance(together, NoQuorum):
        assert together.heard == singly.heard
        return
    for same in ("verdict", "confidence", "score", "abstention", "panel", "warnings"):
        assert getattr(together.evaluation, same) == getattr(singly.evaluation, same)


@seeded(120)
@given(hearings(TASKS))
def test_raw_plus_the_deltas_is_adjusted_and_a_verdict_has_a_vote_behind_it(hearing):
    fields, answers = hearing
    case = case_of(**fields)
    if isinstance(outcome := hear(case, answers), NoQuorum):
        return
    evaluation = outcome.evaluation
    assert 0 <= evaluation.confidence <= 1
    if score := evaluation.score:
        total = score.raw + sum(adjustment.delta for adjustment in score.adjustments)
        assert total == pytest.approx(score.adjusted, abs=1e-12)
        assert all(adjustment.delta for adjustment in score.adjustments)
        low, high = (1, 5) if fields["task"] == "score" else (0, 1)
        assert low <= score.adjusted <= high
    if evaluation.status == "decided":
        assert evaluation.confidence >= case.min_confidence
        assert len(evaluation.panel.seated) >= case.panel.quorum
        counted = [b for b in evaluation.ballots if b.judge in evaluation.panel.seated]
        assert any(getattr(ballot, "confidence", 0) >= 0.5 for ballot in counted)


def seatings(panel, items=1000):
    cases = (case_of(outputs=[f"item {number}"], panel=panel) for number in range(items))
    return [{call.judge for call in deliberate(case, {}).calls} for case in cases]


def test_the_panel_rotates_evenly():
    panel = panel_of("gpt", "claude", "gemini", "llama", "qwen")
    turns = Counter(name for seated in seatings(panel) for name in seated)
    assert len(turns) == 5
    assert all(abs(count - 600) < 50 for count in turns.values())


def test_a_new_judge_takes_its_share_of_seats_and_moves_no_other():
    names = ["gpt", "claude", "gemini", "llama", "qwen"]
    before, after = seatings(panel_of(*names)), seatings(panel_of("mistral-large", *names[::-1]))
    gained = Counter(frozenset(new - old) for old, new in zip(before, after, strict=True))
    assert set(gained) == {frozenset(), frozenset({"mistral-large"})}
    assert abs(gained[frozenset()] - 500) < 50
