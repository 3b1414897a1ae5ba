"""Tries each judge and Redis for real, and says what to mend."""

import asyncio
import time
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from venire._contract.ballots import FailureKind
from venire._contract.request import Candidate, EvaluationRequest
from venire._errors import JudgeError
from venire._exchange import Completion, Model, Prompt
from venire._judging.item import item_of
from venire._judging.panel import Panel
from venire._judging.questions import hindrance, question_for
from venire._judging.reply_text import UnreadableError
from venire._settings import JudgeSetup
from venire._store import Store

_TIMEOUT_SECONDS = 60
_MAX_ADAPTATIONS = 8
_SUM = "The response is a true sum."
_TRUE, _FALSE = Candidate("2 + 2 = 4"), Candidate("2 + 2 = 5")
# One of each task, with what is right, since a specialist may know only one.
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
]
_MENDS: dict[FailureKind, str] = {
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


class Finding(Struct, frozen=True):
    level: Literal["ok", "note", "fault"]
    subject: str
    detail: str


async def check_judge(setup: JudgeSetup, model: Model) -> Finding:
    subject = f"{setup.judge.name} ({setup.judge.model})"
    items = ((item_of(request), right) for request, right in _EASY)
    item, right = next(each for each in items if not hindrance(each[0], setup.judge))
    question = question_for(item, setup.judge, item.task.orders[0])
    started = time.monotonic()
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            completion = await _complete(model, question.prompt)
        verdict = question.read(completion).verdict
    except TimeoutError:
        error = JudgeError("timeout", f"no answer in {_TIMEOUT_SECONDS} s")
    except UnreadableError as unreadable:
        error = JudgeError("unreadable", str(unreadable))
    except JudgeError as failure:
        error = failure
    else:
        return _answered(
            setup, subject, is_right=right(verdict), seconds=time.monotonic() - started
        )
    key = (setup.endpoint and setup.endpoint.key_variable) or "a variable named by `api_key_env`"
    return Finding("fault", subject, f"{error}. {_MENDS[error.kind].format(key=key)}")


async def check_store(store: Store) -> Finding:
    found = await store.diagnose()
    if found.fault:
        level: Literal["note", "fault"] = "note" if found.writable else "fault"
        return Finding(level, "Redis", f"{found.fault} {found.mend}")
    return Finding("ok", "Redis", f"Version {found.version or 'unknown'} takes writes.")


def check_panel(panel: Panel) -> Finding:
    subject = f"panel {panel.name}"
    if frozenset.intersection(*(judge.kin for judge in panel.pool)):
        return Finding("note", subject, "Its judges are one family. Add another vendor's.")
    terms = f"{len(panel.pool)} judges, {panel.seats} seats, quorum {panel.quorum}."
    return Finding("ok", subject, terms)


async def _complete(model: Model, prompt: Prompt) -> Completion:
    """One call, unless the model turns down a parameter: the service would leave it out too."""
    for _ in range(_MAX_ADAPTATIONS):
        try:
            return await model.complete(prompt)
        except JudgeError as error:
            if error.retry != "now":
                raise
    return await model.complete(prompt)


def _answered(setup: JudgeSetup, subject: str, *, is_right: bool, seconds: float) -> Finding:
    notes = {
        "It did not pass 2 + 2 = 4: choose a stronger model.": not is_right,
        "Its family is unknown, so it is never recused: set `family`.": not setup.judge.families,
        "Its cost is unknown: set `price`.": setup.price is None,
    }
    said = [note for note, applies in notes.items() if applies]
    detail = " ".join([f"It answered in {seconds:.1f} s.", *said])
    return Finding("note" if said else "ok", subject, detail)
