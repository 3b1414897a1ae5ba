"""An encoder's folder: which files it has, and what they say of the model."""

import hashlib
import math
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct, field

from venire._judges.llm.local.errors import LoadError

GRAPH, TOKENIZER, CONFIG = "model.onnx", "tokenizer.json", "config.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
DESCRIPTIONS = (TOKENIZER, CONFIG, TOKENIZER_CONFIG)

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_USUAL_WINDOW_TOKENS = 512  # longer ones cost far more for each token
_ENTAILS = re.compile(r"entail\w*|supported|consistent")
_GOOD = re.compile(r"good|pass|correct|positive|relevant|acceptable|equivalent|safe")
_UNNAMED = {0: "LABEL_0", 1: "LABEL_1"}


class EncoderConfig(Struct, frozen=True, kw_only=True):
    """The part of a model's `config.json` that matters here."""

    architectures: list[str] = []
    id2label: dict[int, str] = field(default_factory=_UNNAMED.copy)
    max_position_embeddings: int = _USUAL_WINDOW_TOKENS
    pad_token_id: int | None = None

    @property
    def entailment(self) -> int | None:
        """Which output says that the first text supports the second, in an NLI model."""
        return self._named(_ENTAILS)

    @property
    def has_classifier(self) -> bool:
        return any(each.endswith("SequenceClassification") for each in self.architectures)

    @property
    def good_output(self) -> int:
        """Without `says_what_is_good`, it is a guess that only training can make true."""
        named = self._named(_ENTAILS, _GOOD)
        return len(self.id2label) - 1 if named is None else named

    @property
    def says_what_is_good(self) -> bool:
        is_by_custom = len(self.id2label) == 1 or self.id2label == _UNNAMED
        return is_by_custom or self._named(_ENTAILS, _GOOD) is not None

    def log_odds(self, logits: Iterable[float]) -> float:
        """Of the good class against all others. A model with one output gives just that."""
        others = list(map(float, logits))
        good, top = others.pop(self.good_output), max(others, default=0.0)
        return good - top - math.log(sum(math.exp(each - top) for each in others) or 1.0)

    @property
    def longest_window(self) -> int:
        # RoBERTa counts its positions from 2, and so has 514 of them for 512 tokens.
        return self.max_position_embeddings // 8 * 8

    def window_tokens(self, wanted: int | None = None) -> int:
        return min(wanted or _USUAL_WINDOW_TOKENS, self.longest_window)

    def _named(self, *patterns: re.Pattern[str]) -> int | None:
        labels = self.id2label.items()
        found = (at for each in patterns for at, name in labels if each.fullmatch(name.lower()))
        return next(found, None)


def read_config(folder: Path) -> EncoderConfig:
    try:
        return msgspec.json.decode((folder / CONFIG).read_bytes(), type=EncoderConfig)
    except (OSError, msgspec.DecodeError) as error:
        raise LoadError(f"{folder / CONFIG} cannot be read ({error}).") from error


class EncoderSource(Struct, frozen=True, kw_only=True):
    """A model on the hub, or in a folder of the user's."""

    name: str
    folder: str | None = None
    digest: str = ""  # of the folder's files

    def location(self, models_dir: Path) -> Path:
        """Where it is, or will be, as ONNX."""
        if self.folder and (Path(self.folder) / GRAPH).is_file():
            return Path(self.folder)
        return models_dir / "encoders" / (self.digest[:32] or self.name.replace("/", "--"))


def source_of(name: str, *, beside: Path | None = None) -> EncoderSource | None:
    """Return None where `name` is neither a folder nor a name on the hub."""
    folder = (beside or Path()) / Path(name).expanduser()
    if not folder.is_dir():
        return EncoderSource(name=name) if _HUB_NAME.fullmatch(name) else None
    weights = [*folder.glob("model*.safetensors"), *folder.glob(f"{GRAPH}*")]
    files = [*weights, *(folder / each for each in DESCRIPTIONS), *folder.glob(f"onnx/{GRAPH}*")]
    return EncoderSource(name=name, folder=str(folder.absolute()), digest=digest_of(files))


def digest_of(files: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for path in sorted(filter(Path.is_file, files)):
        with path.open("rb") as content:
            whole.update(hashlib.file_digest(content, "sha256").digest())
    return whole.hexdigest()
