"""A calibration's labels in Redis."""

from collections.abc import AsyncIterator, Sequence

from msgspec import structs

from venire._calibrations.entries import Entry
from venire._calibrations.keyspace import Address, run_script
from venire._calibrations.question import question_digest
from venire._calibrations.records import Label
from venire._calibrations.shelf import Head, not_found
from venire._errors import ProblemError
from venire._store import Store

PAGE_ROWS = 200
PAGE_BYTES = 512 * 1024


async def add_labels(
    store: Store, head: Head, entries: Sequence[Entry], *, replace: bool, most: int
) -> tuple[int, list[bytes]]:
    """Return the count of labels, and for each entry the claim that stood before it, if any."""
    rows = (part for each in entries for part in (each.id, each.claim, each.record, each.count))
    terms = (question_digest(head.scope), int(replace), most)
    if not (stored := await run_script(store, "add_labels", head.address, *terms, *rows)):
        raise ProblemError("not_found", "The calibration was deleted, or given another scope.")
    total, before = stored
    if len(before) < len(entries):
        detail = (
            f"A calibration holds at most max_batch_rows labels, which is {most:,}. "
            "The rows that came before it was full are stored."
        )
        raise ProblemError("limit_exceeded", detail, limit="max_batch_rows")
    return total, before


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
    return bool(await run_script(store, "delete_labels", address, *which))
