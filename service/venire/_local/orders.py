"""What the service asks of its child processes."""

from msgspec import Struct

from venire._local.source import HubModel

# Small, because llama.cpp notices a cancelled call, and we reuse its cache, only between batches.
BATCH_TOKENS = 32


class PrepareOrder(Struct, frozen=True, kw_only=True):
    models: list[HubModel]
    models_dir: str


class EngineOrder(Struct, frozen=True, kw_only=True):
    path: str
    key: str
    context_tokens: int
    threads: int
