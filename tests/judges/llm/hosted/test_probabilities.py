"""Token probabilities and perplexity are the server's own, or absent."""

import pytest

from tests.support.scripted_vendor import Reply
from venire._judges.llm.hosted.presets import presets
from venire._schema.completion import Field, Perplexity, Tokens
from venire._schema.errors import JudgeError

SCORE = Field(key="score", values=("1", "2", "3", "10", "null"))
VERDICT = Field(key="verdict", values=("pass", "fail", "fine"))


@pytest.fixture
def odds(judge, vendor):
    async def odds(field, weighed, provider="vllm"):
        vendor.script = lambda call: Reply(weighed=weighed)
        asked = judge(provider, "m", token_probabilities=True)
        found = (await asked.ask_with(odds_of=field)).probabilities
        return found and {value: round(share, 6) for value, share in found.items() if share}

    return odds


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "gemini", "vertex"])
async def test_the_odds_are_read_where_the_keys_value_starts(odds, vendor, provider):
    quoting = '{"why": "好 \\"score\\": 3", "inner": {"score": 3}, '
    weighed = [quoting, '"score":', {" 2": 0.5, " 3": 0.2, "3,": 0.1, " null": 0.1, "x": 0.05}, "}"]
    assert await odds(SCORE, weighed, provider) == {"2": 0.5, "3": 0.3, "null": 0.1}
    assert "logprobs" in str(vendor.calls[0].body)


@pytest.mark.parametrize(
    ("field", "weighed", "expected"),
    [
        (VERDICT, ['{"verdict": "', {"pa": 0.6, "Fail": 0.3}, 'ss"}'], {"pass": 0.6, "fail": 0.3}),
        (VERDICT, ['{"verdict":', {' "fa': 0.6, '"p': 0.3}, 'il"}'], {"fail": 0.6, "pass": 0.3}),
        (SCORE, ['```json\n{"score": ', {"1": 0.6, "10": 0.4}, "}\n```"], {"1": 0.6, "10": 0.4}),
        (SCORE, ['{"score": ', {"2": 0.99, "1": 0.005}, "}"], {"2": 0.99}),
    ],
)
async def test_tokens_that_tell_the_values_apart_count(odds, field, weighed, expected):
    assert await odds(field, weighed) == expected


@pytest.mark.parametrize(
    ("field", "weighed"),
    [
        (SCORE, ['{"score": ', {"2": 0.6, "1": 0.4}, "}"]),  # 1, or the start of 10
        (SCORE, ['{"score": ', {"1": 0.9, "10": 0.1}, "0}"]),
        (VERDICT, ['{"verdict": "', {"pass": 0.6, "f": 0.4}, '"}']),
        (SCORE, ['{"score":', {" 2": 0.6, " ": 0.4}, "}"]),
        (SCORE, ['{"score": ', {"2": 0.9, "3": 0.1}, ".5}"]),
        (SCORE, ['{"score": 2, "score": ', {"2": 0.9, "3": 0.1}, "}"]),
        (SCORE, ['{"sc', {'ore": 2': 0.9}, "}"]),
        (SCORE, ['{"score": ', {"2": 0.9, "3": 0.9}, "}"]),
        (SCORE, ["It is ", {"2": 0.9, "3": 0.1}]),
    ],
)
async def test_ambiguous_tokens_give_no_odds(odds, field, weighed):
    assert await odds(field, weighed) is None


@pytest.mark.parametrize(
    "logprobs", [None, "odd", {"content": [7]}, {"content": [{"token": "other words"}]}]
)
async def test_missing_or_garbled_odds_do_not_spoil_the_reply(judge, vendor, logprobs):
    choice = {"message": {"content": '{"score": 2}'}, "logprobs": logprobs}
    vendor.script = lambda call: Reply(body={"choices": [choice]})
    completion = await judge(token_probabilities=True).ask_with(odds_of=SCORE)
    assert (completion.text, completion.probabilities) == ('{"score": 2}', None)


async def test_odds_are_asked_for_only_by_opting_in_and_until_rejected(judge, vendor):
    await judge().ask_with(odds_of=SCORE)
    asked = judge(token_probabilities=True)
    vendor.script = lambda call: Reply(status=400, body={"error": {"param": "top_logprobs"}})
    with pytest.raises(JudgeError, match="token_probabilities"):
        await asked.ask_with(odds_of=SCORE)
    vendor.script = lambda call: Reply()
    await asked.ask_with(odds_of=SCORE)
    assert ["logprobs" in call.body for call in vendor.calls] == [False, True, False]


def echoed(*prompts, prompt_tokens=None):
    choices = [
        {"index": index, "logprobs": {"tokens": [*odds], "token_logprobs": [*odds.values()]}}
        for index, odds in enumerate(prompts)
    ]
    usage = {"prompt_tokens": prompt_tokens or sum(map(len, prompts)), "completion_tokens": 0}
    return Reply(body={"choices": choices[::-1], "usage": usage})


PREFIX = {"<s>": None, "Q": -9, ":": -7, " ": -5}
WHOLE = {"<s>": None, "Q": -9, ":": -7, " \ufffd": -1, "日": -2}


async def test_perplexity_covers_the_text_and_none_of_the_prefix(judge, vendor):
    vendor.script = lambda call: echoed(PREFIX, WHOLE)
    found = await judge("vllm", "m").model.perplexity(prefix="Q: ", text="日")
    assert found == Perplexity(mean_log=1.5, text_tokens=2, tokens=Tokens(input=9))
    (call,) = vendor.calls
    assert (call.path, call.body["prompt"]) == ("/v1/completions", ["Q: ", "Q: 日"])
    assert (call.body["echo"], call.body["max_tokens"]) == (True, 0)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (echoed({"a": -1}, {"b": -1, "c": -1}, prompt_tokens=9), "unreadable"),  # no echo
        (echoed(PREFIX, WHOLE | {"日": None}), "unreadable"),
        (echoed(PREFIX, WHOLE | {"日": -9999.0}), "unreadable"),
        (Reply(body={"choices": [{"text": "", "logprobs": None}]}), "unreadable"),
        (Reply(status=400, body={"error": "The maximum context length is 8."}), "too_long"),
    ],
)
async def test_a_perplexity_that_cannot_be_had_is_a_failure(judge, vendor, reply, kind):
    vendor.script = lambda call: reply
    with pytest.raises(JudgeError, match=kind):
        await judge("vllm", "m").model.perplexity(prefix="Q: ", text="日")


async def test_only_vllm_offers_perplexity(judge):
    assert [each for each in presets() if judge(each, "m").model.perplexity] == ["vllm"]


async def test_values_that_begin_alike_are_weighed_where_they_part(odds):
    field = Field(key="verdict", values=("option_1", "option_2", "cannot_judge"))
    tokens = [{"option": 0.9, "cannot": 0.1}, {"_": 1.0}, {"1": 0.6, "2": 0.4}]
    found = await odds(field, ['{"verdict": "', *tokens, '"}'])
    assert found == {"option_1": 0.54, "option_2": 0.36, "cannot_judge": 0.1}
