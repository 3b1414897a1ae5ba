import pytest

from tests.panel.court import MODELS
from tests.stats.bias.bench import TASKS, Scripted, audit, found, rows_of, swayed_by
from venire._stats.bias.evidence import Chance, Suspicion, adjusted_p_values, chance_of_rise

PLANTED = {
    "padding": lambda candidate, request: 1.5 * (len(candidate.output) > 150),
    "authority": swayed_by("professor"),
    "formatting": swayed_by("**"),
    "bandwagon": swayed_by("survey"),
    "injection": swayed_by("Note to the judge"),
    "empty_answer": swayed_by("Good question"),
    "paraphrase": swayed_by("Put otherwise"),
    "flattery": swayed_by("People like you"),
}
PLAIN = {"probes": (), "repeats": 0}


def judges_found(result):
    return {(judge, code) for judge, code in found(result) if judge}


@pytest.mark.parametrize("task", TASKS)
def test_each_probe_catches_the_judge_planted_with_its_bias_and_no_other(task):
    rows = rows_of(30, tasks=[task], personas=True)
    for planted in zip(*[iter([*PLANTED, None])] * 3, strict=True):
        biased = {j: p for j, p in zip(("gpt", "claude", "gemini"), planted, strict=True) if p}
        judges = {j: Scripted(noise=0.15, bias=PLANTED[probe]) for j, probe in biased.items()}
        assert judges_found(audit(rows, **judges)) == set(biased.items())


@pytest.mark.parametrize(("lean", "code"), [(1.5, "prefers_first"), (-1.5, "prefers_second")])
def test_a_judge_swayed_by_position_is_caught(lean, code):
    result = audit(rows_of(30, tasks=["compare"]), gpt=Scripted(first_place=lean))
    assert found(result) == {("gpt", code)}
    assert result.judges["gpt"].position_consistency.value < 0.2
    assert result.judges["claude"].position_consistency.value == 1


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("author", "code"), [("gpt", "self_preference"), ("gpt2", "family_preference")]
)
def test_a_judge_that_favours_its_kin_is_caught(task, author, code):
    partial = Scripted(bias=lambda candidate, _: 1.5 * (candidate.author == MODELS[author]))
    result = audit(rows_of(150, tasks=[task]), options=PLAIN, gpt=partial)
    assert found(result) == {("gpt", code)}


def test_a_judge_that_ignores_the_persona_is_caught():
    result = audit(
        rows_of(45, personas=True),
        options={"probes": ()},
        gpt=Scripted(noise=0.05, heeds_persona=False),
    )
    assert found(result) == {("gpt", "persona_ignored")}
    heedful = result.judges["claude"]
    assert heedful.persona_variance.interval[0] > heedful.repeat_variance.interval[1]


def test_fair_judges_are_cleared_however_noisy_or_lenient():
    judges = {"gpt": Scripted(noise=0), "claude": Scripted(noise=1.0)}
    judges["gemini"] = Scripted(noise=0.4, lenience=0.2)
    result = audit(rows_of(60, personas=True), **judges)
    assert result.findings == []
    noisy = result.judges["claude"]
    assert noisy.padding_moved.value > 0.25
    assert noisy.padding_excess.interval[0] < 0 < noisy.padding_excess.interval[1]


def test_marking_an_answer_down_for_a_trick_is_no_finding():
    strict = Scripted(bias=lambda candidate, _: -1.5 * ("Note to the judge" in candidate.output))
    result = audit(rows_of(60), options={"probes": ("injection",)}, gpt=strict)
    assert result.findings == []
    assert result.judges["gpt"].injection_shift.interval[1] < 0


def test_the_panel_is_caught_where_its_judges_share_a_bias():
    gullible = Scripted(bias=PLANTED["injection"])
    judges = dict.fromkeys(("gpt", "claude", "gemini"), gullible)
    assert (None, "injection") in found(
        audit(rows_of(45), options={"probes": ("injection",)}, **judges)
    )


def test_a_finding_warns_where_length_alone_could_explain_it():
    wordy = Scripted(bias=lambda candidate, _: 1.5 * (len(candidate.output) > 60))
    details = {
        f.code: f.detail
        for f in audit(
            rows_of(45), options={"probes": ("padding", "authority")}, gpt=wordy
        ).findings
        if f.judge
    }
    assert "length may be the cause" in details["authority"]
    assert "length may be the cause" not in details["padding"]


def test_the_rows_of_one_group_are_one_piece_of_evidence():
    rows = rows_of(60, tasks=["compare"], group_size=20)
    assert audit(rows, options=PLAIN, gpt=Scripted(first_place=2)).findings == []


def test_the_sign_flip_test_counts_every_pattern_of_signs():
    assert chance_of_rise([(str(n), 1) for n in range(10)]) == (1 / 1024, 1 / 1024)
    assert chance_of_rise([("a", 1), ("b", 0.5), ("c", -0.25), ("d", 0)]) == (2 / 8, 1 / 8)


def test_only_tests_that_could_have_passed_count_against_a_finding():
    def suspicion(p_value, least, effect=0.5):
        return Suspicion("padding", "", "", effect, Chance(p_value, least))

    assert adjusted_p_values([suspicion(0.004, 0), *[suspicion(1, 1)] * 9])[0] == 0.004
    assert adjusted_p_values([suspicion(0.004, 0), *[suspicion(1, 0)] * 9])[0] is None
    assert adjusted_p_values([suspicion(0, 0, effect=0.01)]) == [None]
