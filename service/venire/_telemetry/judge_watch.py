"""Reports what happens on the line to one judge, as metrics, spans and log lines."""

import re
import time
from typing import TYPE_CHECKING, Self

import structlog

from venire._contract.evaluation import Usage
from venire._errors import JudgeError
from venire._exchange import Prompt
from venire._telemetry.metrics import Metrics

if TYPE_CHECKING:
    from venire._telemetry.otel import Tracer

_MODEL_NAME = re.compile(r"[\w.:/@-]+", re.ASCII)


class JudgeWatch:
    def __init__(
        self, judge: str, *, provider: str, model: str, metrics: Metrics, tracer: "Tracer | None"
    ) -> None:
        self.judge, self.provider, self.model = judge, provider, model
        self.metrics, self.tracer = metrics, tracer
        metrics.breaker_is(judge, is_open=False)

    def call(self) -> "CallWatch":
        return CallWatch(self)

    def breaker_changed(self, fault: JudgeError | None) -> None:
        self.metrics.breaker_is(self.judge, is_open=fault is not None)
        log = structlog.get_logger()
        if fault:
            log.warning("judge_down", judge=self.judge, error=fault.kind, detail=fault.detail)
        else:
            log.info("judge_up", judge=self.judge)


class CallWatch:
    """Times one call. The caller fills in what it learns."""

    def __init__(self, watch: JudgeWatch) -> None:
        self._watch = watch
        self._started = time.monotonic()
        self._span = watch.tracer and watch.tracer.start_call(
            judge=watch.judge, provider=watch.provider, model=watch.model
        )
        self.usage: Usage | None = None
        self._served_model: str | None = None

    def served_by(self, model: str | None, *, prompt: Prompt) -> None:
        """The name is the vendor's word, so a span repeats it only where it can be no echo."""
        if not (self._span and model and _MODEL_NAME.fullmatch(model)):
            return
        if model == self._watch.model or model.lower() not in (prompt.system + prompt.user).lower():
            self._served_model = model

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, raised: BaseException | None, __: object) -> None:
        watch, error = self._watch, None
        if raised:
            # Besides a judge's own failures, only the deadline ends a call.
            error = raised.kind if isinstance(raised, JudgeError) else "timeout"
        seconds = time.monotonic() - self._started
        watch.metrics.called(watch.judge, seconds=seconds, usage=self.usage, error=error)
        if watch.tracer and self._span:
            watch.tracer.end_call(
                self._span, usage=self.usage, served_model=self._served_model, error=error
            )
