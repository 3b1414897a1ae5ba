"""What a function and a webhook share: the body that they get, and how their reply is read."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import msgspec

from venire._judges.base import (
    FREE,
    CallContext,
    JudgeSetup,
    OutgoingCall,
    Reading,
    SharedResources,
    estimated_tokens,
)
from venire._judges.claims import all_of, unquoted_vote, whole_reading
from venire._judges.custom.body import body_of
from venire._judges.custom.reply import read_reply
from venire._judges.tables import FOR_CHAT_MODELS, families_in, lacks_task, refuse_keys
from venire._panel.claims.answer import Claim
from venire._panel.claims.sources import TextSpan
from venire._panel.item.item import Item
from venire._panel.panel import JudgeInfo
from venire._schema.api.ballots import Order
from venire._schema.api.claims import ClaimVote
from venire._schema.completion import Completion, Tokens
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import JudgeError

_CLAIMS_AT_ONCE = 16  # each body holds the whole context


class CustomJudge:
    """`send` takes the body as JSON, and returns the reply as JSON."""

    perplexity = None

    def __init__(self, name: str, send: Callable[[bytes], Awaitable[str]], *shape: object) -> None:
        """`shape` is all that decides the replies, so that a changed judge is a new one."""
        self.fingerprint = hashlib.sha256(msgspec.json.encode(shape)).hexdigest()
        self._name, self._send = name, send

    async def ask(self, item: Item, order: Order | None, context: CallContext) -> Reading:
        fields = body_of(item, order, item.rotations.get(self._name, 0))
        if not (answer := item.answer):
            return await self._ask(fields, item, context)
        # Each claim goes as a `check` of its own, so that any such judge can take it.
        fields |= {"answer": fields["candidates"][0]["output"], "reference": None, "persona": None}
        fields.pop("tools", None)
        sources, turns = answer.sources, asyncio.Semaphore(_CLAIMS_AT_ONCE)

        async def vote(claim: Claim) -> ClaimVote:
            async with turns:
                own = fields | {"candidates": [{"output": claim.text}]}
                reading = await self._ask(own, item, context)
                # In a thread, as the claim is compared with every sentence of the context.
                everything = TextSpan(0, len(sources.text))
                return await asyncio.to_thread(unquoted_vote, reading, claim, sources, everything)

        votes = await all_of(map(vote, answer.claims))
        return whole_reading(answer.claims, votes, source="stated")

    async def _ask(self, fields: dict[str, Any], item: Item, context: CallContext) -> Reading:
        body = msgspec.json.encode(fields)
        call = OutgoingCall(
            digest=hashlib.sha256(body).hexdigest(),
            text="",  # no part of the reply reaches a log
            tokens=estimated_tokens(len(body)),
            send=partial(self._complete, body),
            read=partial(read_reply, task=item.task),
        )
        return await context.call(call)

    async def _complete(self, body: bytes) -> Completion:
        return Completion(text=await self._send(body), tokens=Tokens())


def custom_setup(
    name: str,
    config: JudgeConfig,
    open_judge: Callable[[SharedResources], CustomJudge],
    *,
    concurrency: int,
) -> JudgeSetup:
    refuse_keys(config, (*FOR_CHAT_MODELS, "context_tokens", "reads"))
    info = JudgeInfo(
        name=name,
        model=config.model,
        families=families_in(config),
        self_bias=config.self_bias,
        cannot_take=partial(_cannot_take, config=config),
    )
    return JudgeSetup(
        info=info,
        config=config,
        open=open_judge,
        price=FREE,
        concurrency=concurrency,
        key_variable=config.api_key_env,
        advise=_advise,
        abilities=(config.tasks, config.sees_images),
    )


def _advise(error: JudgeError) -> str | None:
    if error.kind == "unreadable":
        return 'Reply like {"verdict": "pass", "confidence": 90}, with `score` for a score.'
    if error.rejected:
        return "Check `base_url` and `headers`, and that the webhook takes this body."
    # Only the doctor's own item can be in this message.
    return f"It said: {error.__cause__}" if error.__cause__ else None


def _cannot_take(item: Item, *, config: JudgeConfig) -> str | None:
    if item.images and not config.sees_images:
        return "cannot see images"
    return lacks_task(item, config=config)
