"""Providers: where each is, how to log in, and its dialect of a wire format."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import msgspec
from msgspec import Struct

from venire._vendors.parameters import JsonMode, LimitField


class Preset(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    wire: Literal["openai", "anthropic", "gemini"] = "openai"
    base_url: str | None = None
    base_url_variables: tuple[str, ...] = ()
    root: str = ""  # the API's path, for a base URL that names only the host
    key_variables: tuple[str, ...] = ()  # the first that is set wins
    key_header: str | None = None  # by default the key is a bearer token
    needs_key: bool = True
    headers: dict[str, str] = {}
    limit_field: LimitField = "max_tokens"
    json_mode: JsonMode = "json_schema"
    takes_temperature: bool = False  # for a model that has no profile
    extras: dict[str, Any] = {}  # optional fields added to every request
    context_tokens: int | None = None
    counts_thinking_apart: bool = False  # its output count leaves out thinking
    cost_header: str | None = None
    pool: dict[str, str] = {}  # judge names and models that its key seats by default


@cache
def presets() -> Mapping[str, Preset]:
    toml = files("venire._vendors").joinpath("presets.toml").read_bytes()
    return msgspec.toml.decode(toml, type=dict[str, Preset])
