"""The config file's tables, with every default in sight."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from venire._schema.api.request import ScaleEnd
from venire._schema.api.rubric import RubricText
from venire._schema.config.monitoring import DriftConfig, HistoryConfig, ReviewConfig

Count = Annotated[int, Meta(ge=1)]
Dollars = Annotated[float, Meta(ge=0, le=1e12)]
Text = Annotated[str, Meta(min_length=1)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]  # in rising order
Thinking = Literal["on", "adaptive", "budget"]  # how a Claude model is told to think
When = Literal["always", "without_reasoning", "never"]
JudgedTask = Literal["check", "score", "compare", "classify"]  # `rank` is judged as pairs
EncoderReads = Literal["context", "reference", "input", "criteria"]
JsonMode = Literal["json_schema", "json_object"]


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Rates(_Table, frozen=True, kw_only=True):
    """USD per million tokens. Cached tokens cost as much as `input` unless priced here."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class LongContextRates(Rates, frozen=True, kw_only=True):
    """For every token of a call whose input is over `above_tokens`."""

    above_tokens: Count


class Price(Rates, frozen=True, kw_only=True):
    long_context: LongContextRates | None = None


class ProfileConfig(_Table, frozen=True, kw_only=True):
    """What the models whose names begin with `pattern` accept. None means not stated here."""

    pattern: Text
    efforts: list[Effort] | None = None
    default_effort: Effort | None = None
    thinking: Thinking | None = None
    temperature: When | None = None
    token_probabilities: When | None = None
    json_mode: JsonMode | None = None
    sees_images: bool | None = None
    takes_cache_marks: bool | None = None
    context_tokens: Count | None = None


class SpecialistConfig(_Table, frozen=True, kw_only=True):
    """How a fine-tuned judge is asked, and how it answers."""

    templates: Annotated[dict[Literal["check", "score", "compare"], Text], Meta(min_length=1)]
    reply: Text
    system: str = ""
    scale: tuple[ScaleEnd, ScaleEnd] = (1.0, 5.0)
    words: dict[Text, Text] = {}
    confidence: Annotated[float, Meta(ge=0.5, le=1)] = 0.75


class JudgeConfig(_Table, frozen=True, kw_only=True):
    provider: Text
    model: Text
    base_url: Text | None = None
    api_key_env: Text | None = None
    headers: dict[Text, Text] | None = None  # each header's name, and the variable with its value
    extra_body: dict[str, Any] | None = None
    json_mode: JsonMode | Literal["none"] | None = None
    system_role: bool = True
    region: Text | None = None
    project: Text | None = None
    machine_identity: bool = False
    family: Text | list[Text] | None = None
    self_bias: Annotated[float, Meta(ge=0, le=1)] | None = None
    price: Price | None = None
    reasoning_effort: Effort | None = None
    token_probabilities: bool = False
    familiarity_from: Text | None = None
    samples: Annotated[int, Meta(ge=1, le=16)] = 1
    specialist: SpecialistConfig | None = None
    sees_images: bool | None = None
    prompt_caching: bool = True
    max_output_tokens: Count | None = None
    context_tokens: Count | None = None
    max_concurrency: Count | None = None  # 256, or 8 for a function that is not async
    requests_per_minute: Count | None = None
    tokens_per_minute: Count | None = None
    version: Text | int | float | None = None
    tasks: Annotated[list[JudgedTask], Meta(min_length=1)] | None = None
    reads: EncoderReads | None = None  # what an encoder sets the output against


class PanelConfig(_Table, frozen=True, kw_only=True):
    judges: Annotated[list[str], Meta(min_length=1)]
    seats: Count | None = None
    quorum: Count | None = None


class MountConfig(_Table, frozen=True, kw_only=True):
    file: Text
    tenants: list[Text] | None = None  # None: every tenant


class TenantConfig(_Table, frozen=True, kw_only=True):
    requests_per_minute: Count | None = None
    daily_spend_usd: Dollars | None = None
    max_stored_bytes: Count | None = None  # half of Redis, where there can be several tenants


class CacheConfig(_Table, frozen=True, kw_only=True):
    ttl_seconds: Annotated[int, Meta(ge=1, le=1_000_000_000)] = 7 * 24 * 3600
    memory_bytes: Annotated[int, Meta(ge=0)] = 16 * 2**20


class LimitsConfig(_Table, frozen=True, kw_only=True):
    max_in_flight: Count = 1024
    max_bytes_in_flight: Count = 256 * 2**20
    max_header_bytes: Annotated[int, Meta(ge=1024, le=2**20)] = 64 * 2**10
    header_timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 30
    max_body_bytes: Count = 8 * 2**20
    max_metadata_bytes: Count = 64 * 2**10
    max_json_values: Count = 250_000
    max_depth: Annotated[int, Meta(ge=4, le=200)] = 100
    max_batch_rows: Count = 200_000
    max_batch_bytes: Count = 512 * 2**20
    max_malformed_rows: Count = 1000


class JobsConfig(_Table, frozen=True, kw_only=True):
    retention_seconds: Annotated[int, Meta(ge=1, le=1_000_000_000)] = 7 * 24 * 3600
    lease_seconds: Annotated[int, Meta(ge=1, le=3600)] = 12
    max_rows_in_flight: Annotated[int, Meta(ge=1, le=10_000)] = 512


class ServerConfig(_Table, frozen=True, kw_only=True):
    tenant_header: Annotated[str, Meta(pattern=r"^[A-Za-z0-9-]+$")] | None = None
    drain_delay_seconds: Annotated[int, Meta(ge=0, le=3600)] = 2
    drain_timeout_seconds: Annotated[int, Meta(ge=1, le=86_400)] = 75


class ConfigFile(_Table, frozen=True, kw_only=True):
    judges: dict[str, JudgeConfig] = {}
    profiles: dict[str, ProfileConfig] = {}
    panels: dict[str, PanelConfig] = {}
    rubrics: dict[str, RubricText] = {}
    calibrations: dict[str, MountConfig] = {}
    tenants: dict[str, TenantConfig] = {}
    cache: CacheConfig = CacheConfig()
    limits: LimitsConfig = LimitsConfig()
    jobs: JobsConfig = JobsConfig()
    drift: DriftConfig = DriftConfig()
    review: ReviewConfig = ReviewConfig()
    history: HistoryConfig = HistoryConfig()
    server: ServerConfig = ServerConfig()
