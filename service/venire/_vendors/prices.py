"""List prices, for a judge whose table states none."""

import re
from functools import cache
from importlib.resources import files

import msgspec

from venire._config.schema import Price

_SNAPSHOT_DATE = re.compile(r"[-@]\d{4}-?\d\d-?\d\d$")


def list_price(seller: str, model: str, region: str) -> Price | None:
    """A price holds only at its own seller, and never for a fine-tune."""
    name = _SNAPSHOT_DATE.sub("", model.removeprefix("models/"))
    if seller == "vertex" and region == "global":  # the makers' own prices; regions cost more
        return list_price("gemini", name, "") or list_price("anthropic", name, "")
    return _prices().get(seller, {}).get(name)


@cache
def _prices() -> dict[str, dict[str, Price]]:
    toml = files("venire._vendors").joinpath("prices.toml").read_bytes()
    return msgspec.toml.decode(toml, type=dict[str, dict[str, Price]])
