"""How each kind of judge takes claims, through the public class."""

import json

import msgspec
import pytest

from tests.support.claim_judge import word_for_word
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.small_model import SMALL_MODEL, models_dir, small_gguf
from tests.support.tiny_encoder import write_tiny_encoder
from venire import ProblemError, Venire
from venire._judges.llm.claims.checker import BriefClaimChecker
from venire._judges.llm.questions import Limits
from venire._panel.item.item import item_of
from venire._schema.api.request import EvaluationRequest
from venire._schema.completion import Completion

PAGES = [f"Page {page}. " + "Rain falls on the plain in spring. " * 85 for page in range(60)]


def request(output, context, **fields):
    asked = {"task": "check", "candidates": [{"output": output}], "context": context}
    return asked | {"claims": True} | fields


def verdicts(evaluation):
    return [claim.verdict for claim in evaluation.claims]


@pytest.fixture
def vendor(monkeypatch):
    monkeypatch.setenv("KEY", "k")
    with ScriptedVendor(word_for_word) as vendor:
        yield vendor


def hosted(vendor, provider="openai", model="gpt-5", **keys):
    table = {"provider": provider, "model": model, "api_key_env": "KEY"}
    return Venire(judges={"chat": table | {"base_url": vendor.base_url(provider)} | keys})


async def test_24_claims_send_the_context_once_and_it_opens_every_prompt_alike(vendor):
    answer = " ".join(f"Fact number {number} is in the report." for number in range(24))
    async with hosted(vendor, "anthropic", "claude-sonnet-4-5") as venire:
        await venire.evaluate(request(answer, PAGES, claims=False))
        await venire.evaluate(request(answer, PAGES, input="Why?"))
        await venire.evaluate(request("Another.", PAGES, input="How?", criteria="Be strict."))
    plain, first, second = vendor.calls
    assert len(first.system + first.user) < 1.5 * len(plain.system + plain.user)
    assert (first.system, first.schema) == (second.system, second.schema)
    marked, rest = first.body["messages"][0]["content"]
    assert ("cache_control" in marked, "cache_control" in rest) == (True, False)
    assert PAGES[-1] in marked["text"]
    assert second.user.startswith(marked["text"])


async def test_a_known_context_size_is_kept_without_a_refusal(vendor):
    context = ["Rome is old.", *PAGES[:8], "Oslo is cold."]
    async with hosted(vendor, context_tokens=4096) as venire:
        found = await venire.evaluate(request("Rome is old. Oslo is cold. Not so.", context))
        with pytest.raises(ProblemError) as refusal:
            await venire.evaluate(request("Rome is old.", context, input="Why? " * 9000))
    assert verdicts(found) == ["supported", "supported", "unsupported"]
    assert found.usage.calls == len(vendor.calls) > 1
    assert [ballot.error for ballot in refusal.value.ballots] == ["too_long"]


async def test_an_encoder_reads_each_claim_against_every_window(tmp_path):
    table = {"provider": "encoder", "model": str(write_tiny_encoder(tmp_path))}
    context = ["rain falls " * 200, {"id": "last", "text": "the sky\nParis is in France"}]
    async with Venire(judges={"nli": table}) as venire:
        found = await venire.evaluate(request("Paris is in France\n# Lyon\nSpain", context))
        empty = await venire.evaluate(request("Paris", []))
    assert verdicts(found) == ["supported", None, "unsupported"]
    [evidence] = found.claims[0].evidence
    assert (evidence.text, evidence.passage_id) == ("Paris is in France", "last")
    assert (found.verdict, empty.verdict) == ("fail", "fail")


@pytest.mark.parametrize(("keys", "verdict"), [({}, None), ({"reads": "context"}, "pass")])
async def test_an_encoder_that_is_no_nli_model_must_be_told_to(tmp_path, keys, verdict):
    folder = write_tiny_encoder(tmp_path, labels={"0": "LABEL_0", "1": "LABEL_1"})
    async with Venire(judges={"a": {"provider": "encoder", "model": str(folder)} | keys}) as venire:
        assert (await venire.evaluate(request("Paris", "Paris"))).verdict == verdict


async def test_a_function_is_asked_about_each_claim_beside_the_whole_answer():
    bodies = []

    def contains(body):
        bodies.append(body)
        holds = body["candidates"][0]["output"] in body["context"][0]
        return {"verdict": "pass" if holds else "fail", "confidence": 90}

    output = "Rome is old. Lima is dry."
    async with Venire(judges={"code": contains}) as venire:
        context = [{"id": "doc", "text": "Rome is old."}]
        found = await venire.evaluate(request(output, context, tools=[{"name": "doc_search"}]))
    assert verdicts(found) == ["supported", "unsupported"]
    assert [body["answer"] for body in bodies] == [output] * 2
    assert "doc" not in json.dumps(bodies)


@pytest.mark.parametrize(
    ("output", "votes"),
    [
        ("Never. Rome is old.", [None, "supported"]),
        ("Yes. Rome is old.", ["supported", "supported"]),
        ("Sure! Rome is old. I hope that helps.", ["no_claim", "supported", "no_claim"]),
        ("That is never so. Anything else?", [None, "no_claim"]),
    ],
)
async def test_a_local_judge_passes_no_bare_answer_as_needing_no_support(output, votes):
    async def ask(question):
        """It sees information only in a sentence about Rome."""
        sentence = question.prompt.user.rpartition("<sentence")[2]
        holds = "Rome" in sentence or ("<context" in question.prompt.user and "\nYes." in sentence)
        odds = {"Yes": 0.9, "No": 0.1} if holds else {"Yes": 0.1, "No": 0.9}
        return [question.read(Completion(text="", tokens=None, probabilities=odds))]

    asked = request(output, "Rome is old.", input="Is it old?")
    item = item_of(msgspec.convert(asked, EvaluationRequest))
    limits = Limits(context_tokens=None, output_tokens=1)
    reading = await BriefClaimChecker(item, item.answer, ask, limits).reading()
    assert verdicts(reading) == votes


@pytest.mark.parametrize(
    ("number", "vote"), [("30", "supported"), ("60", None), ("3", None), ("5", None)]
)
async def test_a_local_judge_supports_no_number_that_the_context_lacks(number, vote):
    async def agree(question):
        return [question.read(Completion(text="", tokens=None, probabilities={"Yes": 0.9}))]

    asked = request(f"You have {number} days.", "Return it within 30 days, for $2.5.")
    item = item_of(msgspec.convert(asked, EvaluationRequest))
    limits = Limits(context_tokens=None, output_tokens=1)
    reading = await BriefClaimChecker(item, item.answer, agree, limits).reading()
    assert verdicts(reading) == [vote]


async def test_a_local_judge_reads_a_long_context_in_windows(monkeypatch):
    await small_gguf()
    monkeypatch.setenv("VENIRE_MODELS_DIR", str(models_dir()))
    table = {"provider": "local", "model": SMALL_MODEL, "context_tokens": 640}
    async with Venire(judges={"small": table | {"max_output_tokens": 1}}) as venire:
        found = await venire.evaluate(request("Rain falls.", PAGES[0][:1500]))
    [ballot] = found.ballots
    assert ballot.justification.endswith("read in 2 windows.")
    assert (ballot.confidence_source, len(ballot.claims)) == ("tokens", 1)
