"""The line to one judge: every call to it goes through here, and is guarded and paid for."""

import asyncio
import time
from collections.abc import Callable
from random import Random

from venire._config.schema import JudgeConfig, Price
from venire._contract.catalog import JudgeHealth
from venire._contract.evaluation import Usage
from venire._engine.admission import MAX_WAIT_SECONDS, Admission
from venire._engine.breaker import Breaker, evidence_of
from venire._engine.errand import Errand
from venire._engine.keys import judge_fingerprint
from venire._engine.latency import Patience, UsualLatency
from venire._engine.pricing import estimate_tokens, usage_of
from venire._engine.retries import RetryBudget
from venire._errors import JudgeError
from venire._exchange import Completion, Model, Tokens
from venire._judging.panel import Judge
from venire._judging.reading import Reading, read_completion
from venire._judging.reply_text import UnreadableError
from venire._store import Store
from venire._telemetry.judge_watch import JudgeWatch

_PROBE_POLL_SECONDS = 0.05
_ONE_CALL = Usage(calls=1)
_COOLDOWN_WITHOUT_HINT_SECONDS = 0.5
NO_ANSWER = JudgeError("timeout", "no answer in time", retry="later")


class Line:
    def __init__(
        self,
        judge: Judge,
        model: Model,
        *,
        config: JudgeConfig,
        price: Price | None,
        store: Store,
        watch: JudgeWatch,
        random: Random,
    ) -> None:
        self.judge = judge
        self.provider = config.provider
        self.model_fingerprint = model.fingerprint
        self.fingerprint = judge_fingerprint(judge, model.fingerprint)
        self.price = price
        self._model = model
        self._watch = watch
        self._breaker = Breaker()
        self._retries = RetryBudget(random)
        self._latency = UsualLatency()
        self._admission = Admission(
            config,
            name=judge.name,
            fingerprint=model.fingerprint,
            # A local model thinks about one prompt at a time; the queue is fairer out here.
            concurrency=1 if judge.local else config.max_concurrency,
            store=store,
        )

    @property
    def background_slots(self) -> int:
        return self._admission.background_slots

    async def ask(self, errand: Errand) -> tuple[Completion, Reading]:
        """Get a readable answer, with retries, or raise `JudgeError`."""
        while errand.tab.background:
            if not self._breaker.awaits_probe(errand.tab, now=time.monotonic()):
                break
            await asyncio.sleep(_PROBE_POLL_SECONDS)
        self._refuse_if_open(errand)
        self._retries.deposit()
        tries: dict[str, int] = {}
        while True:
            await self._admission.enter(errand)
            try:
                self._refuse_if_open(errand)  # it may have opened while this call queued
                try:
                    answer = await self._call(errand)
                except JudgeError as error:
                    if (wait := self._wait_before_retry(error, errand, tries)) is None:
                        self._settle(errand, error)
                        raise
                else:
                    self._settle(errand, None)
                    return answer
            finally:
                self._admission.leave(errand)
            await asyncio.sleep(wait)

    def patience(self, errand: Errand) -> Patience | None:
        """None for a local judge, whose latency depends on its queue, and for two calls in turn."""
        if self.judge.local or errand.has_two_calls:
            return None
        return self._latency.patience(prompt_size=errand.prompt_size)

    def leave_behind(self, errand: Errand, task: asyncio.Task[object]) -> None:
        """A call that is with the vendor is paid for, so it may land in the cache until the end.

        It counts against the judge if it proves hung, but not if it is merely slower than its
        stand-in, or if the caller was in a hurry.
        """
        if errand.sent_at is None:
            task.cancel()
            return
        deadline, patience = errand.tab.deadline, self.patience(errand)
        if patience and errand.sent_at + patience.late <= deadline:
            hung_at = min(errand.sent_at + patience.hung, deadline)
            _unless_done(task, lambda: self._settle(errand, NO_ANSWER), at=hung_at)
        _unless_done(task, task.cancel, at=deadline)

    def health(self) -> JudgeHealth:
        fault = self._breaker.last_fault
        return JudgeHealth(
            breaker=self._breaker.state(now=time.monotonic()),
            last_error=fault.kind if fault else None,
            cooldown_seconds=round(self._admission.cooldown.known_seconds, 3),
            p95_latency_seconds=self._latency.p95_seconds and round(self._latency.p95_seconds, 3),
        )

    def _refuse_if_open(self, errand: Errand) -> None:
        now = time.monotonic()
        if not self._breaker.admits(errand.tab, now=now) and (fault := self._breaker.last_fault):
            raise JudgeError(
                fault.kind,
                f"not called, since its last calls failed: {fault.detail}",
                retry_after_seconds=self._breaker.seconds_to_probe(now=now),
            )

    async def _call(self, errand: Errand) -> tuple[Completion, Reading]:
        errand.tab.usage += _ONE_CALL
        errand.sent_at = started = time.monotonic()
        try:
            with self._watch.call() as call:
                try:
                    completion = await self._model.complete(errand.prompt)
                except JudgeError as error:
                    if error.tokens or error.kind in ("truncated", "unreadable"):
                        call.usage = self._charge(errand, error.tokens)
                    raise
                except asyncio.CancelledError:
                    self._count_toward_cap(errand, None)
                    raise
                call.usage = self._charge(errand, completion.tokens)
                call.served_by(completion.served_model, prompt=errand.prompt)
                self._latency.record(time.monotonic() - started, prompt_size=errand.prompt_size)
                return completion, read_answer(completion, errand)
        finally:
            errand.sent_at = None

    def _charge(self, errand: Errand, tokens: Tokens | None) -> Usage:
        usage = usage_of(tokens, self.price)
        errand.tab.usage += usage
        self._count_toward_cap(errand, tokens)
        return usage

    def _count_toward_cap(self, errand: Errand, tokens: Tokens | None) -> None:
        """A call that reports no usage, or is cut off, is billed too: it counts at an estimate."""
        counted = usage_of(tokens or estimate_tokens(errand.prompt), self.price)
        errand.tab.on_spend(self.judge.name, _ONE_CALL + counted)

    def _wait_before_retry(
        self, error: JudgeError, errand: Errand, tries: dict[str, int]
    ) -> float | None:
        if error.kind == "rate_limited":
            hint = error.retry_after_seconds
            self._admission.cooldown.start(_COOLDOWN_WITHOUT_HINT_SECONDS if hint is None else hint)
        hinted = error.retry_after_seconds or 0
        if errand.tab.closed or hinted > MAX_WAIT_SECONDS:
            return None
        if self._breaker.is_open and evidence_of(error) == "down":
            return None
        wait = self._retries.wait_before_retry(error, tries)
        return wait if wait is not None and time.monotonic() + wait < errand.tab.deadline else None

    def _settle(self, errand: Errand, error: JudgeError | None) -> None:
        was_open = self._breaker.is_open
        if error is None or evidence_of(error) == "up":
            self._breaker.record_answer()
        elif evidence_of(error) == "none":
            self._breaker.record_nothing()
        elif not errand.is_blamed:
            errand.is_blamed = True
            self._breaker.record_fault(error, now=time.monotonic())
        if self._breaker.is_open != was_open:
            self._watch.breaker_changed(self._breaker.last_fault)


def read_answer(completion: Completion, errand: Errand) -> Reading:
    try:
        if errand.read:
            return errand.read(completion)
        return read_completion(completion, task=errand.task, prompt=errand.prompt)
    except UnreadableError as error:
        raise JudgeError("unreadable", str(error), retry="later") from error


def _unless_done(task: asyncio.Task[object], act: Callable[[], object], *, at: float) -> None:
    alarm = asyncio.get_running_loop().call_later(max(0, at - time.monotonic()), act)
    task.add_done_callback(lambda _: alarm.cancel())
