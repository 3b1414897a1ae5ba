"""Labels on evaluations, and the random samples that make a label `random`.

A sample has a random order, so any start of it is a random sample too. Labels count as random as
far as the sample has been labelled in that order. Otherwise complaints, or a reviewer's taste for
easy items, would choose among the drawn ones.
"""

import secrets
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import structs
from sqlalchemy import Connection, bindparam, func, insert, select, update

from venire._engine.evaluation_ids import first_id_at
from venire._schema.api.history import EvaluationLabel, SampleRequest
from venire._schema.api.request import EvaluationRequest
from venire._stats.trends.coverage import SampledPeriod
from venire._stats.trends.facts import label_sums
from venire._workflows.history.period import HOUR_MICROSECONDS, Period, period_of
from venire._workflows.history.records import no_such_evaluation
from venire._workflows.history.sql.derived import COUNTED, counted, recount
from venire._workflows.history.sql.tables import evaluations, samples

_MOST_SKIPPED = 0.05
_E = evaluations.c


class Draw(NamedTuple):
    ids: list[str]
    population: int
    first_hour: int
    last_hour: int
    drawn_at: int

    @property
    def period(self) -> Period:
        return _period(self.first_hour, self.last_hour, self.drawn_at)


def draw(connection: Connection, tenant: str, asked: SampleRequest) -> Draw:
    """Choose among those that no earlier sample has. This stores nothing."""
    period, now = period_of(asked), time.time_ns() // 1000
    first, last = period.first_hour, min(period.last_hour, now // HOUR_MICROSECONDS)
    since, until = _period(first, last, now)
    among = (
        _E.tenant == tenant,
        _E.monitor == asked.monitor,
        _E.id >= first_id_at(since),
        _E.id < first_id_at(until),
        _E.status.in_(["decided", "abstained"]),
        _E.sample.is_(None),
    )
    ids = list(
        connection.scalars(select(_E.id).where(*among).order_by(func.random()).limit(asked.size))
    )
    population = connection.execute(select(func.count()).where(*among)).scalar_one()
    return Draw(ids, max(population, len(ids)), first, last, now)


def keep_sample(connection: Connection, tenant: str, monitor: str, drawn: Draw) -> None:
    sample = secrets.token_hex(12)
    connection.execute(
        insert(samples).values(
            id=sample,
            tenant=tenant,
            monitor=monitor,
            first_hour=drawn.first_hour,
            last_hour=drawn.last_hour,
            population=drawn.population,
            labelled=0,
            size=len(drawn.ids),
            drawn_at=drawn.drawn_at,
        )
    )
    connection.execute(
        update(evaluations).where(_E.id == bindparam("drawn"), _E.sample.is_(None)),
        [{"drawn": id, "sample": sample, "position": n} for n, id in enumerate(drawn.ids)],
    )
    _advance(connection, sample)  # some may have a label already


def coverage(connection: Connection, tenant: str) -> dict[str, list[SampledPeriod]]:
    """Return the samples of each monitor that has a random label, in the order of their draws."""
    found = defaultdict(list)
    query = select(samples).where(samples.c.tenant == tenant).order_by(samples.c.drawn_at)
    for row in connection.execute(query).all():
        period = _period(row.first_hour, row.last_hour, row.drawn_at)
        shares = row.size / row.population, row.labelled / row.population
        found[row.monitor].append(SampledPeriod(*period, *shares))
    return {monitor: its for monitor, its in found.items() if any(each.labelled for each in its)}


def put_label(
    connection: Connection, tenant: str, id: str, label: EvaluationLabel
) -> EvaluationLabel:
    """Return it with the `sampling` that it has earned."""
    query = select(_E.sample, _E.label).where(_E.id == id, _E.tenant == tenant)
    if (before := connection.execute(query).first()) is None:
        raise no_such_evaluation()
    sampling = _decoded(before.label).sampling if before.label else "targeted"
    _write(connection, id, structs.replace(label, sampling=sampling))
    if before.sample:
        _advance(connection, before.sample)
    return _decoded(connection.execute(query).one().label)


def _period(first_hour: int, last_hour: int, drawn_at: int) -> Period:
    """Whole hours, which summaries can answer for. But what came after the draw had no chance."""
    end = (last_hour + 1) * HOUR_MICROSECONDS
    return Period(first_hour * HOUR_MICROSECONDS, min(end, drawn_at))


def _advance(connection: Connection, sample: str) -> None:
    query = select(_E.id, _E.label).where(_E.sample == sample).order_by(_E.position)
    rows = connection.execute(query).all()
    reached = rows[: _labelled_start([row.label is not None for row in rows])]
    labels = {row.id: _decoded(row.label) for row in reached if row.label}
    for id, label in labels.items():
        if label.sampling != "random":
            _write(connection, id, structs.replace(label, sampling="random"))
    if labels:
        connection.execute(
            update(samples).where(samples.c.id == sample).values(labelled=len(labels))
        )


def _labelled_start(is_labelled: Sequence[bool]) -> int:
    """Return the length of the longest start in which few have been skipped."""
    longest = skipped = 0
    for length, has_label in enumerate(is_labelled, 1):
        skipped += not has_label
        if has_label and skipped <= _MOST_SKIPPED * length:
            longest = length
    return longest


def _write(connection: Connection, id: str, label: EvaluationLabel) -> None:
    row = connection.execute(select(*COUNTED, _E.request).where(_E.id == id)).one()
    before, request = counted(row), msgspec.json.decode(row.request, type=EvaluationRequest)
    sums = label_sums(before.facts, request, label.label, is_random=label.sampling == "random")
    facts = structs.replace(before.facts, label_sums=sums)
    packed = {"facts": msgspec.msgpack.encode(facts), "label": msgspec.json.encode(label)}
    connection.execute(update(evaluations).where(_E.id == id).values(packed))
    recount(connection, gone=[before], new=[before._replace(facts=facts)])


def _decoded(label: bytes) -> EvaluationLabel:
    return msgspec.json.decode(label, type=EvaluationLabel)
