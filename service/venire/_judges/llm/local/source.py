"""Where a judge's `model` comes from: a file of the user's, or the hub."""

import re
from pathlib import Path

from msgspec import Struct

from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

_HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?::(?P<quantization>\w+))?", re.ASCII)
_HINT = 'Give a hub name such as "HuggingFaceTB/SmolLM3-3B", or the path of a .gguf file.'


class GgufFile(Struct, frozen=True):
    path: Path

    @property
    def identity(self) -> str:
        # Hashing gigabytes would hold up every start.
        status = self.path.stat()
        return f"{self.path} {status.st_size} {status.st_mtime_ns}"

    def location(self, models_dir: Path) -> Path:
        return self.path


class HubModel(Struct, frozen=True):
    repo: str
    quantization: str | None = None

    @property
    def identity(self) -> str:
        return f"{self.repo}:{self.quantization}" if self.quantization else self.repo

    def location(self, models_dir: Path) -> Path:
        name = self.identity.replace("/", "--").replace(":", "--")
        return models_dir / f"{name}.gguf"


def source_of(config: JudgeConfig) -> GgufFile | HubModel:
    if config.model.lower().endswith(".gguf"):
        return _gguf_file(config.model)
    if name := _HUB_NAME.fullmatch(config.model):
        quantization = name["quantization"]
        return HubModel(name["repo"], quantization.upper() if quantization else None)
    raise ConfigError("model", f"{config.model!r} names no local model", hint=_HINT)


def check_config(config: JudgeConfig) -> None:
    """Raise `ConfigError` for every mistake that shows without the network."""
    for key in ("base_url", "api_key_env"):
        if getattr(config, key) is not None:
            hint = 'Remove it, or use provider = "openai-compatible" for a server of your own.'
            raise ConfigError(key, "does not apply to a local judge", hint=hint)
    for key in ("region", "project", "machine_identity", "sees_images"):
        if getattr(config, key):
            raise ConfigError(key, "is not supported by a local judge", hint="Remove it.")
    if config.reasoning_effort not in (None, "none"):
        raise ConfigError(
            "reasoning_effort", "is not supported by a local judge", hint="Remove it."
        )
    source_of(config)


def _gguf_file(name: str) -> GgufFile:
    try:
        path = Path(name).expanduser().absolute()
        with path.open("rb") as file:
            magic = file.read(4)
    except (OSError, RuntimeError, ValueError) as error:  # also an unknown ~user, or a NUL
        cause = error.strerror if isinstance(error, OSError) else error
        raise ConfigError("model", f"cannot read {name} ({cause})", hint=_HINT) from error
    if magic != b"GGUF":
        raise ConfigError("model", f"{name} is not a GGUF file", hint="Download it again.")
    return GgufFile(path)
