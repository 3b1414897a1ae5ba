"""Effort, caching and profiles: what a judge's table asks for, in each vendor's terms."""

import pytest

from tests.support.scripted_vendor import Reply
from venire._engine.pricing import cost_usd
from venire._judges.llm.hosted import resolve_endpoint
from venire._schema.completion import Tokens
from venire._schema.config.tables import JudgeConfig, ProfileConfig

LONG_SYSTEM = "A rule that every item shares. " * 200
CLAUDE_4_8 = "us.anthropic.claude-opus-4-8"
NOVA, OWN_FIELDS = "us.amazon.nova-2-lite-v1:0", "additionalModelRequestFields"


def resolve(model, *profiles, provider="openai", **config):
    config = JudgeConfig(provider=provider, model=model, api_key_env="KEY", **config)
    return resolve_endpoint(config, {"KEY": "k"}, profiles)


@pytest.mark.parametrize(
    ("provider", "model", "effort", "sent"),
    [
        ("openai", "gpt-6-luna", "high", {"reasoning_effort": "high", "temperature": None}),
        ("openai", "gpt-6-luna", "high", {"max_completion_tokens": 16_384}),
        ("openai", "gpt-6.3-astra", "none", {"reasoning_effort": "low"}),
        ("openai", "gpt-4.1", "none", {"reasoning_effort": None, "temperature": 0}),
        ("openai-responses", "o3-pro", "medium", {"reasoning": {"effort": "medium"}}),
        ("deepseek", "deepseek-flash", "medium", {"reasoning_effort": "high"}),
        ("vllm", "brand-new", "minimal", {"reasoning_effort": "minimal"}),
        ("anthropic", "claude-opus-5-6", "none", {"output_config": {"effort": "low"}}),
        ("anthropic", "claude-opus-5-6", "max", {"thinking": None, "max_tokens": 32_768}),
        ("anthropic", "claude-haiku-5-5", "none", {"thinking": {"type": "disabled"}}),
        ("anthropic", "claude-haiku-5-5", "none", {"output_config": None}),
        ("anthropic", "claude-opus-4-8", None, {"thinking": None}),
        (
            "anthropic",
            "claude-haiku-4-5",
            "medium",
            {"thinking": {"type": "enabled", "budget_tokens": 6144}, "output_config": None},
        ),
        (
            "gemini",
            "gemini-4-neon",
            "max",
            {
                "generationConfig": {
                    "maxOutputTokens": 16_384,
                    "thinkingConfig": {"thinkingLevel": "HIGH"},
                }
            },
        ),
        ("bedrock", CLAUDE_4_8, "high", {"outputConfig": {"effort": "high"}}),
        (
            "bedrock",
            CLAUDE_4_8,
            "high",
            {"additionalModelRequestFields": {"thinking": {"type": "adaptive"}}},
        ),
        ("anthropic", "claude-opus-4-6", "xhigh", {"output_config": {"effort": "max"}}),
        ("openai", "gpt-6-luna", "max", {"reasoning_effort": "xhigh"}),
        ("openai-responses", "gpt-6-luna", "max", {"reasoning": {"effort": "max"}}),
        ("mistral", "mistral-small-latest", "medium", {"reasoning_effort": "high"}),
        ("mistral", "mistral-large-4", "none", {"reasoning_effort": "low"}),
        ("mistral", "mistral-large-4", None, {"temperature": 0, "top_p": 1}),
        (
            "bedrock",
            NOVA,
            "low",
            {
                OWN_FIELDS: {"reasoningConfig": {"type": "enabled", "maxReasoningEffort": "low"}},
                "outputConfig": None,
            },
        ),
        ("bedrock", NOVA, "none", {OWN_FIELDS: None, "outputConfig": None}),
        ("bedrock", "openai.gpt-oss-20b-1:0", "high", {OWN_FIELDS: {"reasoning_effort": "high"}}),
        (
            "bedrock",
            "global.openai.gpt-6-luna",
            None,
            {OWN_FIELDS: {"reasoning": {"effort": "low"}}},
        ),
        ("bedrock", "global.openai.gpt-6-luna", None, {"inferenceConfig": {"maxTokens": 4096}}),
    ],
)
async def test_effort_is_said_in_the_vendors_terms(judge, vendor, provider, model, effort, sent):
    await judge(provider, model, reasoning_effort=effort).ask_with(schema=None)
    assert {field: vendor.calls[0].body.get(field) for field in sent} == sent


@pytest.mark.parametrize(
    ("provider", "chosen", "sent"),
    [("gemini", "low", "minimal"), ("gemini", "medium", "high"), ("ollama", "none", "none")],
)
def test_gemma_has_two_levels_at_google_alone(provider, chosen, sent):
    endpoint = resolve("gemma-4-31b-it", provider=provider, reasoning_effort=chosen)
    assert endpoint.parameters.effort == sent


@pytest.mark.parametrize("provider", ["anthropic", "bedrock"])
async def test_a_thinking_budget_that_cannot_fit_is_named_before_any_call(judge, vendor, provider):
    asked = judge(provider, "claude-haiku-4-5", reasoning_effort="low", max_output_tokens=1024)
    error = await asked.failure()
    assert (error.retry, "thinking budget" in error.detail, vendor.calls) == ("never", True, [])


async def test_a_chosen_effort_is_never_dropped_to_get_an_answer(judge, vendor):
    vendor.script = lambda call: Reply(status=400, body={"error": {"param": "reasoning_effort"}})
    asked = judge(reasoning_effort="high")
    for _ in range(2):
        error = await asked.failure()
        assert (error.retry, "reasoning_effort" in error.detail) == ("never", True)
    assert vendor.calls[1].body["reasoning_effort"] == "high"


@pytest.mark.parametrize(
    ("provider", "model", "mark"),
    [
        ("openai", "gpt-6-luna", "prompt_cache_breakpoint"),
        ("openai-responses", "gpt-6-luna", "prompt_cache_breakpoint"),
        ("anthropic", "claude-haiku-5-5", "cache_control"),
        ("vertex", "claude-haiku-5-5", "cache_control"),
        ("bedrock", CLAUDE_4_8, "cachePoint"),
    ],
)
async def test_a_system_text_worth_caching_is_marked_once(judge, vendor, provider, model, mark):
    await judge(provider, model).ask_with(system=LONG_SYSTEM)
    await judge(provider, model).ask_with(system="Short.", user=LONG_SYSTEM)
    await judge(provider, model, prompt_caching=False).ask_with(system=LONG_SYSTEM)
    assert [str(call.body).count(mark) for call in vendor.calls] == [1, 0, 0]
    assert vendor.calls[0].system == LONG_SYSTEM


@pytest.mark.parametrize(("provider", "model"), [("openai", "gpt-4.1"), ("litellm", "gpt-6-luna")])
async def test_no_cache_mark_goes_where_it_is_not_known(judge, vendor, provider, model):
    await judge(provider, model).ask_with(system=LONG_SYSTEM)
    assert "cache" not in str(vendor.calls[0].body)


@pytest.mark.parametrize("model", ["mistral-large-4", "deepseek-flash", "qwen/qwen3.8-27b"])
def test_default_models_that_see_images_are_known_to(model):
    assert resolve(model).abilities.sees_images


@pytest.mark.parametrize(
    ("usage", "billed"),
    [
        ({"cost": 0.5, "cost_details": {"upstream_inference_cost": 0.4}}, 0.5),
        ({"cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, 2.1),
        ({"cost": 0, "is_byok": True}, None),
    ],
)
async def test_a_bill_on_ones_own_upstream_key_counts(judge, vendor, usage, billed):
    body = {"choices": [{"message": {"content": "ok"}}], "usage": {"prompt_tokens": 9} | usage}
    vendor.script = lambda call: Reply(body=body)
    assert (await judge("openrouter").ask()).tokens.billed_usd == billed


def test_list_prices_have_cache_rates_and_a_long_context_tier():
    price = resolve("claude-haiku-5-5", provider="anthropic").price
    cached = Tokens(input=100_000, output=1000, cache_read=60_000, cache_write=30_000)
    assert cost_usd(cached, price) == pytest.approx(0.001 + 0.0006 + 0.00375 + 0.0005)
    assert cost_usd(Tokens(input=200_000, output=1000), price) == pytest.approx(0.1 + 0.0025)


def test_an_operators_profile_describes_a_model_that_we_do_not_know():
    profile = ProfileConfig(
        pattern="GPT-7", default_effort="medium", sees_images=True, json_mode="json_object"
    )
    before, after = resolve("gpt-7-nova"), resolve("gpt-7-nova", profile)
    assert (before.parameters.effort, before.abilities.sees_images) == (None, False)
    assert (after.parameters.effort, after.abilities.sees_images) == ("medium", True)
    assert after.parameters.json_mode == "json_object"


def test_a_judge_outranks_a_profile_which_outranks_ours_field_by_field():
    blind = ProfileConfig(pattern="gpt-6", sees_images=False)
    assert resolve("gpt-6-luna").abilities.sees_images
    assert not resolve("gpt-6-luna", blind).abilities.sees_images
    assert resolve("gpt-6-luna", blind).parameters == resolve("gpt-6-luna").parameters
    assert resolve("gpt-6-luna", blind, sees_images=True).abilities.sees_images
