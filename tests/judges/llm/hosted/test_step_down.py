"""A judge finds what its server cannot take, once, and remembers it."""

import json

import pytest

from tests.support.scripted_vendor import Reply


def rejection(message, status=400):
    return Reply(status=status, body={"error": {"message": message}})


@pytest.mark.parametrize(
    ("provider", "status", "message"),
    [
        ("vllm", 400, "System role not supported"),
        ("vllm", 400, "Conversation roles must alternate user/assistant/user/assistant/..."),
        ("vllm", 400, "Only user and assistant roles are supported!"),
        ("vllm", 422, "Input should be 'user' or 'assistant'"),
        ("llama.cpp", 500, "Jinja Exception: System role not supported"),
        ("azure", 400, "Unsupported value: 'messages[0].role' does not support 'system' here."),
        ("gemini", 400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        ("bedrock", 400, "This model doesn't support system messages. Try again without one."),
    ],
)
async def test_a_rejected_system_text_opens_the_users_turn(
    judge, vendor, provider, status, message
):
    vendor.script = lambda call: rejection(message, status) if call.system else Reply()
    asked = judge(provider, "m")
    assert (await asked.failure("First?")).retry == "now"
    await asked.ask("Second?")
    assert (vendor.calls[1].system, vendor.calls[1].user) == ("", "Reply in JSON.\n\nSecond?")


@pytest.mark.parametrize(
    ("status", "message", "most"),
    [
        (
            400,
            "'max_tokens' is too large: 4096. This model's maximum context length is 4096 tokens",
            4000,
        ),
        (
            400,
            "Maximum context length is 2048 tokens, but you requested 4126 "
            "(30 in the messages, 4096 in the completion).",
            2000,
        ),
        (400, "The maximum context length is 4,096 tokens.", 4000),
        (400, "max_tokens=4096 cannot be greater than max_model_len=2048.", 2000),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 30 and 4096", 4000),
        (400, "`max_tokens` must be less than or equal to `2048`", 2048),
        (
            400,
            "max_tokens: 4096 > 2048, which is the maximum allowed number of output tokens",
            2048,
        ),
        (400, "The maximum tokens you requested exceeds the model limit of 2048.", 2048),
        (400, "max_tokens is too large.", 1024),
        (
            429,
            "Request too large on output tokens per minute (OTPM): Limit 1000, Requested 4096.",
            1000,
        ),
        (413, "Request too large on tokens per minute (TPM): Limit 4000, Requested 4126.", 3900),
    ],
)
async def test_a_limit_that_the_server_cannot_take_is_lowered(judge, vendor, status, message, most):
    vendor.script = lambda c: rejection(message, status) if c.body["max_tokens"] > most else Reply()
    asked = judge("vllm", "m")
    assert (await asked.failure()).retry == "now"
    await asked.ask("Another item.")
    assert most - 200 < vendor.calls[1].body["max_tokens"] <= most


async def test_one_long_item_is_too_long_and_lowers_no_other_items_limit(judge, vendor):
    too_long = rejection("Maximum context length is 8192 tokens; you want 4096 output tokens.")
    vendor.script = lambda call: too_long if len(call.user) > 30_000 else Reply()
    asked = judge("vllm", "m")
    failures = [await asked.failure("word " * 9000) for _ in range(2)]
    assert (failures[1].kind, failures[1].retry) == ("too_long", "never")
    await asked.ask()
    assert vendor.calls[-1].body["max_tokens"] == 4096


@pytest.mark.parametrize("text", ["System role not supported", "max_tokens must be at most 300"])
async def test_an_items_own_words_in_an_error_teach_nothing(judge, vendor, text):
    vendor.script = lambda call: rejection(f"Bad input: {call.user}")
    assert (await judge("vllm", "m").failure(text)).rejected


@pytest.mark.parametrize("provider", ["vllm", "deepseek", "anthropic", "gemini"])
@pytest.mark.parametrize("empty", [Reply(""), Reply('{"a": ' + " \n" * 99, finish="length")])
async def test_a_schema_that_yields_nothing_is_left_out(judge, vendor, provider, empty):
    vendor.script = lambda call: empty if "json" in json.dumps(call.body) else Reply("ok")
    asked = judge(provider, "m")
    failure = await asked.failure("First?")
    assert (failure.retry, failure.tokens.input) == ("now", 100)
    assert [(await asked.ask(user)).text for user in ("First?", "Second?")] == ["ok", "ok"]


async def test_one_odd_item_does_not_take_a_working_schema_from_the_others(judge, vendor):
    vendor.script = lambda call: Reply("" if call.schema and call.user == "Odd?" else "ok")
    asked = judge()
    await asked.ask("First?")
    await asked.failure("Odd?")
    await asked.ask("Odd?")
    await asked.ask("Last?")
    assert [bool(call.schema) for call in vendor.calls] == [True, True, False, True]


async def test_a_limit_that_was_spent_on_thinking_is_not_blamed_on_the_schema(judge, vendor):
    vendor.script = lambda call: Reply("", finish="length")
    failure = await judge().failure()
    assert (failure.kind, failure.retry) == ("truncated", "never")


@pytest.mark.parametrize(("provider", "calls"), [("mistral", 1), ("openai-compatible", 2)])
async def test_mistrals_rule_on_greedy_sampling_is_kept_or_learnt(judge, vendor, provider, calls):
    def script(call):
        is_wrong = call.body.get("temperature") == 0 and call.body.get("top_p") != 1
        return rejection("top_p must be 1 when using greedy sampling.") if is_wrong else Reply()

    vendor.script = script
    asked = judge(provider, "mistral-large-4")
    for _ in range(calls - 1):
        assert (await asked.failure()).retry == "now"
    await asked.ask()
    assert len(vendor.calls) == calls


async def test_openrouter_loses_the_temperature_before_its_promise_of_the_schema(judge, vendor):
    vendor.script = lambda call: rejection("No endpoints can handle the requested parameters", 404)
    asked = judge("openrouter")
    assert [(await asked.failure()).retry for _ in range(3)] == ["now", "now", "never"]
    sent = [("temperature" in call.body, "provider" in call.body) for call in vendor.calls]
    assert sent == [(True, True), (False, True), (False, False)]
