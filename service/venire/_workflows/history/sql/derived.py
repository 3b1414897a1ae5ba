"""Keeps what is derived from the evaluations, their tags and summaries, in step with them."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, bindparam, delete, insert, select

from venire._engine.evaluation_ids import microseconds_of
from venire._schema.api.ballots import Verdict
from venire._stats.trends.facts import Facts
from venire._stats.trends.summary import Change, Part, updated
from venire._workflows.history.period import HOUR_MICROSECONDS
from venire._workflows.history.sql.tables import evaluations, summaries, tags

unpack_facts = msgspec.msgpack.Decoder(Facts).decode
unpack_part = msgspec.msgpack.Decoder(Part).decode

COUNTED = (evaluations.c.id, evaluations.c.tenant, evaluations.c.monitor, evaluations.c.facts)

_OF_HOUR = [summaries.c[name] == bindparam(name) for name in ("tenant", "monitor", "hour")]
_READ_PARTS = select(summaries.c.name, summaries.c.part).where(*_OF_HOUR)
_DROP_PARTS = delete(summaries).where(
    *_OF_HOUR, summaries.c.name.in_(bindparam("names", expanding=True))
)
_DROP_TAG = delete(tags).where(tags.c.tag == bindparam("tag"), tags.c.id == bindparam("id"))


class Counted(NamedTuple):
    """All that tags and summaries know of an evaluation."""

    id: str
    tenant: str
    monitor: str
    facts: Facts


def counted(row: Row[*tuple[Any, ...]]) -> Counted:
    """From a row that has the columns `COUNTED`."""
    return Counted(row.id, row.tenant, row.monitor, unpack_facts(row.facts))


def tag_of(tenant: str, *words: str) -> int:
    digest = blake2b(msgspec.msgpack.encode((tenant, words)), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def verdict_tag(tenant: str, verdict: Verdict) -> int:
    """A score of 4.0 is found by `4` too."""
    text = verdict if isinstance(verdict, str) else repr(float(verdict))
    return tag_of(tenant, "verdict", text.removesuffix(".0"))


def recount(connection: Connection, *, gone: Sequence[Counted], new: Sequence[Counted]) -> None:
    """A changed evaluation is in both."""
    before, after = _tags(gone), _tags(new)
    for statement, pairs in ((_DROP_TAG, before - after), (insert(tags), after - before)):
        if pairs:
            connection.execute(statement, [{"tag": tag, "id": id} for tag, id in sorted(pairs)])
    by_hour: dict[tuple[str, str, int], list[Change]] = defaultdict(list)
    for sign, rows in ((-1, gone), (1, new)):
        for row in rows:
            hour = microseconds_of(row.id) // HOUR_MICROSECONDS
            by_hour[row.tenant, row.monitor, hour].append((row.facts, sign))
    for (tenant, monitor, hour), changes in by_hour.items():
        _update_summary(connection, {"tenant": tenant, "monitor": monitor, "hour": hour}, changes)


def _tags(rows: Sequence[Counted]) -> set[tuple[int, str]]:
    found: set[tuple[int, str]] = set()
    for id, tenant, _, facts in rows:
        its = [tag_of(tenant, "metadata", *pair) for pair in facts.metadata.items()]
        if facts.verdict is not None:
            its.append(verdict_tag(tenant, facts.verdict))
        if facts.status != "decided":  # which most are, so that a tag would not help
            its.append(tag_of(tenant, "status", facts.status))
        if facts.label_sums:
            its.append(tag_of(tenant, "labelled"))
        found.update((tag, id) for tag in its)
    return found


def _update_summary(
    connection: Connection, where: dict[str, str | int], changes: Sequence[Change]
) -> None:
    before = {row.name: row.part for row in connection.execute(_READ_PARTS, where).all()}
    parts = updated({name: unpack_part(packed) for name, packed in before.items()}, changes)
    after = {name: msgspec.msgpack.encode(part) for name, part in parts.items()}
    if stale := [name for name in before if before[name] != after.get(name)]:
        connection.execute(_DROP_PARTS, {**where, "names": stale})
    if fresh := [name for name in after if after[name] != before.get(name)]:
        connection.execute(
            insert(summaries), [{**where, "name": n, "part": after[n]} for n in fresh]
        )
