"""List prices, for a judge whose config gives none."""

import re
from functools import cache
from importlib.resources import files

import msgspec

from venire._schema.config.tables import Price

_SNAPSHOT_DATE = re.compile(r"[-@]\d{4}-?\d\d-?\d\d$")


def list_price(seller: str, model: str, region: str) -> Price | None:
    """Match the exact name, or a dated snapshot of it. A wrong price is worse than none."""
    if seller == "vertex" and region == "global":  # the makers' own prices; regions cost more
        return list_price("gemini", model, "") or list_price("anthropic", model, "")
    prices = _table("prices.toml").get(seller, {}) | _table("price_overrides.toml").get(seller, {})
    name = model.removeprefix("models/")
    return prices.get(name) or prices.get(_SNAPSHOT_DATE.sub("", name))


@cache
def _table(name: str) -> dict[str, dict[str, Price]]:
    toml = files(__package__).joinpath(name).read_bytes()
    return msgspec.toml.decode(toml, type=dict[str, dict[str, Price]])
