"""A scorer for Inspect."""

# Inspect is an extra, so it may be absent when types are checked.
# mypy: allow-untyped-decorators, disable-error-code="import-not-found"

from typing import Any, Unpack

from inspect_ai.model import ChatMessage
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

from venire_client._clients import Client
from venire_client.integrations._question import JudgeOptions, Question, context_in, in_thread

__all__ = ["venire_scorer"]


@scorer(metrics=[mean(), stderr()])
def venire_scorer(
    *, client: Client | None = None, context_key: str | None = None, **options: Unpack[JudgeOptions]
) -> Scorer:
    """Score 1 for a pass and 0 for a fail, or the score on `scale`.

    The sample's target is the reference, and the model under test the author. An abstention and a
    failure are unscored, with the reason `abstained` or `grader_failed`. `context_key` names the
    source passages in the sample's metadata.
    """
    question = Question(client, options)

    async def score(state: TaskState, target: Target) -> Score:
        answer = state.output.completion
        if not isinstance(state.input, str) and any(map(_has_media, state.input)):
            why = "Failed: the input holds audio, video or a document, which no judge would see."
            return Score.unscored(reason="scoring_failed", answer=answer, explanation=why)
        item = {
            "input": state.input if isinstance(state.input, str) else _messages(state.input),
            "reference": _reference(target),
            "context": context_in(state.metadata, context_key),
            "author": state.model.name,
        }
        finding = await in_thread(lambda: question.ask(answer, **item))
        record = {"answer": answer, "explanation": finding.explanation, "metadata": finding.facts}
        if (evaluation := finding.evaluation) is None:
            reason = "abstained" if finding.status == "abstained" else "grader_failed"
            return Score.unscored(reason=reason, **record)
        value = evaluation.verdict if question.is_score else evaluation.passed
        return Score(value=float(value), **record)

    return score


def _has_media(message: ChatMessage) -> bool:
    parts = [] if isinstance(message.content, str) else message.content
    return any(part.type in ("audio", "video", "document") for part in parts)


def _messages(messages: list[ChatMessage]) -> list[dict[str, Any]]:
    return [{"role": m.role, "content": _content(m), **_tool_fields(m)} for m in messages]


def _tool_fields(message: ChatMessage) -> dict[str, Any]:
    if message.role == "tool":
        return {"tool_call_id": message.tool_call_id}
    if message.role != "assistant" or not message.tool_calls:
        return {}
    calls = [
        {"id": call.id, "function": {"name": call.function, "arguments": call.arguments}}
        for call in message.tool_calls
    ]
    return {"tool_calls": calls}


def _content(message: ChatMessage) -> Any:
    if message.role == "tool" and message.error:  # which is all that the model was shown
        return f"Error: {message.error.message}"
    if isinstance(message.content, str):
        return message.content
    parts: list[dict[str, Any]] = []
    for part in message.content:
        if part.type == "text":
            parts.append({"type": "text", "text": part.text})
        elif part.type == "image":
            parts.append({"type": "image_url", "image_url": {"url": part.image}})
    return parts


def _reference(target: Target) -> Any:
    answers = [answer for answer in target if answer]
    return {"any_of": answers} if len(answers) > 1 else next(iter(answers), None)
