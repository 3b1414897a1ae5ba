"""What is stored of an item under review."""

import hashlib
from datetime import datetime
from typing import Any

from msgspec import UNSET, Struct, structs

from venire._schema.api.ballots import Verdict
from venire._schema.api.calibration import Sampling
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.labels import LabelRow
from venire._schema.api.request import EvaluationRequest
from venire._schema.api.review import Reviewed
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.records import StoredRecord


class WaitingItem(StoredRecord, frozen=True, kw_only=True):
    request: EvaluationRequest
    evaluation: Evaluation | None = None  # a supplied item's comes later, as a `PanelsWord`
    queued_at: datetime
    group: str | None = None
    count: int = 1  # how often its upload held it
    origins: tuple[str, ...] = ()  # the evaluations in history that get its label too

    def as_row(self, id: str, sampling: Sampling = "random") -> LabelRow:
        # These may have changed since, and the labels hold under both.
        unsaid = {"panel": UNSET, "tolerance": None, "criteria": None}
        fields: dict[str, Any] = structs.asdict(self.request) | unsaid
        return LabelRow(**fields, id=id, sampling=sampling, group=self.group, count=self.count)


class PanelsWord(StoredRecord, frozen=True, kw_only=True):
    evaluation: Evaluation


class AnsweredItem(StoredRecord, frozen=True, kw_only=True):
    """Kept for a while, so that an answer can be repeated."""

    reviewed: Reviewed
    origins: tuple[str, ...] = ()


class Overlap(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A label that a second person is to give too. It is plain JSON, since scripts read it."""

    first: str
    second: str | None = None
    label: Verdict | None = None
    agrees: bool | None = None


def lot_of(address: Address, id: str, *, purpose: str) -> int:
    """A random number under 2**40. It goes by the item alone, so nothing else can steer it."""
    return int.from_bytes(hashlib.sha256(f"{purpose}:{address.entry}:{id}".encode()).digest()[:5])
