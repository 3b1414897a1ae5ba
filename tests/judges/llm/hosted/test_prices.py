import re
import tomllib
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

import pytest
from genai_prices import Usage, calc_price

from scripts.write_prices import AS_OF, prices_toml
from venire._engine.pricing import cost_usd
from venire._judges.llm.hosted.presets import presets
from venire._judges.llm.hosted.prices import list_price
from venire._schema.completion import Tokens

ROOT = Path(__file__).parents[4]
HOSTED = ROOT / "service/venire/_judges/llm/hosted"


def test_the_table_is_what_make_prices_writes_from_the_locked_version():
    locked = re.search(
        r"^genai-prices==(\S+)", (ROOT / "requirements/dev.txt").read_text(), re.MULTILINE
    )
    assert version("genai-prices") == locked[1]
    assert (HOSTED / "prices.toml").read_text() == prices_toml()


def test_no_override_repeats_a_generated_price():
    generated = tomllib.loads((HOSTED / "prices.toml").read_text())
    for seller, models in tomllib.loads((HOSTED / "price_overrides.toml").read_text()).items():
        for model, price in models.items():
            assert list_price(seller, model, "").output == price["output"]
            assert generated[seller].get(model) != price


@pytest.mark.parametrize("provider", sorted(presets().keys() - {"openrouter"}))
def test_every_default_judge_has_a_price(provider):
    assert [m for m in presets()[provider].pool.values() if not list_price(provider, m, "")] == []


@pytest.mark.parametrize("size", [1000, 100_000, 100_001, 300_000])
@pytest.mark.parametrize(
    ("seller", "provider_id", "model"),
    [
        ("anthropic", "anthropic", "claude-haiku-5-5"),  # a long-context tier
        ("bedrock", "aws", "us.openai.gpt-6.2-sol"),  # a regional surcharge
        ("deepseek", "deepseek", "deepseek-v4-pro"),  # peak hours
        ("gemini", "google", "gemini-3.8-flash"),  # an announced rise
        ("mistral", "mistral", "mistral-large-4"),  # a higher price in the past
        ("groq", "groq", "qwen/qwen3.8-27b"),  # no cache rates
    ],
)
def test_a_call_costs_the_most_that_it_can_from_now_on(seller, provider_id, model, size):
    start = datetime(AS_OF.year, AS_OF.month, AS_OF.day, tzinfo=UTC)
    usage = Usage(input_tokens=size, output_tokens=50, cache_read_tokens=300, cache_write_tokens=20)
    moments = [start + timedelta(days=day, hours=hour) for day in (0, 400) for hour in (0, 2, 20)]
    highest = max(
        calc_price(usage, model, provider_id=provider_id, genai_request_timestamp=at).total_price
        for at in moments
    )
    tokens = Tokens(input=size, output=50, cache_read=300, cache_write=20)
    assert cost_usd(tokens, list_price(seller, model, "")) == pytest.approx(float(highest))


def test_a_snapshot_with_a_price_of_its_own_keeps_it():
    assert list_price("openai", "gpt-4o-2024-05-13", "").input == 5
    assert list_price("openai", "gpt-4o", "").input == 2.5


@pytest.mark.parametrize(
    ("seller", "model"),
    [
        ("gemini", "gemini-3.8-flash-ultra"),
        ("deepseek", "deepseek-v4-pro-max"),
        ("gemini", "claude-haiku-5-5"),
        ("azure", "gpt-6-luna"),
        ("xai", "grok-3-mini"),
    ],
)
def test_a_name_that_only_resembles_a_priced_one_has_no_price(seller, model):
    assert list_price(seller, model, "") is None
