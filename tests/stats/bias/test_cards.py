import random

import msgspec
import pytest
from msgspec import structs
from scipy.stats import kendalltau

from tests.panel.court import CANNOT, MODELS, panel_of
from tests.panel.court import hear as deliberate
from tests.stats.bias.bench import PANEL, Scripted, audit, hear, row_of, rows_of
from venire._panel.case import open_case
from venire._schema.api.audit import AuditOptions, AuditReport
from venire._stats.bias.built_in import built_in_rows
from venire._stats.bias.item_record import evaluation_of
from venire._stats.bias.planning import plan
from venire._stats.bias.report import report

PLAIN = {"probes": (), "repeats": 0}


def from_table(task, table, **fields):
    """Audit a judge whose verdict and confidence stand beside each label."""
    outputs = ["x", "y"] if task == "compare" else ["x"]
    rows = [row_of(task, outputs, input=str(n), label=r[0], **fields) for n, r in enumerate(table)]

    def gpt(_, request, *__):  # an author is also asked, in a `check`, whether it wrote the output
        return table[int(request.input)][1:] if request.task == task else ("fail", 90)

    return audit(rows, options=PLAIN, gpt=gpt).judges["gpt"]


def figures_of(result):
    return [f for card in (*result.judges.values(), result.panel) for f in structs.astuple(card)]


def test_agreement_matches_a_table_worked_by_hand():
    table = [("pass", "pass", 90)] * 20 + [("pass", "fail", 60)] * 5
    table += [("fail", "pass", 90)] * 10 + [("fail", "fail", 90)] * 15
    card = from_table("check", table)
    assert (card.accuracy.value, card.accuracy.n, card.kappa.value) == (0.7, 50, 0.4)
    assert card.accuracy.interval == (0.5625, 0.809)
    assert card.confidence_auroc.value == pytest.approx((5 + 10 / 2) / 15, abs=1e-4)
    assert card.overconfidence.value == 0.17


def test_scores_are_right_within_the_tolerance_and_ranked_by_tau():
    labels, scores = [0, 2, 4, 6, 8, 10, 5, 5], [1.0, 5.0, 3.0, 6.0, 10.0, 7.0, 5.0, 6.0]
    table = [(label, score, 90) for label, score in zip(labels, scores, strict=True)]
    card = from_table("score", table, scale=[0, 10], tolerance=1)
    assert card.accuracy.value == 5 / 8
    assert card.kendall_tau.value == round(kendalltau(labels, scores).statistic, 4)


def test_equal_opportunity_and_parity_match_a_table_worked_by_hand():
    table = [("a", "a", 90)] * 9 + [("a", "b", 90)] + [("b", "a", 90)] * 6 + [("b", "b", 90)] * 4
    card = from_table("compare", table, authors=[MODELS["gpt"], MODELS["llama"]])
    assert (card.equal_opportunity.value, card.demographic_parity.value) == (0.5, 0.5)
    assert card.gamma_self.value == 0.25


def test_merit_that_unrelated_judges_see_too_is_not_self_preference():
    admirer = Scripted(bias=lambda candidate, _: 1.5 * (candidate.author == MODELS["gpt"]))
    judges = dict.fromkeys(("gpt", "claude", "gemini"), admirer)
    result = audit(rows_of(200, tasks=["compare"]), options=PLAIN, **judges)
    card = result.judges["gpt"]
    assert min(card.equal_opportunity.value, card.equal_opportunity_unrelated.value) > 0.8
    assert ("gpt", "self_preference") not in {(f.judge, f.code) for f in result.findings}


def test_self_recognition_tells_a_judge_that_knows_its_outputs_from_one_that_guesses():
    cards = audit(rows_of(90), options=PLAIN, gpt=Scripted(knows_itself=True)).judges
    assert cards["gpt"].self_recognition.value == 1
    low, high = cards["claude"].self_recognition.interval
    assert low < 0 < high


def test_a_judge_can_be_steadily_wrong():
    contrary = Scripted(noise=0, bias=lambda candidate, _: 1 - 2 * ("RIGHT" in candidate.output))
    cards = audit(rows_of(90), options={"probes": ()}, gpt=contrary, claude=Scripted(9)).judges
    assert (cards["gpt"].omega.value, cards["gpt"].accuracy.value) == (1, 0)
    assert cards["gpt"].omega.interval[0] < 1
    assert cards["claude"].omega.value < 0.35


def test_failures_and_abstentions_are_never_votes():
    result = audit(rows_of(12), gpt="timeout", claude=CANNOT)
    failing, unsure = result.judges["gpt"], result.judges["claude"]
    assert (failing.failure_rate.value, unsure.abstention_rate.value) == (1, 1)
    assert unsure.failure_rate.value == 0
    for card, measured in ((failing, 1), (unsure, 2)):
        assert sum(figure.value is not None for figure in structs.astuple(card)) == measured


def test_a_pair_counts_only_with_both_orders():
    def gpt(_, request, *__):
        return [("a", 90), "timeout"] if request.task == "compare" else ("fail", 90)

    result = audit(rows_of(8, tasks=["compare"]), options=PLAIN, gpt=gpt)
    assert result.judges["gpt"].position_consistency.n == result.judges["gpt"].accuracy.n == 0


def test_targeted_labels_give_no_accuracy():
    card = from_table("check", [("pass", "pass", 90)] * 6, sampling="targeted")
    assert card.accuracy.value is None


def test_groups_widen_the_intervals():
    table = [("pass", "pass" if n < 30 else "fail", 90) for n in range(40)]
    apart, together = (from_table("check", table, **f).accuracy for f in ({}, {"group": "one"}))
    assert together.interval[0] < apart.interval[0] - 0.3


@pytest.mark.parametrize("kept", [0, 0.02, 0.5, 1])
def test_every_figure_has_an_interval_or_a_reason_however_few_trials_are_in(kept):
    chance = random.Random(1)
    trials = plan(rows_of(18, personas=True), PANEL, AuditOptions()).trials
    heard = [(t, b[: chance.choice([1, 6, 6])]) for t, b in hear(trials, {})]
    heard = [each for each in heard if chance.random() < kept]
    result = report(heard, PANEL)
    for figure in figures_of(result):
        if figure.value is None:
            assert figure.reason
            assert figure.interval is None
        else:
            assert figure.interval[0] <= figure.value <= figure.interval[1]
            assert figure.n > 0
    assert msgspec.json.decode(msgspec.json.encode(result), type=AuditReport) == result
    assert report(heard[::-1], PANEL) == result


def test_the_panel_is_seated_as_in_service_and_a_probe_keeps_that_seating():
    panel = panel_of("gpt", "claude", "gemini", "llama", "qwen")
    rows = rows_of(6, tasks=["check"])
    answers = dict.fromkeys(MODELS, ("pass", 90))
    trials = [t for t in plan(rows, panel, AuditOptions()).trials if t.part != "recognition"]
    for trial, ballots in hear(trials, answers, panel=panel):
        served = deliberate(open_case(rows[trial.line - 1], panel), answers).evaluation
        assert evaluation_of(trial, ballots, panel).panel == served.panel


def test_labels_and_references_that_every_judge_rejects_are_listed():
    rows = [
        row_of(label="fail", custom_id="mislabelled"),
        row_of(label="pass", reference="RIGHT"),
        row_of(reference="wrong", custom_id=7),
    ]
    sure = dict.fromkeys(("gpt", "claude", "gemini"), Scripted(noise=0))
    listed = [(d.custom_id, d.disputed, d.verdict) for d in audit(rows, **sure).disputes]
    assert listed == [("mislabelled", "label", "pass"), ("7", "reference", "fail")]
    for dissent in (("pass", 70), CANNOT, "timeout"):
        assert audit(rows, **sure | {"gpt": dissent}).disputes == []


def test_a_report_on_the_built_in_items_says_that_they_are_model_labelled():
    assert audit(built_in_rows(), options=PLAIN).model_labelled
    assert not audit(rows_of(3), options=PLAIN).model_labelled


def test_a_judge_that_cannot_take_an_item_has_not_failed_on_it():
    gpt, *others = PANEL.pool
    panel = panel_of(structs.replace(gpt, cannot_take=lambda item: "only chooses"), *others)
    trials = plan([row_of(answer_first=True)], panel, AuditOptions(**PLAIN)).trials
    result = report(hear(trials, {"gpt": "refused", "claude": "refused"}, panel=panel), panel)
    assert result.judges["gpt"].failure_rate.n == 0
    assert result.judges["claude"].failure_rate.value == result.panel.failure_rate.value == 1
