"""Reads a trend: from summaries, and row by row for the hours that they cannot answer."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise, starmap

from sqlalchemy import Connection, select

from venire._engine.evaluation_ids import first_id_at, microseconds_of
from venire._schema.api.history import Selection
from venire._schema.api.trends import Trend, TrendQuery
from venire._stats.trends.coverage import SampledPeriod, chance_of_label
from venire._stats.trends.summary import TOTALS, Change, answering_part, cells_of, part_for
from venire._workflows.history.period import HOUR_MICROSECONDS, Period, period_of
from venire._workflows.history.sql.derived import unpack_facts, unpack_part
from venire._workflows.history.sql.labelling import coverage
from venire._workflows.history.sql.reading import matching
from venire._workflows.history.sql.tables import evaluations, summaries

_E, _S = evaluations.c, summaries.c


def trend(connection: Connection, tenant: str, query: TrendQuery) -> Trend:
    from venire._stats.trends.trend import TrendBuilder  # loads NumPy and SciPy

    builder = TrendBuilder(query)
    since, until = period = period_of(query)
    samples = defaultdict(list, coverage(connection, tenant))
    wanted = select(_S.monitor, _S.hour, _S.name, _S.part).where(
        _S.tenant == tenant,
        _S.hour.between(period.first_hour, period.last_hour),
        _S.name.in_({TOTALS, part_for(builder.keys)}),
        *([_S.monitor == query.monitor] if query.monitor else []),
    )
    rows = connection.execute(wanted.order_by(_S.monitor, _S.hour).execution_options(yield_per=500))
    unanswered: defaultdict[str, list[Period]] = defaultdict(list)
    with rows:
        for (monitor, hour), its in groupby(rows, key=lambda row: (row.monitor, row.hour)):
            part = answering_part({row.name: unpack_part(row.part) for row in its}, builder.keys)
            start, end = hour * HOUR_MICROSECONDS, (hour + 1) * HOUR_MICROSECONDS
            is_whole = since <= start and end <= until
            if part and is_whole and not _ends_within(samples[monitor], Period(start, end)):
                chance = chance_of_label(samples[monitor], start)
                builder.add(monitor, hour, part.read(), chance=chance)
                continue
            spans = unanswered[monitor]
            if spans and spans[-1].until == start:  # one query for a run of hours
                start = spans.pop().since
            spans.append(Period(max(start, since), min(end, until)))
    for monitor, spans in unanswered.items():
        selection = Selection(monitor=monitor, metadata=query.metadata)
        for span in _cut_at_ends(samples[monitor], spans):
            for hour, changes in _one_by_one(connection, tenant, selection, span):
                start = max(hour * HOUR_MICROSECONDS, span.since)
                chance = chance_of_label(samples[monitor], start)
                builder.add(monitor, hour, cells_of(changes, builder.keys).items(), chance=chance)
    return builder.build()


def _ends_within(samples: list[SampledPeriod], span: Period) -> list[int]:
    return sorted({each.until for each in samples if span.since < each.until < span.until})


def _cut_at_ends(samples: list[SampledPeriod], spans: list[Period]) -> Iterator[Period]:
    for span in spans:
        yield from starmap(Period, pairwise([span.since, *_ends_within(samples, span), span.until]))


def _one_by_one(
    connection: Connection, tenant: str, selection: Selection, span: Period
) -> Iterator[tuple[int, list[Change]]]:
    """Yield an hour with some of its evaluations."""
    query, id = matching(select(_E.id, _E.facts), tenant, selection)
    query = query.where(id >= first_id_at(span.since), id < first_id_at(span.until)).order_by(id)
    with connection.execute(query.execution_options(yield_per=2000)) as rows:
        for some in rows.partitions():
            for hour, its in groupby(
                some, lambda row: microseconds_of(row.id) // HOUR_MICROSECONDS
            ):
                yield hour, [(unpack_facts(row.facts), 1) for row in its]
