"""What is stored of a calibration. Each record is JSON, and carries the version of its format."""

import hashlib
import zlib
from datetime import datetime
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from venire._schema.api.ballots import Ballot
from venire._schema.api.calibration import LocalLayout, Look
from venire._schema.api.labels import (
    CalibrationScope,
    CalibrationWarning,
    FitProgress,
    LabelRevision,
    VersionComparison,
)
from venire._schema.api.problem import Problem
from venire._schema.errors import ProblemError
from venire._workflows.batches.spec import PanelSpec

FORMAT = 1


class _Versioned(Struct):
    format: int


class StoredRecord(Struct, frozen=True, kw_only=True):
    format: int = FORMAT

    @classmethod
    def unpack(cls, stored: bytes) -> Self:
        try:
            text = zlib.decompress(stored)
            if msgspec.json.decode(text, type=_Versioned).format == FORMAT:
                return msgspec.json.decode(text, type=cls)
        except (zlib.error, msgspec.DecodeError):
            pass
        raise unknown_format()

    def pack(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self), level=1)


class Label(StoredRecord, frozen=True, kw_only=True):
    row: dict[str, Any]  # a `LabelRow`, as it is exported
    added_at: datetime
    replaced: list[LabelRevision] = []  # oldest first; kept here, so that it is erased with the row

    @property
    def history(self) -> list[LabelRevision]:
        current = msgspec.convert(self.row | {"added_at": self.added_at}, LabelRevision)
        return [*self.replaced, current]


class VersionNote(StoredRecord, frozen=True, kw_only=True):
    source: Literal["fit", "import"]
    created_at: datetime
    revision: int  # labels with a higher number came after this version
    labels: int
    accuracy: float | None
    lowest_error: float | None
    provisional: bool = False
    look: Look | None = None
    look_scope: str = ""  # a digest of the scope that it was a look for
    judges: str = ""  # a fit's `FitSpec.judges`
    labels_read_at: datetime | None = None  # a fit knows of no correction made while it ran


class FitRecord(StoredRecord, frozen=True, kw_only=True):
    progress: FitProgress
    error: Problem | None = None
    warnings: list[CalibrationWarning] = []
    cancelled_job: str | None = None  # whose calls may still be with the judges
    comparison: VersionComparison | None = None


class DriftRecord(StoredRecord, frozen=True, kw_only=True):
    """Whether one version has an alarm, where the gauges can read it cheaply."""

    alert: bool = False


class AutoRefit(Struct, frozen=True, kw_only=True):
    """The version that an automatic refit must do no worse than, on labels added `since`."""

    version: int
    since: datetime


class FitSpec(StoredRecord, frozen=True, kw_only=True):
    """A fit as a job. Each row's input is a `Label`, and its result a `JudgedLabel`."""

    name: str
    scope: CalibrationScope
    revision: int
    panel: PanelSpec
    fingerprints: dict[str, str]
    owner: str  # a command's own service, which alone may work on it; else empty
    draw: str = ""
    challenge: AutoRefit | None = None
    activates: bool = True
    look: int | None = None  # its number, where it is a planned fit
    provisional: bool = False  # its rows have no label
    local_layout: LocalLayout = 1

    @property
    def judges(self) -> str:
        """A digest of who is asked, and how."""
        asked = msgspec.json.encode([self.fingerprints, self.local_layout], order="sorted")
        return hashlib.sha256(asked).hexdigest()[:32]


class JudgedLabel(StoredRecord, frozen=True, kw_only=True):
    label: Label
    ballots: list[Ballot]
    familiarity: dict[str, list[float]]


def unknown_format() -> ProblemError:
    detail = "Another version of Venire stored this calibration, in an unknown format."
    return ProblemError("unknown_format", detail)
