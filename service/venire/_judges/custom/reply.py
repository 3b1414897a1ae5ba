"""Reads the reply of a function or a webhook. As for a chat model, nothing is guessed."""

from typing import Any

import msgspec

from venire._judges.base import Reading
from venire._judges.llm.reading import read_confidence, tidy
from venire._panel.reply_text import UnreadableError
from venire._panel.tasks import Task
from venire._schema.completion import Completion

_DECODER = msgspec.json.Decoder(dict[str, Any])


def read_reply(completion: Completion, *, task: Task) -> Reading:
    try:
        reply = _DECODER.decode(completion.text)
    except (msgspec.DecodeError, RecursionError):
        raise UnreadableError("the reply is not a JSON object") from None
    if task.verdict_key not in reply:
        raise UnreadableError(f"the reply has no `{task.verdict_key}`")
    verdict, said = task.read_verdict(reply[task.verdict_key]), reply.get("justification")
    return Reading(
        verdict=verdict,
        confidence=0.0 if verdict is None else _confidence(reply.get("confidence")),
        source="stated",
        justification=tidy(said) if isinstance(said, str) else None,
    )


def _confidence(value: Any) -> float:
    """Code often gives a probability, so 1.0 is certain. A bare 1 could be on either scale."""
    if value is None:
        raise UnreadableError("the reply has no `confidence`, a number from 0 to 100")
    if isinstance(value, float) and 0 <= value <= 1:
        return round(value, 6)
    if str(value).strip() == "1":
        raise UnreadableError("a confidence of 1 may mean certain, or 1 in 100: give 100")
    return read_confidence(value)
