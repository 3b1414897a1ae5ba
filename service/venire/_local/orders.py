"""What the service asks of its child processes."""

from msgspec import Struct

from venire._local.source import HubModel


class PrepareOrder(Struct, frozen=True, kw_only=True):
    models: list[HubModel]
    models_dir: str


class EngineOrder(Struct, frozen=True, kw_only=True):
    path: str
    key: str
    context_tokens: int
    threads: int
