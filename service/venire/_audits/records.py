"""How an audit is stored. `AuditTerms.format` is the version of all of this.

A row's input is a `Trial` and its result a `Heard`. The finishing step's result is the report.
"""

import zlib
from typing import Self

import msgspec
from msgspec import Struct

from venire._auditing.trial import Trial
from venire._batches.terms import PanelTerms
from venire._contract.audit import AuditEstimate
from venire._contract.ballots import Ballot

_FORMAT = 1


class AuditTerms(Struct, frozen=True, kw_only=True):
    format: int = _FORMAT
    panel_name: str
    panel: PanelTerms
    estimate: AuditEstimate

    @classmethod
    def unpack(cls, stored: bytes) -> Self | None:
        """None where another version of Venire wrote them in a format of its own."""
        fields = msgspec.json.decode(stored)
        return msgspec.convert(fields, cls) if fields["format"] == _FORMAT else None

    def pack(self) -> bytes:
        return msgspec.json.encode(self)


class Heard(Struct, frozen=True):
    trial: Trial
    ballots: list[Ballot]

    @classmethod
    def unpack(cls, stored: bytes) -> Self:
        return msgspec.json.decode(zlib.decompress(stored), type=cls)

    def pack(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self))
