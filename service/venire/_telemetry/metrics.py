"""Every Prometheus metric. Labels come from the configuration or from enums, never from callers."""

from functools import cache
from typing import Any, NamedTuple, get_args

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from venire._schema.api.ballots import VoteBallot
from venire._schema.api.drift import AlarmKind
from venire._schema.api.evaluation import Evaluation, Usage

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600)
_SIZES = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1)
_SHARES = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)


class CacheLookups(NamedTuple):
    memory: Counter
    redis: Counter
    miss: Counter


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(namespace="venire", registry=registry)
        # Looking a series up by its labels costs more than counting does.
        self._series = cache(lambda metric, *labels: metric.labels(*labels))

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(f"venire_{name}_total", about, labels, registry=registry)

        def gauge(name: str, about: str, *labels: str) -> Gauge:
            return Gauge(f"venire_{name}", about, labels, registry=registry)

        def histogram(name: str, about: str, label: str, buckets: Any = _SECONDS) -> Histogram:
            return Histogram(f"venire_{name}", about, [label], registry=registry, buckets=buckets)

        self._requests = counter("requests", "HTTP requests.", "route", "method", "status")
        self._request_seconds = histogram("request_duration_seconds", "Time to answer.", "route")
        self._problems = counter("problems", "Error replies.", "code")
        self._evaluations = counter("evaluations", "Decided, abstained, failed.", "task", "status")
        self._abstentions = counter("abstentions", "Abstentions.", "task", "reason")
        self._confidence = histogram("confidence", "The panel's confidence.", "task", _SHARES)
        self._adjustments = histogram("adjustment", "Size of score adjustments.", "kind", _SIZES)
        self._calls = counter("judge_calls", "Calls to judges, retries included.", "judge")
        self._errors = counter("judge_errors", "Calls that gave no answer.", "judge", "error")
        self._call_seconds = histogram("judge_latency_seconds", "Time for one call.", "judge")
        self._tokens = counter("judge_tokens", "Tokens billed.", "judge", "direction")
        self._cost = counter("judge_cost_usd", "Cost, where the price is known.", "judge")
        self._pairs = counter("judge_pairs", "Pairs voted on in both orders.", "judge")
        self._flips = counter("judge_position_flips", "Pairs on which order mattered.", "judge")
        self._breakers = gauge("judge_breaker_open", "1 while a judge is not called.", "judge")
        self._lookups = counter("cache_lookups", "Cache hits and misses.", "cache", "result")
        self.requests_in_flight = gauge("requests_in_flight", "API requests being answered.")
        self.calibrations_stale = gauge("calibrations_stale", "Calibrations that need a new fit.")
        self.calibrations_alerting = gauge("calibrations_alerting", "Those with a drift alarm.")
        self._drift_alerts = counter("drift_alerts", "Drift alarms raised here.", "kind")
        for kind in get_args(AlarmKind):  # a series that begins at 1 shows no increase
            self._drift_alerts.labels(kind)
        self.redis_up = gauge("redis_up", "1 while Redis answers promptly.")

    def exposition(self) -> bytes:
        return generate_latest(self.registry)

    def cache_lookups(self, name: str) -> CacheLookups:
        results = ("memory_hit", "redis_hit", "miss")
        return CacheLookups(*(self._lookups.labels(name, result) for result in results))

    def answered(
        self, *, route: str, method: str, status: int, code: str | None, seconds: float
    ) -> None:
        self._series(self._requests, route, method, status).inc()
        self._series(self._request_seconds, route).observe(seconds)
        if code:
            self._series(self._problems, code).inc()

    def evaluated(self, evaluation: Evaluation) -> None:
        self._series(self._evaluations, evaluation.task, evaluation.status).inc()
        self._series(self._confidence, evaluation.task).observe(evaluation.confidence)
        if evaluation.abstention:
            self._series(self._abstentions, evaluation.task, evaluation.abstention.reason).inc()

    def evaluation_failed(self, task: str) -> None:
        self._series(self._evaluations, task, "failed").inc()

    def heard(self, evaluation: Evaluation) -> None:
        """Count the judges' ballots in a new evaluation. A cache hit adds nothing."""
        for adjustment in evaluation.score.adjustments if evaluation.score else ():
            self._series(self._adjustments, adjustment.kind).observe(abs(adjustment.delta))
        first_seen = {}
        for ballot in evaluation.ballots:
            if isinstance(ballot, VoteBallot) and ballot.order == "ab":
                first_seen[ballot.judge] = ballot.verdict
            elif isinstance(ballot, VoteBallot) and ballot.judge in first_seen:
                self._series(self._pairs, ballot.judge).inc()
                flipped = first_seen[ballot.judge] != ballot.verdict
                self._series(self._flips, ballot.judge).inc(flipped)

    def called(self, judge: str, *, seconds: float, usage: Usage | None, error: str | None) -> None:
        self._series(self._calls, judge).inc()
        self._series(self._call_seconds, judge).observe(seconds)
        if error:
            self._series(self._errors, judge, error).inc()
        if usage:
            self._series(self._tokens, judge, "input").inc(usage.input_tokens)
            self._series(self._tokens, judge, "output").inc(usage.output_tokens)
            if usage.cost_usd is not None:
                self._series(self._cost, judge).inc(usage.cost_usd)

    def drift_alerted(self, kind: AlarmKind) -> None:
        self._drift_alerts.labels(kind).inc()

    def breaker_is(self, judge: str, *, is_open: bool) -> None:
        self._series(self._breakers, judge).set(is_open)
