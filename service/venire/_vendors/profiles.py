"""Models: which parameters each accepts, and its list price."""

import re
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from venire._config.schema import Price

_SNAPSHOT_DATE = re.compile(r"-\d{4}-?\d\d-?\d\d$")


class Profile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pattern: str
    takes_temperature: bool
    effort: str | None = None


class _Catalogue(Struct, frozen=True, forbid_unknown_fields=True):
    profiles: list[Profile]
    prices: dict[str, dict[str, Price]]


def profile_of(model: str) -> Profile | None:
    name = model.lower().rpartition("/")[2].removeprefix("ft:")
    return next((each for each in _catalogue().profiles if re.match(each.pattern, name)), None)


def list_price(provider: str, model: str) -> Price | None:
    """Only a model's maker is known to charge its list price, and never for a fine-tune."""
    name = _SNAPSHOT_DATE.sub("", model.removeprefix("models/"))
    return _catalogue().prices.get(provider, {}).get(name)


@cache
def _catalogue() -> _Catalogue:
    toml = files("venire._vendors").joinpath("profiles.toml").read_bytes()
    return msgspec.toml.decode(toml, type=_Catalogue)
