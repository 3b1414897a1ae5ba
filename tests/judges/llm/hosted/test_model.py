import asyncio
import json

import pytest

from tests.support.scripted_vendor import Reply
from venire._schema.errors import JudgeError

MODELS = {"openai": "gpt-6-luna", "anthropic": "claude-haiku-5-5", "gemini": "gemini-3.8-flash"}


def rejection(error, status=400):
    return Reply(status=status, body={"error": error})


@pytest.mark.parametrize(
    ("provider", "word", "reply"),
    [
        ("openai", "temperature", rejection({"param": "temperature"})),
        (
            "litellm",
            "temperature",
            rejection({"param": "None", "message": "Unsupported: temperature"}),
        ),
        ("openai", "store", rejection({"message": "Unrecognized request argument: store"})),
        ("openai", "reasoning_effort", rejection("Model does not support reasoningEffort.")),
        ("openai", "json_schema", rejection("This response_format type is unavailable now")),
        (
            "azure",
            "max_completion_tokens",
            rejection({"detail": [{"loc": ["body", "max_completion_tokens"]}]}, 422),
        ),
        ("vllm", '"max_tokens', rejection("Unsupported: max_tokens. Use max_completion_tokens.")),
        (
            "openrouter",
            "temperature",
            rejection("No endpoints found that can handle the requested parameters.", 404),
        ),
        ("anthropic", "effort", rejection("This model does not support the effort parameter.")),
        ("anthropic", "json_schema", rejection("output_config.format: Extra inputs are banned")),
        ("openai", "prompt_cache_options", rejection({"param": "prompt_cache_options"})),
        ("openai-responses", "effort", rejection({"param": "reasoning.effort"})),
        ("openai-responses", "json_schema", rejection({"param": "text.format"})),
        ("bedrock", "textFormat", rejection("This model doesn't support the outputConfig field.")),
        ("gemini", "thinkingLevel", rejection("Thinking level is not supported for this model.")),
        ("gemini", "responseJsonSchema", rejection('Unknown name "responseJsonSchema"')),
    ],
)
async def test_a_rejected_parameter_is_dropped_and_stays_so(judge, vendor, provider, word, reply):
    vendor.script = lambda call: reply if word in json.dumps(call.body) else Reply("ok")
    asked = judge(provider, MODELS.get(provider, "gpt-6-luna"))
    fingerprint = asked.model.fingerprint
    assert (await asked.failure()).retry == "now"
    assert [(await asked.ask()).text for _ in range(2)] == ["ok", "ok"]
    assert len(vendor.calls) == 3
    assert asked.model.fingerprint == fingerprint


@pytest.mark.parametrize(
    ("param", "field", "value"),
    [
        ("response_format", "response_format", {"type": "json_object"}),
        ("max_completion_tokens", "max_tokens", 4096),
    ],
)
async def test_many_rejections_in_flight_take_one_step(judge, vendor, param, field, value):
    vendor.script = lambda call: rejection({"param": param})
    asked = judge()
    failures = await asyncio.gather(*(asked.failure() for _ in range(20)))
    assert {failure.retry for failure in failures} == {"now"}
    vendor.script = lambda call: Reply()
    await asked.ask()
    assert vendor.calls[-1].body[field] == value


@pytest.mark.parametrize("provider", MODELS)
async def test_a_vendor_that_rejects_everything_is_not_retried_forever(judge, vendor, provider):
    vendor.script = lambda call: rejection(
        "Unsupported: temperature, store, reasoning_effort, response_format, max_tokens, "
        "max_completion_tokens, output_config, thinkingConfig, responseMimeType"
    )
    asked = judge(provider, MODELS[provider])
    retries = [(await asked.failure()).retry for _ in range(7)]
    assert (retries[0], retries[-1]) == ("now", "never")


@pytest.mark.parametrize(
    "error",
    [
        lambda call: f"Invalid input: {call.user}",
        lambda call: f"Invalid request: {call.body}",
        lambda call: {"detail": [{"loc": ["messages"], "msg": "invalid", "input": call.body}]},
        lambda call: {"param": "max_completion_tokens", "message": "It is too large."},
    ],
)
async def test_an_error_about_something_else_teaches_nothing(judge, vendor, error):
    vendor.script = lambda call: rejection(error(call))
    asked = judge()
    for _ in range(2):
        assert (await asked.failure("Unsupported parameter: 'temperature'")).retry == "never"
    assert vendor.calls[0].body == vendor.calls[1].body


@pytest.mark.parametrize("text", ["word " * 4000, "7" * 4000, "文" * 4000], ids=len)
async def test_input_that_ollama_would_cut_is_too_long_before_any_call(judge, vendor, text):
    assert (await judge("ollama", "m").failure(text)).kind == "too_long"
    assert vendor.calls == []
    await judge("ollama", "m", context_tokens=8192).ask(text)
    assert vendor.calls[0].body["max_tokens"] <= 8192 - 4000


async def test_a_call_that_filled_the_context_is_not_trusted(judge, vendor):
    vendor.script = lambda call: Reply(usage=(4095, 30))
    with pytest.raises(JudgeError, match="too_long"):
        await judge("ollama", "m").ask()


@pytest.mark.parametrize(
    ("provider", "context", "text", "read", "is_cut"),
    [
        ("ollama", 32_768, "many words " * 2500, 2050, True),  # the server's context is smaller
        ("ollama", 32_768, "many words " * 2500, 3002, True),
        ("ollama", 12_000, "xqzkvjwpgfhbmrtlncdsyaeiou," * 500, 6002, True),
        ("openai-compatible", None, "many words " * 2500, 2048, True),
        ("ollama", 32_768, "many words " * 2500, 5050, False),
        ("ollama", None, "some words " * 800, 2050, False),
    ],
    ids=range(6),
)
async def test_a_prompt_that_the_server_cut_is_too_long(
    judge, vendor, provider, context, text, read, is_cut
):
    vendor.script = lambda call: Reply("ok", usage=(read, 30))
    asked = judge(provider, "m", context_tokens=context)
    if is_cut:
        assert "cut the prompt" in (await asked.failure(text)).detail
    else:
        assert (await asked.ask(text)).text == "ok"


async def test_the_fingerprint_follows_endpoint_model_and_parameters(judge, vendor):
    variants = [{}, {"model": "m"}, {"max_output_tokens": 9}, {"base_url": f"{vendor.url}/b"}]
    variants += [{"reasoning_effort": "low"}, {"token_probabilities": True}]
    variants += [{"json_mode": "none"}, {"system_role": False}, {"extra_body": {"seed": 1}}]
    assert len({judge(**variant).model.fingerprint for variant in variants * 2}) == 9
    one_way, other_way = (judge(extra_body=dict.fromkeys(keys, 1)) for keys in ("ab", "ba"))
    assert one_way.model.fingerprint == other_way.model.fingerprint
    assert judge(prompt_caching=False).model.fingerprint == judge().model.fingerprint
