"""The queue's metrics and log lines."""

from collections import Counter as Tally
from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge

from venire._telemetry.logs import fault_fields, get_logger
from venire._workflows.jobs.job import Job
from venire._workflows.jobs.queue import LeasedRow


class JobTelemetry:
    def __init__(self, registry: CollectorRegistry, handlers: Iterable[str]) -> None:
        def gauge(name: str, about: str) -> Gauge:
            return Gauge(f"venire_{name}", about, ["kind"], registry=registry)

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(f"venire_{name}_total", about, ["kind", *labels], registry=registry)

        self._handlers = list(handlers)
        self._backlog = gauge("job_backlog_rows", "Rows still to do, over all replicas.")
        self._waiting = gauge("jobs_waiting", "Jobs with rows held back, over all replicas.")
        self._in_flight = gauge("job_rows_in_flight", "Rows that this replica holds.")
        self._rows = counter("job_rows", "Attempts at rows, by outcome.", "outcome")
        self._takeovers = counter("job_takeovers", "Rows taken over from a silent replica.")

    def surveyed(self, jobs: Iterable[Job]) -> None:
        backlog: Tally[str] = Tally()
        waiting: Tally[str] = Tally()
        for job in jobs:
            backlog[job.kind] += job.pending
            waiting[job.kind] += job.waiting is not None
        for kind in self._handlers:
            self._backlog.labels(kind).set(backlog[kind])
            self._waiting.labels(kind).set(waiting[kind])

    def took(self, claim: LeasedRow) -> None:
        self._in_flight.labels(claim.job.kind).inc()
        self._takeovers.labels(claim.job.kind).inc(claim.is_takeover)

    def dropped(self, claim: LeasedRow) -> None:
        self._in_flight.labels(claim.job.kind).dec()

    def settled(self, claim: LeasedRow, outcome: str) -> None:
        self._rows.labels(claim.job.kind, outcome).inc()

    def crashed(self, error: Exception, claim: LeasedRow | None = None) -> None:
        place = {"job_id": claim.job.id, "row": claim.row.index} if claim else {}
        get_logger().error("worker_fault", **place, **fault_fields(error))
