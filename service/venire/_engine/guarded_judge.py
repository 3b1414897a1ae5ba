"""One judge behind its limits, its retries and its breaker. Every call is billed here."""

import asyncio
import time
from collections.abc import Callable
from random import Random

from msgspec import Struct

from venire._engine.cache.keys import judge_fingerprint
from venire._engine.limits.admission import MAX_WAIT_SECONDS, Admission
from venire._engine.limits.breaker import Breaker, evidence_of
from venire._engine.limits.latency import LatencyThresholds, UsualLatency
from venire._engine.limits.retries import RetryBudget
from venire._engine.pricing import usage_of
from venire._engine.request_budget import RequestBudget
from venire._judges.base import JudgeBackend, JudgeSetup, OutgoingCall, Reading
from venire._schema.api.catalog import JudgeHealth
from venire._schema.api.evaluation import Usage
from venire._schema.completion import Completion, Tokens
from venire._schema.errors import NOT_CALLED, JudgeError
from venire._telemetry.judge_telemetry import JudgeTelemetry

_PROBE_POLL_SECONDS = 0.05
_ONE_CALL = Usage(calls=1)
_COOLDOWN_WITHOUT_HINT_SECONDS = 0.5
NO_ANSWER = JudgeError("timeout", "no answer in time", retry="later")


class JudgeCall(Struct):
    """An outgoing call, and how far it has come."""

    outgoing: OutgoingCall
    budget: RequestBudget
    item_size: int
    sent_at: float | None = None  # set while it is with the judge
    is_blamed: bool = False  # the breaker has counted it already


class GuardedJudge:
    def __init__(
        self,
        setup: JudgeSetup,
        backend: JudgeBackend,
        *,
        admission: Admission,
        telemetry: JudgeTelemetry,
        random: Random,
    ) -> None:
        self.name = setup.info.name
        self.setup, self.backend = setup, backend
        self.fingerprint = judge_fingerprint(setup, backend.fingerprint)
        self.has_answered = False
        self._admission = admission
        self._telemetry = telemetry
        self._breaker = Breaker()
        self._retries = RetryBudget(random)
        self._latency = UsualLatency()

    @property
    def background_slots(self) -> int:
        return self._admission.background_slots

    async def call(self, call: JudgeCall) -> tuple[Completion, Reading]:
        """Get a readable answer, with retries, or raise `JudgeError`."""
        while call.budget.background and self._breaker.is_open_for(call.budget.tenant):
            if not self._breaker.awaits_probe(call.budget, now=time.monotonic()):
                break
            await asyncio.sleep(_PROBE_POLL_SECONDS)
        self._refuse_if_open(call)
        self._retries.deposit()
        tries: dict[str, int] = {}
        while True:
            await self._admission.enter(call.budget, call.outgoing.tokens)
            try:
                self._refuse_if_open(call)  # it may have opened while this call queued
                try:
                    answer = await self._attempt(call)
                except JudgeError as error:
                    if (wait := self._wait_before_retry(error, call, tries)) is None:
                        self._settle(call, error)
                        raise
                else:
                    self._settle(call, None)
                    return answer
            finally:
                self._admission.leave(call.budget)
            await asyncio.sleep(wait)

    def thresholds(self, item_size: int) -> LatencyThresholds | None:
        return self._latency.thresholds(item_size=item_size) if self.setup.hedges else None

    def abandon(self, call: JudgeCall, task: asyncio.Task[object]) -> None:
        """A call that is with the vendor is paid for, so it may land in the cache until the end.

        It counts against the judge if it proves hung, but not if it is merely slower than its
        stand-in, or if the caller was in a hurry.
        """
        if call.sent_at is None:
            task.cancel()
            return
        deadline, thresholds = call.budget.deadline, self.thresholds(call.item_size)
        if thresholds and call.sent_at + thresholds.late <= deadline:
            hung_at = min(call.sent_at + thresholds.hung, deadline)
            _unless_done(task, lambda: self._settle(call, NO_ANSWER), at=hung_at)
        _unless_done(task, task.cancel, at=deadline)

    def health(self, tenant: str | None = None) -> JudgeHealth:
        """As it is for the tenant with this key, or else at its worst."""
        fault = self._breaker.last_fault
        applies = tenant is None or self._breaker.is_open_for(tenant)
        return JudgeHealth(
            breaker=self._breaker.state(now=time.monotonic()) if applies else "closed",
            last_error=fault.kind if fault else None,
            cooldown_seconds=round(self._admission.cooldown.known_seconds, 3),
            p95_latency_seconds=self._latency.p95_seconds and round(self._latency.p95_seconds, 3),
        )

    @property
    def p95_seconds(self) -> float | None:
        return self._latency.p95_seconds

    def _refuse_if_open(self, call: JudgeCall) -> None:
        if not self._breaker.is_open_for(call.budget.tenant):
            return
        now = time.monotonic()
        if not self._breaker.admits(call.budget, now=now) and (fault := self._breaker.last_fault):
            raise JudgeError(
                fault.kind,
                f"{NOT_CALLED}, since its last calls failed: {fault.detail}",
                retry_after_seconds=self._breaker.seconds_to_probe(now=now),
            )

    async def _attempt(self, call: JudgeCall) -> tuple[Completion, Reading]:
        call.budget.charge(self.name, _ONE_CALL)
        call.sent_at = started = time.monotonic()
        try:
            with self._telemetry.call() as timed:
                try:
                    completion = await call.outgoing.send()
                except JudgeError as error:
                    if error.tokens or error.kind in ("truncated", "unreadable"):
                        timed.usage = self._charge(call, error.tokens)
                    raise
                except asyncio.CancelledError:
                    self._count_toward_cap(call, None)
                    raise
                timed.usage = self._charge(call, completion.tokens)
                timed.served_by(completion.served_model, sent=call.outgoing.text)
                self._latency.record(time.monotonic() - started, item_size=call.item_size)
                return completion, call.outgoing.reading_of(completion)
        finally:
            call.sent_at = None

    def _charge(self, call: JudgeCall, tokens: Tokens | None) -> Usage:
        usage = usage_of(tokens, self.setup.price)
        call.budget.charge(self.name, usage)
        self._count_toward_cap(call, tokens)
        return usage

    def _count_toward_cap(self, call: JudgeCall, tokens: Tokens | None) -> None:
        """A call that reports no usage, or is cut off, is billed too: it counts at an estimate."""
        counted = usage_of(tokens or call.outgoing.tokens, self.setup.price)
        call.budget.on_spend(self.name, _ONE_CALL + counted)

    def _wait_before_retry(
        self, error: JudgeError, call: JudgeCall, tries: dict[str, int]
    ) -> float | None:
        if error.kind == "rate_limited":
            hint = error.retry_after_seconds
            self._admission.cooldown.start(_COOLDOWN_WITHOUT_HINT_SECONDS if hint is None else hint)
        hinted = error.retry_after_seconds or 0
        if call.budget.closed or hinted > MAX_WAIT_SECONDS:
            return None
        if self._breaker.is_open_for(call.budget.tenant) and evidence_of(error) == "down":
            return None
        wait = self._retries.wait_before_retry(error, tries)
        return wait if wait is not None and time.monotonic() + wait < call.budget.deadline else None

    def _settle(self, call: JudgeCall, error: JudgeError | None) -> None:
        was_open = self._breaker.is_open
        if error is None or evidence_of(error) == "up":
            self.has_answered = True
            self._breaker.record_answer()
        elif evidence_of(error) == "none":
            self._breaker.record_nothing()
        elif not call.is_blamed:
            call.is_blamed = True
            self._breaker.record_fault(error, tenant=call.budget.tenant, now=time.monotonic())
        if self._breaker.is_open != was_open:
            self._telemetry.breaker_changed(self._breaker.last_fault)


def _unless_done(task: asyncio.Task[object], act: Callable[[], object], *, at: float) -> None:
    alarm = asyncio.get_running_loop().call_later(max(0, at - time.monotonic()), act)
    task.add_done_callback(lambda _: alarm.cancel())
