"""The record of evidence, as fields of a calibration's head.

Fields are only ever added. So writers need no lock, and merging two records cannot lose a
withdrawal.
"""

import hashlib
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import structs

from venire._schema.api.drift import Alarm, EvidenceRecord, RecordedWithdrawal
from venire._workflows.calibrations.records import StoredRecord

_WITHDRAWAL, _ANSWERED = "withdrawal:", "answered:"


class PlacedWithdrawal(StoredRecord, frozen=True, kw_only=True):
    """With its places among this calibration's labels, which an export cannot carry."""

    withdrawal: RecordedWithdrawal
    fitted_at: int  # labels with a higher number came after the version that it was raised under
    rise_after: int  # and these, after the errors began to rise

    def is_seen_at(self, revision: int) -> bool:
        """Whether a fit of the labels up to a revision can answer it. Corrections may be later."""
        return self.withdrawal.alarm.kind != "corrections" or self.rise_after <= revision


def withdrawal_id(alarm: Alarm) -> str:
    """From the alarm, so that two copies of one calibration agree on it."""
    return hashlib.sha256(msgspec.json.encode(alarm)).hexdigest()[:16]


def record_of(withdrawals: Iterable[PlacedWithdrawal]) -> EvidenceRecord:
    return EvidenceRecord(format=1, withdrawals=[each.withdrawal for each in withdrawals])


def withdrawals_in(head: Mapping[str, bytes]) -> list[PlacedWithdrawal]:
    found = []
    for field in (each for each in head if each.startswith(_WITHDRAWAL)):
        placed = PlacedWithdrawal.unpack(head[field])
        prefix = f"{_ANSWERED}{placed.withdrawal.id}:"
        digests = sorted(each.removeprefix(prefix) for each in head if each.startswith(prefix))
        withdrawal = structs.replace(placed.withdrawal, answered_by=digests)
        found.append(structs.replace(placed, withdrawal=withdrawal))
    return sorted(found, key=lambda each: each.withdrawal.alarm.raised_at.timestamp())


def fields_of(withdrawals: Iterable[PlacedWithdrawal]) -> list[str | bytes]:
    """Return each field and its value in turn."""
    fields: list[str | bytes] = []
    for placed in withdrawals:
        bare = structs.replace(placed.withdrawal, answered_by=[])
        fields += [_WITHDRAWAL + bare.id, structs.replace(placed, withdrawal=bare).pack()]
        for digest in placed.withdrawal.answered_by:
            fields += answer_fields([bare.id], digest)
    return fields


def answer_fields(ids: Iterable[str], digest: str) -> list[str]:
    return [part for id in ids for part in (f"{_ANSWERED}{id}:{digest}", "1")]
