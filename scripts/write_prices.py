"""Prints the table of list prices, from the `genai-prices` package."""

import json
import re
import sys
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from importlib.metadata import version

from genai_prices import types
from genai_prices.data import providers

# Prices that ended before this day are left out. Move it forward with each upgrade of the package.
AS_OF = date(2026, 12, 26)

# Our provider: the package's id for it, and the names that it sells. Azure is missing because a
# deployment's name says nothing of its model, and OpenRouter because its replies state the cost.
_SELLERS = {
    "openai": ("openai", r"(gpt-\d|o\d).*"),
    "anthropic": ("anthropic", r"claude-.*"),
    "gemini": ("google", r"gemini-.*"),
    # The package prices these three aliases as models that they may no longer point to.
    "mistral": ("mistral", r"(?!mistral-(large|large-latest|medium)$).*"),
    "deepseek": ("deepseek", r".*"),
    "groq": ("groq", r".*"),
    # xAI redirects older names to a newer model, which has another price.
    "xai": ("x-ai", r"grok-\d+\.\d.*"),
    # Only inference profiles: the price of a bare model id depends on the region.
    "bedrock": ("aws", r"(global|us|eu)\..*"),
}
_RATES = ("input", "output", "cache_read", "cache_write")
_NOT_A_JUDGE = re.compile(r"audio|embed|image|live|realtime|search|transcribe|tts|voxtral|ft-|:ext")

Rates = dict[str, Decimal]


def prices_toml() -> str:
    lines = [
        f"# Written by `make prices` from genai-prices {version('genai-prices')} (MIT licence).",
        f"# USD per million tokens. Each is the highest rate that applies from {AS_OF} on.",
    ]
    for seller, (provider_id, sold) in _SELLERS.items():
        provider = next(each for each in providers if each.id == provider_id)
        lines += ["", f"[{seller}]"]
        for name in sorted({name for model in provider.models for name in _names(model)}):
            if not re.fullmatch(sold, name) or _NOT_A_JUDGE.search(name):
                continue
            if (model := provider.find_model(name)) and (price := price_toml(model)):
                lines.append(f"{json.dumps(name)} = {price}")
    return "\n".join(lines) + "\n"


def price_toml(model: types.ModelInfo) -> str | None:
    """Return None for a model that is not billed by the token, or that has several tiers."""
    prices = _prices_from_now_on(model)
    if not all(price.input_mtok and price.output_mtok for price in prices):
        return None
    rates = [getattr(price, f"{name}_mtok") for price in prices for name in _RATES]
    tiered = [rate for rate in rates if isinstance(rate, types.TieredPrices)]
    starts = {tier.start for rate in tiered for tier in rate.tiers}
    if len(starts) > 1:
        return None
    fields = _pairs(_highest_rates(prices, input_tokens=0))
    for start in starts:
        long = _pairs(_highest_rates(prices, input_tokens=start + 1))
        fields += f", long_context = {{ above_tokens = {start}, {long} }}"
    return f"{{ {fields} }}"


def _names(model: types.ModelInfo) -> Iterator[str]:
    """Yield exact names only. The package also matches by prefix, which misprices new models."""
    for name in (model.id, *_spelled_out(model.match)):
        if name.startswith("regional."):
            yield from (name.replace("regional", area, 1) for area in ("us", "eu"))
        else:
            yield name


def _spelled_out(clause: types.MatchLogic) -> Iterator[str]:
    match clause:
        case types.ClauseOr(clauses):
            for each in clauses:
                yield from _spelled_out(each)
        case (
            types.ClauseEquals(name)
            | types.ClauseStartsWith(name)
            | types.ClauseEndsWith(name)
            | types.ClauseContains(name)
        ) if name[-1].isalnum():
            yield name


def _prices_from_now_on(model: types.ModelInfo) -> list[types.ModelPrice]:
    if isinstance(model.prices, types.ModelPrice):
        return [model.prices]
    prices: list[types.ModelPrice] = []
    for each in model.prices:
        match each.constraint:
            case types.StartDateConstraint(start) if start <= AS_OF:
                prices = [each.prices]  # it overrides all that come before it
            case _:
                prices.append(each.prices)
    return prices


def _highest_rates(prices: list[types.ModelPrice], *, input_tokens: int) -> Rates:
    """Spend caps rely on these, so an estimate must never be too low."""
    tables = [_rates(price, input_tokens) for price in prices]
    return {
        name: max(table.get(name, table["input"]) for table in tables)
        for name in _RATES
        if any(name in table for table in tables)
    }


def _rates(price: types.ModelPrice, input_tokens: int) -> Rates:
    return {
        name: types.calc_unit_price(rate, 1, input_tokens, 1)
        for name in _RATES
        if (rate := getattr(price, f"{name}_mtok")) is not None
    }


def _pairs(rates: Rates) -> str:
    return ", ".join(f"{name} = {rate.normalize():f}" for name, rate in rates.items())


if __name__ == "__main__":
    sys.stdout.write(prices_toml())
