"""History's metrics and log lines."""

from prometheus_client import CollectorRegistry, Counter, Gauge

from venire._engine.prepared_request import PreparedRequest
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError
from venire._telemetry.logs import fault_fields, get_logger

OTHER_MONITORS = "(other)"


class VerdictCounter:
    """Counts by `monitor`, with or without history. Callers choose the names, hence the cap."""

    def __init__(self, registry: CollectorRegistry, *, max_monitors: int) -> None:
        about = "Outcomes of requests that name a monitor."
        labels = ["monitor", "verdict"]
        self._verdicts = Counter("venire_verdicts_total", about, labels, registry=registry)
        self._max_monitors = max_monitors
        self._monitors: set[str] = set()

    def on_evaluation(self, prepared: PreparedRequest, evaluation: Evaluation) -> None:
        if monitor := prepared.request.monitor:
            self._count(monitor, _outcome(evaluation))

    def on_failure(self, prepared: PreparedRequest, error: ProblemError) -> None:
        if not prepared.background:  # a job knows which attempt is its last, and counts that one
            self.count_failure(prepared.request)

    def count_failure(self, request: EvaluationRequest) -> None:
        if request.monitor:
            self._count(request.monitor, "failed")

    def _count(self, monitor: str, verdict: str) -> None:
        if monitor not in self._monitors and len(self._monitors) < self._max_monitors:
            self._monitors.add(monitor)
            for side in ("pass", "fail"):  # a series that begins at 1 shows no increase
                self._verdicts.labels(monitor, side)
        self._verdicts.labels(
            monitor if monitor in self._monitors else OTHER_MONITORS, verdict
        ).inc()


def _outcome(evaluation: Evaluation) -> str:
    if isinstance(evaluation.passed, bool):
        return "pass" if evaluation.passed else "fail"
    # Scores and a caller's own labels would each make a series.
    is_a_side = evaluation.task in ("check", "compare") and evaluation.status == "decided"
    return str(evaluation.verdict) if is_a_side else evaluation.status


class HistoryTelemetry:
    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, about: str) -> Counter:
            return Counter(f"venire_history_{name}_total", about, registry=registry)

        def gauge(name: str, about: str) -> Gauge:
            return Gauge(f"venire_history_{name}", about, registry=registry)

        self.written = counter("written", "Records that the database has taken.")
        self.dropped = counter("dropped", "Records that were never written.")
        self.buffered_bytes = gauge("buffered_bytes", "Records that wait to be written.")
        self._up = gauge("up", "1 unless the last write to the database failed.")
        self._up.set(1)
        self._cause: str | None = None

    def opened(self, database: str, *, retention_days: float) -> None:
        get_logger().info(
            "history_on",
            database=database,
            detail=f"Requests and replies are kept there, text included, for {retention_days:g} "
            "days. To keep none, set `enabled = false` in [history], or send `store: false`.",
        )

    def succeeded(self) -> None:
        if self._cause is not None:
            get_logger().info("history_up")
        self._cause = None
        self._up.set(1)

    def failed(self, cause: str) -> None:
        if cause != self._cause:
            get_logger().warning("history_down", detail=cause)
        self._cause = cause
        self._up.set(0)

    def crashed(self, error: Exception) -> None:
        get_logger().error("history_fault", **fault_fields(error))

    def abandoned(self, records: int) -> None:
        get_logger().error("history_dropped", records=records)
