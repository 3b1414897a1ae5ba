"""Finds evaluations: by id, or a page of a selection."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import TypeVarTuple

from sqlalchemy import ColumnElement, Connection, Select, exists, select

from venire._engine.evaluation_ids import first_id_at
from venire._schema.api.history import EvaluationList, Selection, StoredEvaluation
from venire._stats.rates.rows import shortened
from venire._workflows.history.period import period_of
from venire._workflows.history.records import stored_evaluation
from venire._workflows.history.sql.derived import tag_of, verdict_tag
from venire._workflows.history.sql.tables import erased, evaluations, tags

_Columns = TypeVarTuple("_Columns")
_PAGE_BYTES = 8 * 2**20
_E = evaluations.c


def find(connection: Connection, tenant: str, ids: Sequence[str]) -> dict[str, StoredEvaluation]:
    columns = (_E.id, _E.status, _E.request, _E.outcome, _E.place, _E.label)
    # With the tenant in the query, SQLite may walk all of the tenant's index for a list of ids.
    rows = connection.execute(select(_E.tenant, *columns).where(_E.id.in_(ids))).all()
    return {row.id: stored_evaluation(*row[1:]) for row in rows if row.tenant == tenant}


def some_of(
    connection: Connection, tenant: str, ids: Sequence[str]
) -> dict[str, StoredEvaluation | None]:
    """Return the first of them, as many as fit in a page."""
    rows = connection.execute(select(_E.id, _E.size).where(_E.id.in_(ids))).all()
    sizes = {row.id: row.size for row in rows}
    ids = ids[: _fitting(sizes.get(id, 0) for id in ids)]
    found = find(connection, tenant, ids)
    return {id: found.get(id) for id in ids}


def is_settled(connection: Connection, id: str) -> bool:
    """Whether it has its result, or has been deleted."""
    done = exists().where(_E.id == id, _E.status != "pending")
    return bool(connection.scalar(select(done | exists().where(erased.c.id == id))))


def page(
    connection: Connection,
    tenant: str,
    selection: Selection,
    *,
    after: str | None,
    limit: int,
    newest_first: bool,
) -> EvaluationList:
    query = _selected(tenant, selection, after=after, newest_first=newest_first)
    listed = connection.execute(query.limit(limit + 1)).all()
    ids = [row.id for row in listed[: _fitting(row.size for row in listed[:limit])]]
    found = find(connection, tenant, ids)
    items = [found[id] for id in ids if id in found]
    return EvaluationList(items, ids[-1] if len(listed) > len(ids) else None)


def _fitting(sizes: Iterable[int]) -> int:
    return max(1, sum(total <= _PAGE_BYTES for total in accumulate(sizes)))


def matching(
    query: Select[*_Columns], tenant: str, selection: Selection
) -> tuple[Select[*_Columns], ColumnElement[str]]:
    """Apply all but the period. Also return the column of ids by which to bound and order it."""
    query, id = query.where(_E.tenant == tenant), _E.id
    for place, tag in enumerate(_tags_wanted(tenant, selection)):
        tagged = tags.alias()
        if place or selection.batch:
            query = query.where(exists().where(tagged.c.tag == tag, tagged.c.id == _E.id))
        else:  # its index gives the order, so that a rare value is found at once
            query = query.join(tagged, tagged.c.id == _E.id).where(tagged.c.tag == tag)
            id = tagged.c.id
    for name in ("monitor", "batch", "status"):
        if (wanted := getattr(selection, name)) is not None:
            query = query.where(_E[name] == wanted)
    if selection.labelled is False:
        query = query.where(_E.label.is_(None))
    return query, id


def _selected(
    tenant: str, selection: Selection, *, after: str | None, newest_first: bool
) -> Select[str, int]:
    query, id = matching(select(_E.id, _E.size), tenant, selection)
    # One bound at each end: of two, SQLite may start from the farther.
    first, end = map(first_id_at, period_of(selection))
    if after and newest_first:
        end = min(end, after)
    query = query.where(id > after if after and not newest_first else id >= first, id < end)
    return query.order_by(id.desc() if newest_first else id)


def _tags_wanted(tenant: str, selection: Selection) -> Iterator[int]:
    """The likeliest to be rare first."""
    if selection.labelled:
        yield tag_of(tenant, "labelled")
    if selection.status not in (None, "decided"):
        yield tag_of(tenant, "status", str(selection.status))
    for key, value in selection.metadata.items():
        yield tag_of(tenant, "metadata", key, shortened(value))
    if selection.verdict is not None:
        yield verdict_tag(tenant, selection.verdict)
