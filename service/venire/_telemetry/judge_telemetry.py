"""Reports one judge's calls and breaker changes as metrics, spans and log lines."""

import re
import time
from typing import TYPE_CHECKING, Self

from venire._schema.api.evaluation import Usage
from venire._schema.errors import JudgeError
from venire._telemetry.logs import get_logger
from venire._telemetry.metrics import Metrics

if TYPE_CHECKING:
    from venire._telemetry.otel import Tracer

_MODEL_NAME = re.compile(r"[\w.:/@-]+", re.ASCII)


class JudgeTelemetry:
    def __init__(
        self, judge: str, *, provider: str, model: str, metrics: Metrics, tracer: "Tracer | None"
    ) -> None:
        self.judge, self.provider, self.model = judge, provider, model
        self.metrics, self.tracer = metrics, tracer
        metrics.breaker_is(judge, is_open=False)

    def call(self) -> "CallTelemetry":
        return CallTelemetry(self)

    def breaker_changed(self, fault: JudgeError | None) -> None:
        self.metrics.breaker_is(self.judge, is_open=fault is not None)
        log = get_logger()
        if fault:
            log.warning("judge_down", judge=self.judge, error=fault.kind, detail=fault.detail)
        else:
            log.info("judge_up", judge=self.judge)


class CallTelemetry:
    """Times one call. The caller fills in what it learns."""

    def __init__(self, telemetry: JudgeTelemetry) -> None:
        self._telemetry = telemetry
        self._started = time.monotonic()
        self._span = telemetry.tracer and telemetry.tracer.start_call(
            judge=telemetry.judge, provider=telemetry.provider, model=telemetry.model
        )
        self.usage: Usage | None = None
        self._served_model: str | None = None

    def served_by(self, model: str | None, *, sent: str) -> None:
        """Record the vendor's model name, unless it could be text echoed from the prompt."""
        if not (self._span and model and _MODEL_NAME.fullmatch(model)):
            return
        if model == self._telemetry.model or model.lower() not in sent.lower():
            self._served_model = model

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, raised: BaseException | None, __: object) -> None:
        telemetry, error = self._telemetry, None
        if raised:
            # Besides a judge's own failures, only the deadline ends a call.
            error = raised.kind if isinstance(raised, JudgeError) else "timeout"
        if isinstance(raised, JudgeError) and raised.retry == "now":
            get_logger().info("judge_stepped_down", judge=telemetry.judge, detail=raised.detail)
        seconds = time.monotonic() - self._started
        telemetry.metrics.called(telemetry.judge, seconds=seconds, usage=self.usage, error=error)
        if telemetry.tracer and self._span:
            telemetry.tracer.end_call(
                self._span, usage=self.usage, served_model=self._served_model, error=error
            )
