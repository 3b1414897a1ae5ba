"""The line to one judge: every call to it goes through here, and is guarded and paid for."""

import asyncio
import time
from random import Random

from venire._config.schema import JudgeConfig, Price
from venire._contract.catalog import JudgeHealth
from venire._contract.evaluation import Usage
from venire._engine.admission import MAX_WAIT_SECONDS, Admission
from venire._engine.breaker import Breaker
from venire._engine.errand import Errand
from venire._engine.latency import Patience, UsualLatency
from venire._engine.pricing import cost_usd, estimate_tokens, usage_of
from venire._engine.retries import RetryBudget
from venire._errors import JudgeError
from venire._exchange import Completion, Model, Tokens
from venire._judging.no_quorum import NEEDS_OPERATOR
from venire._judging.panel import Judge
from venire._judging.reading import Reading, read_completion
from venire._judging.reply_text import UnreadableError
from venire._store import Store
from venire._telemetry.judge_watch import JudgeWatch

_ONE_CALL = Usage(calls=1)
_COOLDOWN_WITHOUT_HINT_SECONDS = 0.5
_OVERDUE_WHILE_UNKNOWN_SECONDS = 10.0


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
        self.fingerprint = model.fingerprint
        self.price = price
        self._model = model
        self._watch = watch
        self._breaker = Breaker()
        self._retries = RetryBudget(random)
        self._latency = UsualLatency()
        self._admission = Admission(
            config,
            name=judge.name,
            fingerprint=self.fingerprint,
            # A local model thinks about one prompt at a time; the queue is fairer out here.
            concurrency=1 if judge.local else config.max_concurrency,
            store=store,
        )

    @property
    def background_slots(self) -> int:
        return self._admission.background_slots

    async def ask(self, errand: Errand) -> tuple[Completion, Reading]:
        """Get a readable answer, with retries, or raise `JudgeError`."""
        self._refuse_if_open(errand)
        self._retries.deposit()
        tries: dict[str, int] = {}
        while True:
            await self._admission.enter(errand)
            try:
                answer = await self._call(errand)
            except JudgeError as error:
                wait = self._wait_before_retry(error, errand, tries)
                if wait is None:
                    self._settle(error)
                    raise
            else:
                self._settle(None)
                return answer
            finally:
                self._admission.leave(errand)
            await asyncio.sleep(wait)

    def patience(self, errand: Errand) -> Patience | None:
        """None while the usual latency is unknown; a local judge's depends on its queue."""
        return None if self.judge.local else self._latency.patience(prompt_size=errand.prompt_size)

    def note_left_behind(self, errand: Errand) -> None:
        """Hold an unanswered call against the judge, unless the caller was merely in a hurry."""
        if errand.sent_at is None or self.judge.local:
            return
        patience = self.patience(errand)
        allowed = patience.late if patience else _OVERDUE_WHILE_UNKNOWN_SECONDS
        if time.monotonic() - errand.sent_at > 0.9 * allowed:
            self._settle(JudgeError("timeout", "no answer in time", retry="later"))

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
                    if error.tokens:
                        call.usage = self._charge(errand, error.tokens)
                    raise
                call.usage = self._charge(errand, completion.tokens)
                call.served_model = completion.served_model
                self._latency.record(time.monotonic() - started, prompt_size=errand.prompt_size)
                return completion, read_answer(completion, errand)
        finally:
            errand.sent_at = None

    def _charge(self, errand: Errand, tokens: Tokens | None) -> Usage:
        usage = usage_of(tokens, self.price)
        errand.tab.usage += usage
        # A vendor that reports no usage must not slip under a spend cap.
        counted = usage.cost_usd if tokens else cost_usd(estimate_tokens(errand.prompt), self.price)
        if counted:
            errand.tab.on_spend(counted)
        return usage

    def _wait_before_retry(
        self, error: JudgeError, errand: Errand, tries: dict[str, int]
    ) -> float | None:
        if error.kind == "rate_limited":
            hint = error.retry_after_seconds
            self._admission.cooldown.start(_COOLDOWN_WITHOUT_HINT_SECONDS if hint is None else hint)
        hinted = error.retry_after_seconds or 0
        if errand.tab.closed or hinted > MAX_WAIT_SECONDS:
            return None
        if self._breaker.is_open and _blames_judge(error):
            return None
        wait = self._retries.wait_before_retry(error, tries)
        return wait if wait is not None and time.monotonic() + wait < errand.tab.deadline else None

    def _settle(self, error: JudgeError | None) -> None:
        was_open = self._breaker.is_open
        if error and _blames_judge(error):
            self._breaker.record_fault(error, now=time.monotonic())
        else:
            self._breaker.record_answer()
        if self._breaker.is_open != was_open:
            self._watch.breaker_changed(self._breaker.last_fault)


def read_answer(completion: Completion, errand: Errand) -> Reading:
    try:
        return read_completion(completion, task=errand.task, prompt=errand.prompt)
    except UnreadableError as error:
        raise JudgeError("unreadable", str(error)) from error


def _blames_judge(error: JudgeError) -> bool:
    """A refusal, an unreadable reply or a 429 shows a judge that is up."""
    if error.kind in ("timeout", "unavailable"):
        return error.retry == "later"
    return error.kind in NEEDS_OPERATOR
