"""Tries each judge and Redis for real, and says what to fix."""

import asyncio
import time
from collections.abc import Callable, Hashable
from typing import Any, Literal

from msgspec import Struct, structs

from venire._judges.base import JudgeBackend, JudgeSetup, OutgoingCall, Reading
from venire._panel.item.item import item_of
from venire._panel.panel import Panel
from venire._schema.api.ballots import FailureKind
from venire._schema.api.request import Candidate, EvaluationRequest
from venire._schema.errors import JudgeError
from venire._store import Store

_TIMEOUT_SECONDS = 60
_MAX_ADAPTATIONS = 8
_SUM = "The response is a true sum."
_TRUE, _FALSE = Candidate("2 + 2 = 4"), Candidate("2 + 2 = 5")
# One of each task, with what is right, since a judge may know only one.
_ASKED: dict[str, Any] = {"input": "Write a sum.", "reference": "2 + 2 = 4"}
_EASY: list[tuple[EvaluationRequest, Callable[[object], bool]]] = [
    (EvaluationRequest(task="check", criteria=_SUM, candidates=[_TRUE]), lambda v: v == "pass"),
    (
        EvaluationRequest(task="score", criteria=_SUM, candidates=[_TRUE]),
        lambda v: isinstance(v, float) and v > 3,
    ),
    (
        EvaluationRequest(task="compare", criteria=_SUM, candidates=[_TRUE, _FALSE]),
        lambda v: v == "a",
    ),
    (
        EvaluationRequest(task="classify", labels=("true sum", "false sum"), candidates=[_TRUE]),
        lambda v: v == "true sum",
    ),
]
_HINTS: dict[FailureKind, str] = {
    "timeout": "Check `base_url`, and that the server is not overloaded.",
    "rate_limited": "Try again later, or set `requests_per_minute` below the vendor's limit.",
    "unavailable": "Check `base_url`, `model`, the proxy variables and the vendor's status.",
    "unauthorized": "Put a valid key in {key}.",
    "quota": "Add credit, or raise the spending limit, at the vendor.",
    "retired": "Set `model` to one that the vendor offers to this key.",
    "refused": "The model refuses even a harmless item: choose another.",
    "truncated": "Raise `max_output_tokens`.",
    "too_long": "Raise `context_tokens`, here and on the server.",
    "unreadable": "Choose a model that can reply in JSON.",
}


class Diagnosis(Struct, frozen=True):
    level: Literal["ok", "note", "fault"]
    subject: str
    detail: str


async def check_judge(setup: JudgeSetup, backend: JudgeBackend) -> Diagnosis:
    subject = f"{setup.info.name} ({setup.info.model})"
    # Code may need an input and a reference, and a specialist may have no place for them.
    items = (
        (item_of(structs.replace(request, **more)), right)
        for more in (_ASKED, {})
        for request, right in _EASY
    )
    if not (taken := [each for each in items if not setup.info.cannot_take(each[0])]):
        return Diagnosis("ok", subject, "Loaded. It takes only its own question, so was not asked.")
    item, right = taken[0]
    started, context = time.monotonic(), _OneCall()
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            reading = await backend.ask(item, item.task.orders[0], context)
    except TimeoutError:
        error = JudgeError("timeout", f"no answer in {_TIMEOUT_SECONDS} s")
    except JudgeError as failure:
        error = failure
    else:
        seconds = time.monotonic() - started
        is_right = right(reading.verdict)
        return _answered(setup, subject, context.steps, is_right=is_right, seconds=seconds)
    key = setup.key_variable or "a variable named by `api_key_env`"
    hint = setup.advise(error) or error.advice or _HINTS[error.kind].format(key=key)
    said = f' The server said: "{error.said}"' if error.said else ""
    return Diagnosis("fault", subject, f"{error}.{said} {hint}")


async def check_store(store: Store) -> Diagnosis:
    found = await store.diagnose()
    if found.fault:
        level: Literal["note", "fault"] = "note" if found.writable else "fault"
        return Diagnosis(level, "Redis", f"{found.fault} {found.hint}")
    return Diagnosis("ok", "Redis", f"Version {found.version or 'unknown'} takes writes.")


def check_panel(panel: Panel) -> Diagnosis:
    subject = f"panel {panel.name}"
    if frozenset.intersection(*(judge.kin for judge in panel.pool)):
        return Diagnosis("note", subject, "Its judges are one family. Add another vendor's.")
    terms = f"{len(panel.pool)} judges, {panel.seats} seats, quorum {panel.quorum}."
    return Diagnosis("ok", subject, terms)


class _OneCall:
    """Makes the judge's first call, with no cache or retry. Its other samples share the answer."""

    def __init__(self) -> None:
        self.memo: dict[Hashable, object] = {}
        self.steps: list[JudgeError] = []  # what made the judge step down
        self._answer: asyncio.Task[Reading] | None = None

    async def call(self, call: OutgoingCall) -> Reading:
        self._answer = self._answer or asyncio.create_task(self._send(call))
        return await self._answer

    async def _send(self, call: OutgoingCall) -> Reading:
        """Once, unless the judge steps down, as it would in the service."""
        for _ in range(_MAX_ADAPTATIONS):
            try:
                return call.reading_of(await call.send())
            except JudgeError as error:
                if error.retry != "now":
                    raise
                self.steps.append(error)
        return call.reading_of(await call.send())


def _answered(
    setup: JudgeSetup, subject: str, steps: list[JudgeError], *, is_right: bool, seconds: float
) -> Diagnosis:
    notes = {
        "It did not pass 2 + 2 = 4. If it should have, choose a better judge.": not is_right,
        "Its family is unknown, so it is never recused: set `family`.": not setup.info.families,
        "Its cost is unknown: set `price`.": setup.price is None,
    }
    said = [f"It stepped down, since {step.detail}. {step.advice}".strip() for step in steps]
    said += [note for note, applies in notes.items() if applies]
    detail = " ".join([f"It answered in {seconds:.1f} s.", *said])
    return Diagnosis("note" if said else "ok", subject, detail)
