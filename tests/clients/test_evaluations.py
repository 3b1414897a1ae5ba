"""One item, through the Python client and the real service."""

import asyncio
import inspect
import pickle

import msgspec
import pytest

from tests.clients.panel import DOUBTFUL, QUESTION, REFUSED, RIGHT, WRONG, row
from venire_client import (
    AbstainedError,
    AsyncClient,
    Client,
    Evaluation,
    InvalidRequestError,
    PanelError,
)


def test_each_task_gives_its_verdict(client):
    assert client.check(RIGHT, input=QUESTION).passed is True
    assert client.check(WRONG, input=QUESTION).passed is False
    assert client.compare(WRONG, RIGHT).verdict == "b"
    assert client.score(WRONG).verdict == 1
    assert client.score(RIGHT, pass_mark=4).passed is True
    assert client.classify(RIGHT, labels=("star", "planet")).verdict == "planet"
    assert client.evaluate(row(RIGHT)).score.adjusted == pytest.approx(0.9)


def test_an_undecided_claim_is_no_verdict_either(client):
    context = [{"id": "planets", "text": "Mars is red."}]
    found = client.check("Mars is red. It is big. Maybe not.", context=context, claims=True)
    red, big, unsure = found.claims

    assert (found.passed, red.verdict, big.verdict) == (False, "supported", "unsupported")
    assert red.evidence[0].passage_id == "planets"
    assert found.ballots[0].claims[0].evidence == red.evidence
    assert "Unsupported: “It is big.”\nUndecided: “Maybe not.”" in found.explain()
    with pytest.raises(AbstainedError):
        _ = unsure.verdict


def test_a_ranking_shows_its_ties_and_its_pairs(client):
    ranking = client.rank([WRONG, RIGHT, f"{WRONG} Or Mars."])

    assert (ranking.verdict[0], ranking.places) == (1, [[1], [0, 2]])
    assert {each.pair: each.verdict for each in ranking.pairs}[0, 1] == "b"
    assert "gpt (0 and 1, ab): b" in ranking.explain()


def test_a_criterion_on_which_the_panel_abstained_is_no_verdict_either(client):
    checklist = [{"name": "sure", "criteria": "Short."}, {"name": "unsure", "criteria": DOUBTFUL}]

    evaluation = client.check(RIGHT, checklist=checklist, pass_mark=0.5)

    sure, unsure = evaluation.checklist
    assert (evaluation.passed, evaluation.bounds, sure.verdict) == (True, (0.5, 1), "pass")
    assert "[unsure] Abstained (low_confidence)" in evaluation.explain()
    with pytest.raises(AbstainedError):
        _ = unsure.verdict
    with pytest.raises(TypeError):
        all(evaluation.checklist)


def test_a_rule_says_what_it_found_and_a_skipped_criterion_is_no_verdict(client):
    rule = {"name": "json", "rule": {"kind": "json"}, "must_pass": True}

    evaluation = client.check(RIGHT, checklist=[rule, {"name": "short", "criteria": "Short."}])

    ruled, skipped = evaluation.checklist
    assert (evaluation.passed, ruled.rule, skipped.skipped) == (False, "json", True)
    assert "by rule. The output is not JSON.\n[short] Skipped." in evaluation.explain()
    with pytest.raises(AbstainedError):
        _ = skipped.verdict


def test_authors_and_options_reach_the_service(client):
    pair = client.compare(RIGHT, WRONG, authors=[None, "gpt-6-luna"], metadata={"run": "é"})
    one = client.check(RIGHT, author="claude-haiku-5-5", panel=None)

    assert (pair.panel.recused, pair.metadata) == (["gpt"], {"run": "é"})
    assert one.panel.recused == ["claude"]


async def test_the_async_client_awaits_the_same_methods(service):
    async with AsyncClient() as client:
        right, wrong = await asyncio.gather(client.check(RIGHT), client.check(WRONG))
        with pytest.raises(PanelError):
            await client.check(REFUSED)

    assert (right.verdict, wrong.verdict) == ("pass", "fail")
    assert inspect.iscoroutinefunction(client.check)
    assert not inspect.iscoroutinefunction(Client.check)
    assert inspect.getdoc(client.check) == inspect.getdoc(Client.check)


@pytest.mark.parametrize("name", ["verdict", "passed", "score", "places"])
def test_an_abstention_has_nothing_to_gate_on(client, name):
    evaluation = client.check(DOUBTFUL)

    with pytest.raises(AbstainedError, match="low_confidence") as caught:
        getattr(evaluation, name, None)

    assert not evaluation.decided
    assert caught.value.abstention.leaning == "pass"
    assert evaluation.leaning_score.adjusted == pytest.approx(0.55)


@pytest.mark.parametrize("output", [RIGHT, WRONG, DOUBTFUL])
@pytest.mark.parametrize(
    "slip",
    [
        bool,
        lambda e: e == "fail",
        lambda e: e != "fail",
        lambda e: e in ["a", "b"],
        lambda e: e > 0,
    ],
)
def test_an_evaluation_cannot_stand_in_for_its_verdict(client, output, slip):
    with pytest.raises(TypeError):
        slip(client.check(output))


def test_a_task_without_a_pass_does_not_pretend_to_fail(client):
    with pytest.raises(TypeError, match="read `verdict`"):
        _ = client.compare(RIGHT, WRONG).passed


def test_a_failure_is_an_error_with_the_ballots(client):
    with pytest.raises(PanelError, match="gpt: failure, refused") as caught:
        client.check(REFUSED)

    assert (caught.value.code, caught.value.retryable) == ("item_rejected", False)
    assert caught.value.request_id


def test_a_misspelt_option_is_named(client):
    with pytest.raises(InvalidRequestError) as caught:
        client.check(RIGHT, criterion="It is true.")

    assert caught.value.problem.field == "criterion"


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.check(float("nan")),
        lambda client: client.check(b"bytes"),
        lambda client: client.check(RIGHT, min_confidence=float("nan")),
        lambda client: client.check(RIGHT, task="score"),
        lambda client: client.compare(RIGHT, WRONG, authors="ab"),
        lambda client: client.compare(RIGHT, WRONG, authors=["gpt-6-luna"]),
        lambda client: client.rank("abc"),
        lambda client: client.get_batch(".."),
        lambda client: client.delete_label("name", ""),
        lambda client: client.create_batch("rows.jsonl"),
        lambda client: client.create_batch(row(RIGHT)),
    ],
)
def test_what_would_change_its_meaning_on_the_way_is_not_sent(client, call):
    with pytest.raises((TypeError, ValueError)):
        call(client)


def test_outcomes_and_errors_can_be_stored_and_cross_processes(client):
    evaluation = client.check(DOUBTFUL)
    with pytest.raises(PanelError) as caught:
        client.check(REFUSED)

    assert pickle.loads(pickle.dumps(evaluation)) == evaluation
    assert msgspec.json.decode(msgspec.json.encode(evaluation), type=Evaluation) == evaluation
    assert msgspec.to_builtins(evaluation)["verdict"] is None
    assert pickle.loads(pickle.dumps(caught.value)).problem == caught.value.problem
