"""What the adapters share: one question, put to the panel about many outputs."""

import asyncio
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from venire_client._clients import Client
from venire_client._errors import PanelError, ProblemError
from venire_client._options import ScoreOptions
from venire_client._outcomes import Evaluation

_T = TypeVar("_T")
_ITEM_FIELDS = ("candidates", "input", "reference", "context")
_ITEM_CODES = ("body_too_large", "limit_exceeded", "malformed_json")


class JudgeOptions(ScoreOptions, total=False):
    """The task is `check`, or `score` with a `scale` or with a `pass_mark` but no `checklist`."""

    author: str | None


@dataclass(frozen=True)
class Finding:
    """What became of one output. `evaluation` is None unless there is a verdict."""

    status: Literal["decided", "abstained", "failed"]
    explanation: str
    facts: dict[str, Any]  # plain JSON, for a tool's metadata
    evaluation: Evaluation | None = None


class Question:
    def __init__(self, client: Client | None, options: JudgeOptions) -> None:
        self.client = client or Client()
        self.options = options
        self.given_options: dict[str, Any] = {k: v for k, v in options.items() if v is not None}
        self._given_client = client
        marks_a_score = options.get("pass_mark") is not None and not options.get("checklist")
        self.is_score = options.get("scale") is not None or marks_a_score

    def __reduce__(self) -> tuple[Any, ...]:
        """A client that came from the environment does so again, so its key is in no pickle."""
        return Question, (self._given_client, self.options)

    def require_pass_mark(self) -> None:
        if self.is_score and self.options.get("pass_mark") is None:
            raise ValueError("With a `scale`, give a `pass_mark`: the score that passes.")

    def evaluate(self, output: Any, **item: Any) -> Evaluation:
        """The question's own options win over what the tool knows of the item."""
        judge: Callable[..., Evaluation] = self.client.score if self.is_score else self.client.check
        return judge(output, **item | self.given_options)

    def ask(self, output: Any, **item: Any) -> Finding:
        """Raise where no output could be judged, so that a wrong key never looks like a run."""
        try:
            evaluation = self.evaluate(output, **item)
        except ProblemError as error:
            if not is_confined_to_item(error):
                raise
            return failure(error)
        return _finding_of(evaluation)


def failure(error: Exception) -> Finding:
    reason = error.code if isinstance(error, ProblemError) else type(error).__name__
    return Finding("failed", f"Failed: {error}", {"status": "failed", "reason": reason})


def context_in(metadata: Mapping[str, Any] | None, key: str | None) -> Any:
    """Raise `ValueError` where it is missing: judging without it would answer another question."""
    if key is None:
        return None
    if (context := (metadata or {}).get(key)) is None:
        raise ValueError(f"The item's metadata has no {key!r}, which `context_key` names.")
    return context


def as_input(value: Any) -> Any:
    """Text and chat messages stay as they are. Any other value is shown as JSON."""
    is_chat = isinstance(value, list) and all(isinstance(m, dict) and "role" in m for m in value)
    if value is None or isinstance(value, str) or is_chat:
        return value
    return json.dumps(value, ensure_ascii=False)


async def in_thread(work: Callable[[], _T]) -> _T:
    """Tools open and close event loops as they please, which pooled connections do not survive.

    A thread for each call leaves the limit on concurrency to the tool.
    """
    pool = ThreadPoolExecutor(1)
    try:
        return await asyncio.wrap_future(pool.submit(work))
    finally:
        pool.shutdown(wait=False)


def _finding_of(evaluation: Evaluation) -> Finding:
    facts = {"evaluation_id": evaluation.id, "cost_usd": evaluation.usage.cost_usd}
    if evaluation.claims:
        facts["supported_share"] = evaluation.supported_share
    if not evaluation.decided:
        reason = evaluation.abstention.reason if evaluation.abstention else evaluation.status
        abstained = {"status": "abstained", "reason": reason}
        return Finding("abstained", evaluation.explain(), abstained | facts)
    decided = {"status": "decided", "confidence": evaluation.confidence}
    return Finding("decided", evaluation.explain(), decided | facts, evaluation)


def is_confined_to_item(error: ProblemError) -> bool:
    if isinstance(error, PanelError):
        return error.code != "judges_misconfigured"
    if error.code == "invalid_request" and error.problem.field == "panel":
        return True  # too few of its judges can take this item, which has an image, say
    return error.code in _ITEM_CODES or (error.problem.field or "").startswith(_ITEM_FIELDS)
