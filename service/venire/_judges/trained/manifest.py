"""A trained judge's `judge.json`: its question, weights and report, and what it learnt from."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from venire._judges.trained.linear import LinearModel
from venire._panel.calibrated.measures import materials_of
from venire._panel.item.item import Item
from venire._panel.tasks.shapes import Numeric, labels_of
from venire._schema.api.rates import Interval
from venire._schema.errors import ConfigError

MANIFEST = "judge.json"
FORMAT = 1

ModelKind = Literal["constant", "quick", "quick_with_encoder", "fine_tuned", "fine_tuned_and_quick"]
Source = Literal["human", "model", "panel"]

_READ = ("input", "reference", "context", "persona", "images", "tools")


class LearntQuestion(Struct, frozen=True, kw_only=True):
    task: str
    criteria: str  # as a chat judge is shown them
    levels: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    scale: tuple[float, float] | None = None
    materials: tuple[str, ...] = ()


class Figures(Struct, frozen=True, kw_only=True):
    """Of one model, on the groups that were held out."""

    kind: ModelKind
    accuracy: float
    interval: Interval
    loss: float  # Brier's score, from 0 to 1
    note: str = ""


class Fooling(Struct, frozen=True, kw_only=True):
    change: str
    tried: int
    fooled: int


class TrainingReport(Struct, frozen=True, kw_only=True):
    sources: dict[Source, int]
    added: int  # changed copies
    reserved: int
    held_out: int
    is_held_out_human: bool
    tried: list[Figures]
    kept: ModelKind
    fooling: list[Fooling] = []


class StoredEncoder(Struct, frozen=True, kw_only=True):
    base: str
    digest: str
    window_tokens: int

    @property
    def folder_name(self) -> str:
        return f"encoder-{self.digest[:12]}"


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    trained_at: datetime
    questions: list[LearntQuestion]  # they differ only in materials, and so usual criteria
    report: TrainingReport
    encoder: StoredEncoder | None
    model: LinearModel
    learnt_items: list[str]
    learnt_groups: list[str]

    @property
    def fingerprint(self) -> str:
        learnt = (self.learnt_items, self.learnt_groups)
        shape = (self.format, self.questions, self.encoder, self.model, learnt)
        return hashlib.sha256(msgspec.json.encode(shape, order="sorted")).hexdigest()


class _FolderFormat(Struct):
    format: int


def question_of(item: Item) -> LearntQuestion:
    shape = item.task.shape
    return LearntQuestion(
        task=item.task.name,
        criteria=item.criteria,
        levels=item.levels,
        labels=tuple(sorted(labels_of(shape))),
        scale=(shape.low, shape.high) if isinstance(shape, Numeric) else None,
        materials=tuple(name for name in materials_of(item) if name in _READ),
    )


def read_manifest(folder: Path) -> Manifest:
    """Raise `ConfigError` about the key `model`."""
    try:
        stored = (folder / MANIFEST).read_bytes()
        if (found := msgspec.json.decode(stored, type=_FolderFormat).format) != FORMAT:
            hint = "Upgrade Venire, or train the judge again with this version."
            raise ConfigError("model", f"is a judge of the unknown format {found}", hint=hint)
        return msgspec.json.decode(stored, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        hint = "Name a folder that `venire train --out` wrote."
        fault = f"{folder / MANIFEST} cannot be read ({cause})"
        raise ConfigError("model", fault, hint=hint) from None
