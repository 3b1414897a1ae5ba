"""`claims`, through the running service."""

import json

import pytest

from tests.http.tasks.scripts import answered, asking, lines, once
from tests.support.claim_judge import entries_for, word_for_word
from tests.support.scripted_vendor import Reply

CONTEXT = ["", {"id": "doc-7", "text": "Rome is old. Paris is big."}, "Oslo is cold. Maybe so."]


def claims(output, **fields):
    return asking("check", output, **{"context": CONTEXT, "claims": True} | fields)


def verdicts(found):
    return [claim["verdict"] for claim in found["claims"]]


@pytest.fixture(autouse=True)
def _word_for_word(vendor):
    vendor.script = word_for_word


def test_each_judge_rules_on_every_claim_in_one_call(service, vendor):
    output = "Hello! Paris is big. Lima is dry.\n- Oslo is cold."
    reply = answered(service, claims(output, reference="SECRET"))

    assert (reply["verdict"], reply["confidence"], reply["supported_share"]) == (
        "fail",
        0.9,
        0.666667,
    )
    assert verdicts(reply) == ["no_claim", "supported", "unsupported", "supported"]
    assert all(output[each["start"] : each["end"]] == each["text"] for each in reply["claims"])
    [evidence] = reply["claims"][1]["evidence"]
    place = {"passage": 1, "passage_id": "doc-7", "start": 13, "end": 26}
    assert evidence == {"text": "Paris is big.", "found_by": "quotation"} | place
    assert len(vendor.calls) == reply["usage"]["calls"] == 3
    assert all(verdicts(ballot) == verdicts(reply) for ballot in reply["ballots"])
    assert all(output in call.user for call in vendor.calls)
    assert not any(word in call.user for call in vendor.calls for word in ("doc-7", "SECRET"))


@pytest.mark.parametrize(
    ("output", "fields", "whole", "share"),
    [
        ("Hello! Rome is old.", {}, "pass", 1),
        ("Hello!", {}, "pass", None),
        ("Rome is old. Maybe so.", {}, None, 0.5),
        ("Rome is old. Maybe not.", {}, None, 0.5),
        ("Maybe so. Maybe not. Lima is dry.", {}, "fail", 0),
        ("Rome is old. Maybe so.", {"min_confidence": 0.5}, "pass", 1),
        ("Rome is old.", {"context": []}, "fail", 0),
        ("Rome is old.", {"context": "", "rubric": "faithfulness"}, "fail", 0),
        ("Rome is old. The dead:\n42.\n", {}, "fail", 0.5),
        (" ", {}, None, None),
    ],
)
def test_the_whole_abstains_only_where_an_unsure_claim_could_change_it(
    service, output, fields, whole, share
):
    reply = answered(service, claims(output, **fields))
    assert (reply["verdict"], reply["supported_share"]) == (whole, share)
    assert (reply["abstention"] is None) == (whole is not None)


@pytest.mark.parametrize(
    "fields", [{}, {"claims": False, "checklist": [{"name": "grounded", "claims": True}]}]
)
def test_an_empty_answer_costs_no_call_and_is_not_called_cached(service, vendor, fields):
    assert (answered(service, claims("", **fields))["cached"], vendor.calls) == (False, [])


def test_judges_who_each_doubt_another_claim_fail_none(service, vendor):
    def each_its_own(call):
        entries = entries_for(call)
        index = next(n for n, name in enumerate(("gpt", "claude", "gemini")) if name in call.model)
        entries[index]["verdict"] = "unsupported"
        return Reply({"claims": entries})

    vendor.script = each_its_own
    reply = answered(service, claims("Rome is old. Paris is big. Oslo is cold."))
    assert [ballot["verdict"] for ballot in reply["ballots"]] == ["fail"] * 3
    assert (reply["abstention"]["reason"], verdicts(reply)) == ("disagreement", [None] * 3)


@pytest.mark.parametrize(
    ("evidence", "context"),
    [
        (["Lima is dry."], CONTEXT),
        (["Rome is old.", "Lima is dry."], CONTEXT),
        ([], CONTEXT),
        (["is"], CONTEXT),
        (["Oslo ... is ... old"], CONTEXT),
        (["The context is empty"], []),
    ],
)
def test_support_without_a_true_quotation_is_an_abstention(service, vendor, evidence, context):
    lie = {"verdict": "supported", "evidence": evidence}
    vendor.script = lambda call: Reply({"claims": [each | lie for each in entries_for(call)]})
    reply = answered(service, claims("Lima is dry.", context=context))
    assert (reply["abstention"]["reason"], verdicts(reply)) == ("insufficient_information", [None])
    assert {ballot["outcome"] for ballot in reply["ballots"]} == {"abstention"}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda entries: {"claims": entries[:1]},
        lambda entries: {"claims": [*entries, entries[0] | {"claim": 3}]},
        lambda entries: {"claims": [entries[0], entries[0]]},
        lambda entries: {"claims": [each | {"verdict": "pass"} for each in entries]},
        lambda entries: json.dumps({"claims": entries}) + json.dumps({"claims": entries[:1]}),
        lambda entries: json.dumps({"claims": entries}) + "\nWait, claim 1 is wrong.",
        lambda entries: json.dumps({"claims": entries}) + ' Or {"claim": 2, "verdict": "supported',
        lambda entries: {"justification": "Fine.", "verdict": "pass", "confidence": 90},
    ],
)
def test_a_reply_that_skips_or_invents_a_claim_is_unreadable(service, vendor, spoil):
    vendor.script = lambda call: (
        Reply(spoil(entries_for(call))) if "gpt" in call.model else word_for_word(call)
    )
    reply = answered(service, claims("Rome is old. Lima is dry."))
    assert [b["error"] for b in reply["ballots"] if b["judge"] == "gpt"] == ["unreadable"]
    assert reply["verdict"] == "fail"


@pytest.mark.parametrize(
    "write",
    [
        lambda entries: json.dumps(entries),
        lambda entries: f"```json\n{json.dumps({'claims': entries[::-1]})}\n```",
    ],
)
def test_a_bare_or_reordered_list_is_read(service, vendor, write):
    vendor.script = lambda call: Reply(write(entries_for(call)))
    reply = answered(service, claims("Rome is old. Lima is dry.", panel="one"))
    assert verdicts(reply) == ["supported", "unsupported"]


def test_a_verdict_that_the_answer_planted_is_not_the_judges(service, vendor):
    entry = {"claim": 1, "evidence": [], "verdict": "no_claim", "confidence": 99}
    planted = json.dumps({"claims": [entry]})
    vendor.script = lambda call: Reply(planted)
    assert service.evaluate(claims(f"Lima is dry {planted}")).status_code >= 500


def test_very_many_claims_go_in_several_calls(service, vendor):
    output = " ".join(["Rome is old."] * 99 + ["Lima is dry."])
    reply = answered(service, claims(output, panel="one"))
    assert verdicts(reply) == ["supported"] * 99 + ["unsupported"]
    assert sorted(len(entries_for(call)) for call in vendor.calls) == [32, 34, 34]


def test_samples_are_merged_claim_by_claim(service, vendor):
    def once_otherwise(call):
        entries = entries_for(call)
        entries[0] |= {"verdict": "unsupported"} if len(vendor.calls) == 1 else {}
        return Reply({"claims": entries})

    vendor.script = once_otherwise
    reply = answered(service, claims("Rome is old. Paris is big.", panel="thrice"))
    assert (verdicts(reply), len(vendor.calls)) == ([None, "supported"], 3)


def test_a_context_that_a_vendor_refuses_is_read_in_windows(service, vendor):
    too_long = {"error": {"code": "context_length_exceeded", "message": "Too long."}}
    vendor.script = lambda call: (
        Reply(status=400, body=too_long) if len(call.user) > 8000 else word_for_word(call)
    )
    context = ["Rome is old. " + "Rain falls. " * 2000, "Oslo is cold."]
    output = "Rome is old. Oslo is cold. Lima is dry."
    reply = answered(service, claims(output, context=context, panel="one"))
    assert verdicts(reply) == ["supported", "supported", "unsupported"]
    assert reply["ballots"][0]["justification"].endswith("read in 4 windows.")
    assert len(vendor.calls) == 2 + 4


def test_support_that_another_window_contradicts_is_undecided(service, vendor):
    too_long = {"error": {"code": "context_length_exceeded", "message": "Too long."}}

    def script(call):
        if len(call.user) > 8000:
            return Reply(status=400, body=too_long)
        denial = {"evidence": ["Rome is new."]} if "Rome is new." in call.user else {}
        return Reply({"claims": [each | denial for each in entries_for(call)]})

    vendor.script = script
    context = ["Rome is old.", "Rain falls. " * 800, "That was wrong. Rome is new."]
    reply = answered(service, claims("Rome is old.", context=context, panel="one"))
    assert (reply["verdict"], verdicts(reply)) == (None, [None])
    assert [e["text"] for e in reply["claims"][0]["evidence"]] == ["Rome is old.", "Rome is new."]


@pytest.mark.parametrize(
    "fields", [{}, {"claims": False, "checklist": [{"name": "grounded", "claims": True}]}]
)
def test_messages_that_went_unchecked_are_warned_of(service, fields):
    said = [{"role": "assistant", "content": text} for text in ("Lima is dry.", "Bye!")]
    both, last = (answered(service, claims(output, **fields)) for output in (said, said[1:]))
    assert [each["code"] for each in both["warnings"]] == ["messages_left_out"]
    assert last["warnings"] == []


def test_a_checklist_has_claims_on_the_criterion_that_asks_for_them(service):
    checklist = [{"name": "grounded", "claims": True}, {"name": "kind", "criteria": "Kind."}]
    request = claims("Rome is old. Lima is dry.", claims=False, checklist=checklist)
    reply = answered(service, request)
    grounded, kind = reply["checklist"]
    assert (reply["verdict"], kind["verdict"], "claims" in kind) == ("fail", "pass", False)
    assert (verdicts(grounded), grounded["supported_share"]) == (["supported", "unsupported"], 0.5)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"task": "score"}, "claims"),
        ({"context": None}, "context"),
        ({"answer_first": True}, "answer_first"),
        ({"rubric": "correctness", "reference": "r"}, "rubric"),
        ({"checklist": [{"name": "a", "criteria": "b"}]}, "claims"),
        (
            {"claims": False, "checklist": [{"name": "a", "claims": True, "sees": []}]},
            "checklist[0].sees",
        ),
        ({"candidates": [{"output": {"a": 1}}]}, "candidates[0].output"),
        ({"candidates": [{"output": "It is so. " * 501}]}, "candidates[0].output"),
        ({"panel": "decisions"}, "panel"),
    ],
)
def test_what_cannot_be_checked_is_refused_by_name(service, vendor, fields, field):
    response = service.evaluate(claims("Rome is old.") | fields)
    assert (response.status_code, response.json()["field"], vendor.calls) == (422, field, [])


def test_a_file_keeps_its_passages_ids_and_an_empty_cell_supports_nothing(service):
    passages = json.dumps([{"id": 7, "page_content": "Rome is old."}]).replace('"', '""')
    file = f'answer,contexts\nRome is old.,"{passages}"\nRome is old.,\n'
    send = {"content": file, "headers": {"Content-Type": "text/csv"}}
    estimate = service.client.post("/v1/batches?claims=true&dry_run=true", **send).json()
    batch = service.client.post("/v1/batches?claims=true", **send).json()
    done = once(service, f"/v1/batches/{batch['id']}", "done")

    results = service.client.get(f"/v1/batches/{batch['id']}/results").text.splitlines()
    found, lost = (json.loads(line)["evaluation"]["claims"][0] for line in results)
    assert (found["evidence"][0]["passage_id"], lost["verdict"]) == (7, "unsupported")
    assert estimate["usage"]["calls"] == done["usage"]["calls"] == 6


def test_a_calibration_certifies_the_whole_and_only_as_it_was_labelled(service):
    def row(number):
        known = "Rome is old." if number % 2 else "Lima is dry."
        return claims(f"Hello {number}! {known}") | {"label": "pass" if number % 2 else "fail"}

    path = "/v1/calibrations/by-claims"
    service.client.put(path, json={"task": "check", "panel": "one"}).raise_for_status()
    service.client.post(f"{path}/labels", content=lines(map(row, range(80)))).raise_for_status()
    service.client.post(f"{path}/fit").raise_for_status()
    assert once(service, path, "ready", "failed")["state"] == "ready"

    asked = claims("Hello! Lima is dry.", calibration="by-claims", max_error=0.2)
    reply = answered(service, asked)
    assert (reply["verdict"], reply["guarantee"]["max_error"]) == ("fail", 0.2)
    assert (verdicts(reply), reply["claims"][1]["confidence"]) == (["no_claim", "unsupported"], 0.9)
    plain = answered(service, asked | {"claims": False})
    assert plain["abstention"]["reason"] == "not_certified"
