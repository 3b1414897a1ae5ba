"""What is stored of a calibration. Each record is JSON, and carries the version of its format."""

import zlib
from datetime import datetime
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from venire._batches.terms import PanelTerms
from venire._contract.ballots import Ballot
from venire._contract.labels import CalibrationScope, CalibrationWarning, FitProgress
from venire._contract.problem import Problem
from venire._errors import ProblemError

FORMAT = 1


class _Versioned(Struct):
    format: int


class Record(Struct, frozen=True, kw_only=True):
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


class Label(Record, frozen=True, kw_only=True):
    row: dict[str, Any]  # a `LabelRow`, as it is exported
    added_at: datetime


class VersionNote(Record, frozen=True, kw_only=True):
    source: Literal["fit", "import"]
    created_at: datetime
    revision: int  # labels with a higher number came after this version
    labels: int
    accuracy: float | None
    lowest_error: float | None


class FitRecord(Record, frozen=True, kw_only=True):
    progress: FitProgress
    error: Problem | None = None
    warnings: list[CalibrationWarning] = []


class DriftRecord(Record, frozen=True, kw_only=True):
    """Of one version. With `withdrawn`, the cause, that version carries no guarantee."""

    alert: bool = False
    withdrawn: str | None = None


class Challenge(Struct, frozen=True, kw_only=True):
    """The version that an automatic refit must do no worse than, on labels added `since`."""

    version: int
    since: datetime


class FitTerms(Record, frozen=True, kw_only=True):
    """A fit as a job. Each row's input is a `Label`, and its result a `Judged`."""

    name: str
    scope: CalibrationScope
    revision: int
    panel: PanelTerms
    fingerprints: dict[str, str]
    owner: str  # a command's own service, which alone may work on it; else empty
    draw: str = ""
    challenge: Challenge | None = None


class Judged(Record, frozen=True, kw_only=True):
    label: Label
    ballots: list[Ballot]
    familiarity: dict[str, list[float]]


def unknown_format() -> ProblemError:
    detail = "Another version of Venire stored this calibration, in a format of its own."
    return ProblemError("unknown_format", detail)
