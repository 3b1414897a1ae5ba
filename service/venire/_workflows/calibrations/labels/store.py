"""A calibration's labels in Redis."""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from venire._engine.tenants import Tenant
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.calibrations.keyspace import Address, run_script
from venire._workflows.calibrations.labels.entries import Entry, precedence, with_history_of
from venire._workflows.calibrations.question import question_digest
from venire._workflows.calibrations.records import Label
from venire._workflows.calibrations.store import Head, not_found

PAGE_ROWS = 200
PAGE_BYTES = 512 * 1024
_LABEL_OVERHEAD_BYTES = 512  # its id and claim, in each of the keys that index it


class Stood(NamedTuple):
    """What an entry found in its item's place."""

    claim: bytes  # empty if there was no label
    is_replaced: bool


class _Write(NamedTuple):
    id: str
    builds_on: str
    claim: bytes  # empty where the stored claim stands
    record: bytes  # empty where the stored record stands
    draws: int
    place: int | str = ""


async def add_labels(
    store: Store, head: Head, entries: Sequence[Entry], *, replace: bool, most: int
) -> tuple[int, list[Stood]]:
    """Return the count of labels, and what each entry found."""
    total, rows, before = await _store_all(
        store,
        head,
        {entry.id for entry in entries},
        lambda standing: _writes(entries, standing, replace=replace),
        most=most,
    )
    return total, [
        Stood(was, bool(was and row.claim)) for was, row in zip(before, rows, strict=True)
    ]


class BackedUpLabel(NamedTuple):
    id: str
    label: Label
    claim: bytes
    draws: int
    place: int | None = None  # in the order of arrival


async def labels_for_backup(store: Store, head: Head) -> AsyncIterator[list[BackedUpLabel]]:
    async for page in read_labels(store, head):
        ids = [Label.unpack(record).row["id"] for _, record in page]
        found = await run_script(store, "find_labels", head.address, *ids)
        yield [
            BackedUpLabel(id, Label.unpack(record), claim, count)
            for id, (claim, record, count) in zip(ids, found, strict=True)
            if record
        ]


async def merge_labels(
    store: Store, head: Head, labels: Sequence[BackedUpLabel], *, tenant: Tenant, most: int
) -> Counter[str]:
    """Return how many were `added`, and how many `updated`."""
    latest = {each.id: each for each in labels}  # one that was corrected meanwhile comes twice
    await tenant.take_storage(sum(stored_size(each.label) for each in latest.values()))
    _, rows, before = await _store_all(
        store,
        head,
        latest.keys(),
        lambda standing: (_merged(each, *standing[each.id]) for each in latest.values()),
        most=most,
    )
    pairs = zip(before, rows, strict=True)
    return Counter("updated" if was else "added" for was, row in pairs if row.claim)


async def mark_shown(store: Store, head: Head, label_ids: Sequence[str]) -> dict[str, Label]:
    """Fix what each label certifies, before the panel's verdict on it is shown."""
    shown: dict[str, Label] = {}

    def writes(standing: dict[str, tuple[bytes, bytes]]) -> Iterator[_Write]:
        shown.clear()
        for id, (_, record) in standing.items():
            if record:
                label = Label.unpack(record)
                row = label.row | {"blind_label": label.row.get("blind_label", label.row["label"])}
                shown[id] = structs.replace(label, row=row)
                written = b"" if row == label.row else shown[id].pack()
                yield _Write(id, record_digest(record), b"", written, 0)

    if label_ids:
        await _store_all(store, head, label_ids, writes, most=head.labels)
    return shown


def stored_size(label: Label) -> int:
    return len(label.pack()) + _LABEL_OVERHEAD_BYTES


def _merged(backed_up: BackedUpLabel, stood: bytes, record: bytes) -> _Write:
    id, label, claim, draws, place = backed_up
    stored = Label.unpack(record) if record else None
    is_taken = stored is None or precedence(label) > precedence(stored)
    if stored:
        label = with_history_of(label, stored) if is_taken else with_history_of(stored, label)
    written = b"" if label == stored else label.pack()
    new_claim = claim if is_taken and claim != stood else b""
    return _Write(
        id, record_digest(record), new_claim, written, draws, "" if place is None else place
    )


async def _store_all(
    store: Store,
    head: Head,
    label_ids: Iterable[str],
    writes: Callable[[dict[str, tuple[bytes, bytes]]], Iterable[_Write]],
    *,
    most: int,
) -> tuple[int, list[_Write], list[bytes]]:
    """`writes` gets each id's claim and record. Return the total, the writes and the old claims."""
    ids = list(label_ids)
    while True:
        found = await run_script(store, "find_labels", head.address, *ids)
        standing = {id: (claim, record) for id, (claim, record, _) in zip(ids, found, strict=True)}
        rows = list(writes(standing))
        spec = (question_digest(head.scope), most, *(part for row in rows for part in row))
        if (stored := await run_script(store, "add_labels", head.address, *spec)) != b"raced":
            break
    if not stored:
        raise ProblemError("not_found", "The calibration was deleted, or given another scope.")
    await store.sync()
    total, before = stored
    if len(before) < len(rows):
        detail = (
            f"A calibration holds at most max_batch_rows labels, which is {most:,}. "
            "The rows up to that limit were stored."
        )
        raise ProblemError("limit_exceeded", detail, limit="max_batch_rows")
    return total, rows, before


def _writes(
    entries: Sequence[Entry], standing: dict[str, tuple[bytes, bytes]], *, replace: bool
) -> Iterator[_Write]:
    digests = {id: record_digest(record) for id, (_, record) in standing.items()}
    for entry in entries:
        stood, record = standing[entry.id]
        stored = Label.unpack(record) if record else None
        is_new = not stood or entry.takes_place_of(stood, replace=replace)
        is_annotated = replace and stood == entry.claim and stored and entry.annotates(stored)
        record = entry.after(stored).pack() if is_new or is_annotated else b""
        if record:
            standing[entry.id] = entry.claim, record
        yield _Write(entry.id, digests[entry.id], entry.claim * is_new, record, entry.count)


def record_digest(record: bytes) -> str:
    """Lets a script check that a label is still the one whose history a new record carries."""
    return hashlib.sha1(record, usedforsecurity=False).hexdigest()


async def find_label(store: Store, address: Address, label_id: str) -> Label | None:
    [(_, record, count)] = await run_script(store, "find_labels", address, label_id)
    return Label.unpack(_counted(record, count)) if record else None


async def read_labels(
    store: Store, head: Head, *, after: int = 0
) -> AsyncIterator[list[tuple[int, bytes]]]:
    """Yield pages of packed `Label`s with their numbers, in the order of arrival."""
    while True:
        span = (after, PAGE_ROWS, PAGE_BYTES)
        page = await run_script(store, "read_labels", head.address, head.birth, *span)
        if page is None:
            raise not_found()
        if not page:
            return
        yield [(number, _counted(record, count)) for number, record, count in page]
        after = page[-1][0]


def _counted(record: bytes, count: int) -> bytes:
    if count == 1 or (label := Label.unpack(record)).row["sampling"] != "random":
        return record
    return structs.replace(label, row=label.row | {"count": count}).pack()


async def delete_labels(store: Store, address: Address, label_id: str | None = None) -> bool:
    which = () if label_id is None else (label_id,)
    found = await run_script(store, "delete_labels", address, *which)
    await store.sync()
    return bool(found)
