"""How an audit is stored. `AuditSpec.format` is the version of all of this.

A row's input is a `Trial` and its result a `JudgedTrial`. The last step's result is the report.
"""

import zlib
from typing import Self

import msgspec
from msgspec import Struct

from venire._schema.api.audit import AuditEstimate
from venire._schema.api.ballots import Ballot
from venire._stats.bias.trial import Trial
from venire._workflows.batches.spec import PanelSpec

_FORMAT = 1


class AuditSpec(Struct, frozen=True, kw_only=True):
    format: int = _FORMAT
    panel_name: str
    panel: PanelSpec
    estimate: AuditEstimate

    @classmethod
    def unpack(cls, stored: bytes) -> Self | None:
        """None where another version of Venire wrote it in an unknown format."""
        fields = msgspec.json.decode(stored)
        return msgspec.convert(fields, cls) if fields["format"] == _FORMAT else None

    def pack(self) -> bytes:
        return msgspec.json.encode(self)


class JudgedTrial(Struct, frozen=True):
    trial: Trial
    ballots: list[Ballot]

    @classmethod
    def unpack(cls, stored: bytes) -> Self:
        return msgspec.json.decode(zlib.decompress(stored), type=cls)

    def pack(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self))
