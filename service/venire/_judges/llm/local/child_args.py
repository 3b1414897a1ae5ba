"""What the service asks of its child processes, and what they answer."""

from msgspec import Struct

from venire._judges.llm.local.source import HubModel

# Small, because llama.cpp notices a cancelled call, and we reuse its cache, only between batches.
BATCH_TOKENS = 32

Segments = list[list[int]]  # a prompt's tokens, cut where another prompt may begin to differ


class PlanArgs(Struct, frozen=True, kw_only=True):
    """Each judge is in one of the lists, since it loads its own copy of a model."""

    absent: list[HubModel]
    present_bytes: list[int]  # of the models that need no download
    models_dir: str


class RemoteFile(Struct, frozen=True, kw_only=True):
    repo: str
    revision: str | None  # None for the main branch
    name: str
    size: int
    etag: str
    cached: str | None  # a copy in the user's own Hugging Face cache, which we only read


class PrepareArgs(Struct, frozen=True, kw_only=True):
    model: HubModel
    files: list[RemoteFile]
    models_dir: str


class DownloadPlan(Struct, frozen=True, kw_only=True):
    preparations: list[PrepareArgs]
    at_once: int  # as many as the disk has room for


class EngineArgs(Struct, frozen=True, kw_only=True):
    path: str
    key: str
    context_tokens: int
    cores: int
    models: int  # that share those cores


class EngineInfo(Struct, frozen=True, kw_only=True):
    llama_url: str
    onnx_url: str | None = None  # where there is one, llama.cpp only tokenizes
    context_tokens: int | None = None  # ONNX Runtime's
    runs_on: str


class Writing(Struct, frozen=True, kw_only=True):
    text: str
    tokens: int
    is_cut: bool  # by the limit


class OnnxRequest(Struct, frozen=True, kw_only=True):
    prompt: Segments
    limit: int = 0  # of the tokens to list or to write
    stops: tuple[str, ...] = ()
