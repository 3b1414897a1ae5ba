"""Brings a head that release 0.1.0 wrote up to date: each version's digest, and the withdrawals.

It wrote `fallen:N = A` for each version N that an alarm under version A withdrew. Those fields
stay, so that a replica of that release goes on honouring them during an upgrade.
"""

import zlib
from collections.abc import Mapping

import msgspec

from venire._schema.api.calibration import Calibration
from venire._schema.api.drift import RecordedWithdrawal
from venire._store import Store
from venire._workflows.calibrations.evidence import PlacedWithdrawal, fields_of, withdrawal_id
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.records import VersionNote, unknown_format


async def missing_fields(
    store: Store, address: Address, head: Mapping[str, bytes]
) -> list[str | bytes]:
    """Return the fields to add to the head, each followed by its value."""
    return await _digests(store, address, head) + await _withdrawals(store, address, head)


async def _digests(store: Store, address: Address, head: Mapping[str, bytes]) -> list[str | bytes]:
    """The head knew only the last of several fits that gave the same version."""
    known = {str(number): digest for digest, number in _numbers(head, "digest:").items()}
    fields: list[str | bytes] = []
    for number in (each.removeprefix("draw:") for each in head if each.startswith("draw:")):
        if f"version:{number}" in head:
            continue
        if number not in known:
            stored = await store.run_durable("HGET", address.key("versions"), number)
            try:
                known[number] = msgspec.json.decode(
                    zlib.decompress(stored or b""), type=Calibration
                ).digest
            except (zlib.error, msgspec.DecodeError):
                raise unknown_format() from None
        fields += [f"version:{number}", known[number]]
    return fields


async def _withdrawals(
    store: Store, address: Address, head: Mapping[str, bytes]
) -> list[str | bytes]:
    fallen, numbers = _numbers(head, "fallen:"), _numbers(head, "digest:")
    fields: list[str | bytes] = []
    for alarmed in (each for each in set(fallen.values()) if f"recorded:{each}" not in head):
        state, note = [
            await store.run_durable("HGET", address.key(part), alarmed) or b""
            for part in ("watches", "notes")
        ]
        drift, fitted_at = DriftState.unpack(state), VersionNote.unpack(note).revision
        if (alarm := drift.monitor.withdrawal) is None:
            raise unknown_format()
        last = max(int(number) for number, cause in fallen.items() if cause == alarmed)
        withdrawal = RecordedWithdrawal(
            id=withdrawal_id(alarm),
            alarm=alarm,
            version=alarmed,
            answered_by=[digest for digest, number in numbers.items() if number > last],
        )
        rise_after = max(fitted_at, drift.rise_after)
        placed = PlacedWithdrawal(withdrawal=withdrawal, fitted_at=fitted_at, rise_after=rise_after)
        fields += [*fields_of([placed]), f"recorded:{alarmed}", "1"]
    return fields


def _numbers(head: Mapping[str, bytes], prefix: str) -> dict[str, int]:
    return {f.removeprefix(prefix): int(value) for f, value in head.items() if f.startswith(prefix)}
