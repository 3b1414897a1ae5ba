"""Providers: where each is, how to log in, and its dialect of a wire format."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import msgspec
from msgspec import Struct

from venire._judges.llm.hosted.parameters import LimitField
from venire._schema.config.tables import Effort, JsonMode

WireName = Literal[
    "openai", "responses", "decisions", "anthropic", "vertex-anthropic", "gemini", "bedrock"
]


class Preset(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    wire: WireName = "openai"
    wire_of_models: dict[str, WireName] = {}  # by how a model's name begins
    cloud: Literal["aws", "azure", "google"] | None = None  # whose regions and credentials apply
    base_url: str | None = None  # may hold `{region}`
    base_url_of_region: dict[str, str] = {}
    region_variables: tuple[str, ...] = ()
    default_region: str | None = None
    base_url_variables: tuple[str, ...] = ()
    root: str = ""  # the API's path, for a base URL that names only the host
    key_variables: tuple[str, ...] = ()  # the first that is set wins
    key_header: str | None = None  # by default the key is a bearer token
    bearer_variables: tuple[str, ...] = ()  # these hold one, whatever `key_header` says
    needs_key: bool = True
    headers: dict[str, str] = {}
    header_variables: dict[str, str] = {}  # headers that are sent where their variable is set
    limit_field: LimitField = "max_tokens"
    json_mode: JsonMode = "json_schema"
    takes_temperature: bool = False  # for a model that has no profile
    beside_temperature: dict[str, Any] = {}  # fields without which it rejects a temperature of 0
    efforts: tuple[Effort, ...] | None = None  # where its format has no word for the others
    efforts_of_models: dict[str, tuple[Effort, ...]] = {}  # by a part of a model's name
    # By a part of a model's name: where such a model takes its effort, shown as "{effort}".
    effort_fields: dict[str, dict[str, Any]] = {}
    gives_token_probabilities: bool = True
    gives_perplexity: bool = False
    takes_cache_marks: bool = False
    extras: dict[str, Any] = {}  # optional fields added to every request
    context_tokens: int | None = None
    may_cut_input: bool = False  # it may be, or stand before, a server that does so silently
    counts_thinking_apart: bool = False  # its output count leaves out thinking
    prices: str | None = None  # its table in prices.toml, if not the provider's name
    cost_header: str | None = None
    pool: dict[str, str] = {}  # judge names and models that its key seats by default


@cache
def presets() -> Mapping[str, Preset]:
    toml = files(__package__).joinpath("presets.toml").read_bytes()
    return msgspec.toml.decode(toml, type=dict[str, Preset])
