"""What encoders and trained judges share: a call that gives odds, and how those are read."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import msgspec

from venire._judges.base import (
    FREE,
    JudgeBackend,
    JudgeSetup,
    OutgoingCall,
    Reading,
    SharedResources,
)
from venire._judges.tables import FOR_CHAT_MODELS, families_in, refuse_keys
from venire._panel.item.item import Item
from venire._panel.panel import JudgeInfo
from venire._panel.tally import DIGITS
from venire._panel.tasks import Task
from venire._panel.tasks.shapes import Categorical, Numeric, TwoSided
from venire._schema.api.ballots import Verdict
from venire._schema.completion import Completion, Tokens
from venire._schema.config.tables import JudgeConfig

_FOR_SERVERS = ("base_url", "api_key_env", "headers", "sees_images")
_CONCURRENCY = 64  # enough to fill a batch
_TIMEOUT_SECONDS = 600.0

Odds = tuple[Sequence[float], str]  # for each of `outcomes_of`, and what they rest on


def outcomes_of(task: Task) -> tuple[Verdict, ...]:
    match shape := task.shape:
        case TwoSided():
            return shape.verdicts
        case Numeric():
            return tuple(map(float, task.wording.steps))
        case Categorical():
            return shape.labels


def verdict_of(odds: Sequence[float], task: Task) -> tuple[Verdict | None, float]:
    if isinstance(task.shape, Numeric):
        return task.read_odds(odds)
    best = max(range(len(odds)), key=odds.__getitem__)
    return outcomes_of(task)[best], odds[best]


def call_for_odds(
    asked: object, compute: Callable[[], Awaitable[Odds]], task: Task, *, by: str | None = None
) -> OutgoingCall:
    """`asked` is all that `compute` reads of the item, and `by` the model that serves it."""

    async def send() -> Completion:
        text = msgspec.json.encode(await compute()).decode()
        return Completion(text=text, tokens=Tokens(), served_model=by)

    digest = hashlib.sha256(msgspec.msgpack.encode((task.name, outcomes_of(task), asked)))
    return OutgoingCall(
        digest=digest.hexdigest(),
        text="",
        tokens=Tokens(),
        send=send,
        read=partial(_read, task=task),
    )


def odds_setup(
    name: str,
    config: JudgeConfig,
    open_judge: Callable[[SharedResources], JudgeBackend],
    cannot_take: Callable[[Item], str | None],
) -> JudgeSetup:
    refuse_keys(config, (*_FOR_SERVERS, *FOR_CHAT_MODELS))
    info = JudgeInfo(
        name=name,
        model=config.model,
        # A folder's name, such as `gpt-answers`, says nothing of the model in it.
        families=families_in(config) if config.family else frozenset(),
        self_bias=config.self_bias,
        cannot_take=lambda item: "cannot see images" if item.images else cannot_take(item),
    )
    return JudgeSetup(
        info=info,
        config=config,
        open=open_judge,
        price=FREE,
        concurrency=config.max_concurrency or _CONCURRENCY,
        timeout_seconds=_TIMEOUT_SECONDS,
        hedges=False,  # its latency depends on its queue
        abilities=config.tasks,
    )


def _read(completion: Completion, *, task: Task) -> Reading:
    odds, basis = msgspec.json.decode(completion.text, type=tuple[list[float], str])
    verdict, confidence = verdict_of(odds, task) if odds else (None, 0.0)
    return Reading(
        verdict=verdict, confidence=round(confidence, DIGITS), source="tokens", justification=basis
    )
