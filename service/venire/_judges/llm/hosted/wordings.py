"""Vendors' codes and wordings, from `faults.toml`."""

from functools import cache
from importlib.resources import files

import msgspec

from venire._schema.api.ballots import FailureKind


class StepDownWordings(msgspec.Struct, forbid_unknown_fields=True):
    no_system_role: list[str]
    names_the_limit: list[str]
    too_high: list[str]
    before_context: list[str]
    before_cap: list[str]


class Wordings(msgspec.Struct, forbid_unknown_fields=True):
    codes: dict[FailureKind, frozenset[str]]
    phrases: dict[FailureKind, list[str]]
    phrases_at_429: dict[FailureKind, list[str]]
    phrases_at_5xx: dict[FailureKind, list[str]]
    step_down: StepDownWordings
    advice: dict[FailureKind, dict[str, str]]


@cache
def wordings() -> Wordings:
    toml = files(__package__).joinpath("faults.toml").read_bytes()
    return msgspec.toml.decode(toml, type=Wordings)
