"""The config file's tables for drift, human review and history."""

from typing import Annotated

from msgspec import Meta, Struct

_Seconds = Annotated[int, Meta(ge=1, le=1_000_000_000)]


class DriftConfig(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    window_labels: Annotated[int, Meta(ge=30, le=2000)] = 200
    min_kendall_tau: Annotated[float, Meta(ge=0, le=1)] = 0.4
    canary_seconds: _Seconds | None = None
    canary_labels: Annotated[int, Meta(ge=20, le=500)] = 100
    refit: bool = False


class ReviewConfig(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`max_items` and `max_bytes` hold for the random sample and for abstentions, each apart."""

    enabled: bool = False
    sample_rate: Annotated[float, Meta(ge=0, le=1)] = 0.02
    max_items: Annotated[int, Meta(ge=1, le=10_000)] = 250
    max_bytes: Annotated[int, Meta(ge=1)] = 8 * 2**20
    retention_seconds: _Seconds = 7 * 24 * 3600


class HistoryConfig(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    enabled: bool = True
    retention_days: Annotated[float, Meta(gt=0, le=36_500)] = 30
    buffer_bytes: Annotated[int, Meta(ge=1)] = 64 * 2**20
    max_monitors: Annotated[int, Meta(ge=0, le=10_000)] = 100  # in metrics; history has them all
