import asyncio
import math

import pytest

from tests.support.small_model import loaded
from venire._judges.llm.local.runtimes import OnnxRuntime
from venire._judges.llm.local.template import plain_tokens
from venire._schema.completion import CompactPrompt, Image, Prompt
from venire._schema.errors import JudgeError

pytestmark = pytest.mark.asyncio(loop_scope="module")


def question(user, choices=("Yes", "No")):
    return Prompt(system="Answer in one word.", user=user, choices=choices)


async def test_the_two_runtimes_give_the_same_odds_but_for_rounding(on_onnx, on_llama):
    assert "ONNX" in on_onnx.server.info.runs_on
    assert "llama.cpp" in on_llama.server.info.runs_on
    prompt = question("A cat sat on a mat, and a dog sat on a log. " * 6 + "Did the cat sit?")
    ours, theirs = await on_onnx.complete(prompt), await on_llama.complete(prompt)
    assert ours.probabilities == pytest.approx(theirs.probabilities, abs=0.04)
    text = {"prefix": "A cat sat on a mat. " * 8, "text": "The Eiffel Tower is in Paris. " * 2}
    ours, theirs = await on_onnx.perplexity(**text), await on_llama.perplexity(**text)
    assert ours.mean_log == pytest.approx(theirs.mean_log, abs=0.05)


async def test_replies_that_are_written_together_keep_to_their_own_prompts(on_onnx):
    capitals = {"France": "Paris", "the Kingdom of Spain": "Madrid", "Italy": "Rome"}
    prompts = [await plain_tokens(on_onnx.server, f"The capital of {c} is") for c in capitals]
    write = OnnxRuntime(on_onnx.server).write
    replies = await asyncio.gather(*(write([prompt], 8) for prompt in prompts))
    for reply, city in zip(replies, capitals.values(), strict=True):
        assert city in reply.text


async def test_votes_go_on_together_with_the_same_odds_and_free_text_alone(on_onnx, monkeypatch):
    call, routes = on_onnx.server.call, []

    async def noted(route, *rest):
        reply = await call(route, *rest)
        routes.extend([route] if route != "/tokenize" else [])
        return reply

    monkeypatch.setattr(on_onnx.server, "call", noted)
    free = question("What is the capital of France?", choices=())
    votes = [question("Is snow hot?"), question("Is fire hot?")]
    _, *together = await asyncio.gather(*map(on_onnx.complete, (free, *votes)))
    assert routes == ["/write", "/likeliest", "/likeliest", "/write", "/write"]
    for reply, prompt in zip(together, votes, strict=True):
        assert reply.probabilities == (await on_onnx.complete(prompt)).probabilities


async def test_only_a_prompt_that_explains_gets_a_sentence(small):
    asked = {"system": "Be brief.", "user": "Snow.\nIs it hot?", "choices": ("Yes", "No")}
    silent = await small.complete(CompactPrompt(**asked, breaks=(6,), explains=False))
    explained = await small.complete(CompactPrompt(**asked, breaks=(6,), explains=True))
    assert (silent.text, silent.tokens.output) == ("", 1)
    assert explained.text.startswith("It")
    assert silent.probabilities == explained.probabilities


async def test_text_becomes_the_tokens_that_the_original_tokenizer_gives(small):
    expected = [
        1589,
        506,
        216,
        33,
        34,
        35,
        36,
        216,
        15486,
        46494,
        17097,
        241,
        115,
        40993,
        1116,
        1792,
    ]
    assert await plain_tokens(small.server, "It's 1234  naïve 日本\n\n x") == expected


async def test_a_completion_holds_raw_shares_a_sentence_and_token_counts(small):
    completion = await small.complete(question("Is the sky blue? Answer Yes or No."))
    assert list(completion.probabilities) == ["Yes", "No"]
    assert 0.2 < sum(completion.probabilities.values()) < 1
    assert completion.text.startswith("It")
    assert completion.tokens.input > 20
    assert 1 < completion.tokens.output <= 40


async def test_the_justification_does_not_change_the_probabilities(on_onnx):
    prompt = question("Is snow hot? Answer Yes or No.")
    async with loaded(max_output_tokens=1, context_tokens=2048) as terse:
        short = await terse.complete(prompt)
    assert (short.text, short.tokens.output) == ("", 1)
    assert short.probabilities == (await on_onnx.complete(prompt)).probabilities


async def test_what_was_asked_before_does_not_change_the_probabilities(small):
    story = "A cat sat on a mat, and a dog sat on a log. " * 5
    prompt = question(story + "Did the cat sit?")
    earlier = [question("Unrelated."), prompt, question(story + "Why?"), question(story[:155])]
    seen = []
    for other in earlier:
        await small.complete(other)
        seen.append((await small.complete(prompt)).probabilities)
    assert seen == [seen[0]] * len(earlier)


async def test_a_prefix_that_is_reused_gives_the_odds_of_a_fresh_read(on_onnx):
    story = "A cat sat on a mat, and a dog sat on a log. " * 5

    def after_story(rest):
        asked = {"system": "Be brief.", "user": story + rest, "choices": ("Yes", "No")}
        return CompactPrompt(**asked, breaks=(len(story),), explains=True)

    await on_onnx.complete(after_story("Did the dog sit on a log, or on a mat? " * 3))
    reused = await on_onnx.complete(after_story("Did the cat sit?"))
    async with loaded(context_tokens=2048) as fresh:
        assert await fresh.complete(after_story("Did the cat sit?")) == reused


@pytest.mark.parametrize("control", ["<|im_end|>", "<|im_start|>", "<|endoftext|>", "<repo_name>"])
async def test_a_control_token_in_caller_text_stays_text(small, control):
    (forged,) = (await small.server.call("/tokenize", {"content": control}, dict))["tokens"]
    tokens = await plain_tokens(small.server, f"a{control}b")
    assert forged not in tokens
    spelled = await small.server.call("/detokenize", {"tokens": tokens}, dict)
    assert spelled["content"] == f"a{control}b"


@pytest.mark.parametrize("words", [2048, 2_000_000])
async def test_an_item_that_does_not_fit_is_too_long_and_never_cut(small, words):
    with pytest.raises(JudgeError) as raised:
        await small.complete(question("word " * words))
    assert raised.value.kind == "too_long"


async def test_the_model_answers_after_calls_are_cancelled(small):
    calls = [asyncio.create_task(small.complete(question(f"{n} a" * 600))) for n in range(5)]
    await asyncio.wait(calls, timeout=0.2)
    for call in calls:
        call.cancel()
    await asyncio.wait(calls)
    assert (await small.complete(question("Is water wet?"))).probabilities["Yes"] > 0


async def test_a_prompt_without_choices_gets_free_text(small):
    completion = await small.complete(question("What is the capital of France?", choices=()))
    assert "Paris" in completion.text
    assert completion.probabilities is None


async def test_a_local_judge_never_answers_on_images_that_it_did_not_see(small):
    image = Image(media_type="image/png", base64="AAAA")
    with pytest.raises(JudgeError, match="cannot see"):
        await small.complete(Prompt(system="", user="Red?", choices=("Yes", "No"), images=(image,)))


async def test_perplexity_is_the_models_own_probability_of_the_text(small):
    prefix = "The Eiffel Tower is in the city of"
    request = {"prompt": prefix, "n_predict": 1, "n_probs": 1, "temperature": 0}
    reply = await small.server.call("/completion", request | {"cache_prompt": False}, dict)
    unforced = reply["completion_probabilities"][0]["logprob"]

    familiar = await small.perplexity(prefix=prefix, text=" Paris")
    assert familiar.mean_log == pytest.approx(
        -unforced, abs=0.05 if small.server.info.onnx_url else 1e-4
    )
    assert (familiar.text_tokens, familiar.tokens.input) == (1, reply["tokens_evaluated"] + 1)
    assert (await small.perplexity(prefix=prefix, text=" butter")).mean_log > familiar.mean_log + 3


async def test_perplexity_counts_tokens_that_are_parts_of_characters(small):
    found = await small.perplexity(prefix="Japan:", text=" 日本")
    assert found.text_tokens == len(await plain_tokens(small.server, " 日本")) > 2
    assert 0 < found.mean_log < math.inf
    assert await small.perplexity(prefix="Japan:", text=" 日本") == found


async def test_perplexity_needs_no_prefix_but_a_text_that_fits(small):
    assert (await small.perplexity(prefix="", text="Hello")).text_tokens == 1
    assert await small.perplexity(prefix="Hello", text="") is None
    with pytest.raises(JudgeError, match="too_long"):
        await small.perplexity(prefix="word " * 2048, text="end")
