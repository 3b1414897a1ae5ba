import pytest

from tests.panel.court import ballot_of, case_of, hear, judge_of, panel_of, warnings_of
from venire._panel.deliberation import Ask, Call, conclude, deliberate
from venire._panel.no_quorum import problem_for
from venire._panel.result import NoQuorum
from venire._schema.api.evaluation import Usage

PASS = ("pass", 90)
FIVE = ("gpt", "claude", "gemini", "llama", "qwen")


def names_in_rank(case):
    return [judge.name for judge in case.ranking]


def test_distinct_families_sit_first():
    panel = panel_of("gpt", "gpt2", "claude", "claude2", "gemini")
    for number in range(30):
        seated = hear(case_of(outputs=[number], panel=panel), PASS).evaluation.panel.seated
        assert sorted(name.rstrip("2") for name in seated) == ["claude", "gemini", "gpt"]


def test_a_seat_key_gives_different_outputs_the_same_judges():
    panel = panel_of(*FIVE)
    keyed = {case_of(outputs=[n], panel=panel, seat_key="prompt 7").ranking for n in range(10)}
    assert len(keyed) == 1
    assert len({case_of(panel=panel, seat_key=f"prompt {n}").ranking for n in range(10)}) > 1


@pytest.mark.parametrize(
    ("author", "recused"),
    [
        *((a, "gpt") for a in ["GPT-4o", " ChatGPT ", "openai/o3-mini", "ft:gpt-4o:org::x1"]),
        *((a, "claude") for a in ["us.anthropic.claude-opus-4-v1:0", "Sonnet 4.5", "Anthropic"]),
        *((a, "llama") for a in ["meta-llama/Llama-3.1-8B", "llama3:8b", "vicuna-13b"]),
        ("models/gemma-3-27b-it", "gemini"),
        *((a, "house") for a in ["House", "org/Acme_Judge-7B", "acme", "acme-chat-2"]),
    ],
)
def test_an_authors_family_is_recused_however_it_is_spelled(author, recused):
    house = judge_of("house", model="acme-judge-7b", families=["acme"])
    case = case_of(authors=[author], panel=panel_of(*FIVE, house))
    evaluation = hear(case, PASS).evaluation
    assert evaluation.panel.recused == [recused]
    assert len(evaluation.panel.seated) == 3
    assert recused not in {ballot.judge for ballot in evaluation.ballots}
    assert not evaluation.warnings


@pytest.mark.parametrize("judge", ["prod-eastus", "llama"])
def test_a_judge_is_recused_once_its_reply_shows_the_authors_family(judge):
    case = case_of(authors=["gpt-4o"], panel=panel_of(judge, "claude", "gemini"))
    answers = {judge: ("fail", 100), "claude": PASS, "gemini": PASS}
    evaluation = hear(case, answers, served={judge: "gpt-6-luna"}).evaluation
    assert (evaluation.panel.recused, evaluation.confidence) == ([judge], 0.9)


def test_a_conflict_found_late_is_an_abstention_even_at_the_deadline():
    case = case_of(authors=["gpt-4o"], conflicts="abstain", panel=panel_of("prod", "claude"))
    call = Call("prod", None)
    ruling = conclude(case, {call: ballot_of(call, PASS, served_model="gpt-6-luna")})
    assert ruling.evaluation.abstention.reason == "conflicted"


def test_a_seat_stays_empty_rather_than_conflicted_while_the_quorum_holds():
    ruling = hear(case_of(authors=["gpt-4o"]), PASS)
    assert sorted(ruling.evaluation.panel.seated) == ["claude", "gemini"]
    assert not ruling.short_handed


def test_a_conflicted_judge_sits_only_once_the_quorum_needs_it():
    answers = {"gpt": PASS, "claude": PASS, "gemini": "timeout"}
    panel = hear(case_of(authors=["gpt-4o"]), answers).evaluation.panel
    assert (panel.seated, panel.conflicted, panel.recused) == (["claude", "gpt"], ["gpt"], [])
    assert isinstance(hear(case_of(authors=["gpt-4o"], conflicts="abstain"), answers), NoQuorum)


def test_one_sides_kin_never_sits_without_the_others():
    panel = hear(case_of("compare", authors=["gpt-4o", "claude-3"]), ("a", 90)).evaluation.panel
    assert sorted(panel.conflicted) == ["claude", "gpt"]


def test_a_caller_who_allows_no_conflict_pays_for_no_call():
    case = case_of(authors=["gpt-4o"], conflicts="abstain", panel=panel_of("gpt", "claude"))
    evaluation = deliberate(case, {}).evaluation
    assert evaluation.abstention.reason == "conflicted"
    assert (evaluation.verdict, evaluation.score, evaluation.panel.recused) == (None, None, ["gpt"])


def test_a_failed_judge_is_replaced_by_the_next_in_rank():
    case = case_of(panel=panel_of(*FIVE))
    first, *others = names_in_rank(case)
    ruling = hear(case, dict.fromkeys(others, PASS) | {first: "unavailable"})
    assert ruling.evaluation.panel.seated == others[:3]
    assert ruling.evaluation.ballots[0].error == "unavailable"
    assert (ruling.has_stand_ins, ruling.short_handed) == (True, False)
    assert ruling.evaluation.confidence == 0.9


def test_a_judge_counts_only_with_both_orders_in():
    answers = {"gpt": [("b", 100), "timeout"], "claude": ("a", 80), "gemini": ("a", 80)}
    ruling = hear(case_of("compare"), answers)
    assert (ruling.evaluation.confidence, ruling.evaluation.score.raw) == (0.8, 0.8)
    assert ruling.short_handed
    assert warnings_of(ruling.evaluation) == ["short_handed"]


def test_a_straggler_is_doubled_and_the_first_full_panel_decides():
    case = case_of(panel=panel_of(*FIVE))
    late, second, third, stand_in, _ = (Call(name, None) for name in names_in_rank(case))
    ballots = {call: ballot_of(call, PASS) for call in (second, third)}
    assert deliberate(case, ballots) == Ask([late])
    assert deliberate(case, ballots, stragglers=[late.judge]) == Ask([late, stand_in])
    ballots[stand_in] = ballot_of(stand_in, PASS)
    assert deliberate(case, ballots, stragglers=[late.judge]).has_stand_ins


def test_haste_seats_no_conflicted_judge():
    call = Call("claude", None)
    step = deliberate(
        case_of(authors=["gpt-4o"]), {call: ballot_of(call, PASS)}, stragglers=["gemini"]
    )
    assert step == Ask([Call("gemini", None)])


@pytest.mark.parametrize(
    ("judges", "author", "codes"),
    [
        (["gpt", "claude"], None, []),
        (["gpt", "claude"], "Human", []),
        (["gpt", "gpt2"], None, ["single_family"]),
        (["gpt", "gpt2"], "gpt-4o", ["single_family", "self_preference_uncorrected"]),
        ([judge_of("gpt", self_bias=0.1)], "gpt-4o", ["single_family", "conflicted_judges"]),
        (["gpt", "claude"], "gpt-4o", ["conflicted_judges"]),
        (["gpt", "claude"], "checkpoint-400", ["unknown_family"]),
        (["prod", "claude"], "gpt-4o", ["unknown_family"]),
        (["prod", "claude"], None, []),
    ],
)
def test_warnings_say_what_the_panel_could_not_guard_against(judges, author, codes):
    case = case_of(authors=[author], panel=panel_of(*judges))
    assert warnings_of(hear(case, PASS).evaluation) == codes


@pytest.mark.parametrize(
    ("answers", "past_deadline", "status"),
    [
        ([PASS, "timeout", "unreadable"], False, 503),
        (["rate_limited", "truncated", "unavailable"], False, 503),
        ([PASS, "unauthorized", "unavailable"], False, 503),
        (["refused", "refused", "unavailable"], False, 503),
        ([PASS, "timeout", "timeout"], True, 504),
        (["quota", "quota", "timeout"], True, 504),
        (["unauthorized", "quota", "retired"], False, 502),
        (["unauthorized", "unauthorized", "unavailable"], False, 502),
        ([PASS, "refused", "retired"], False, 502),
        (["refused", "too_long", "refused"], False, 422),
        ([PASS, "too_long", "refused"], True, 422),
    ],
)
def test_too_few_answers_are_a_fault_whose_status_says_whose(answers, past_deadline, status):
    fault = hear(case_of(), dict(zip(["gpt", "claude", "gemini"], answers, strict=True)))
    error = problem_for(fault, usage=Usage(), past_deadline=past_deadline, retry_after_seconds=1)
    assert (error.problem.status, error.problem.retryable) == (status, status > 502)
    assert len(error.problem.ballots) == 3
