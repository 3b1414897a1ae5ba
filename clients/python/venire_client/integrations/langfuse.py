"""An evaluator for Langfuse's experiments."""

# Langfuse is an extra, so it may be absent when types are checked.
# mypy: disable-error-code="import-not-found"

from collections.abc import Awaitable, Callable
from typing import Any, Unpack

from langfuse import Evaluation

from venire_client._clients import Client
from venire_client._errors import VenireError
from venire_client.integrations._question import (
    JudgeOptions,
    Question,
    as_input,
    context_in,
    failure,
    in_thread,
)

__all__ = ["venire_evaluator"]

_MEDIA = "@@@langfuseMedia:"


def venire_evaluator(
    *,
    name: str = "venire",
    client: Client | None = None,
    context_key: str | None = None,
    **options: Unpack[JudgeOptions],
) -> Callable[..., Awaitable[list[Evaluation]]]:
    """Return an evaluator that records two scores.

    `name` is the pass or fail, or the score on `scale`, and is left out where there is no verdict.
    `name_status` is always there: `decided`, `abstained` or `failed`. `context_key` names the
    source passages in the item's metadata.
    """
    question = Question(client, options)

    async def evaluate(
        *, input: Any, output: Any, expected_output: Any = None, metadata: Any = None, **_: Any
    ) -> list[Evaluation]:
        try:
            if _MEDIA in str([input, output, expected_output]):
                raise ValueError("The item refers to media in Langfuse, which no judge would see.")
            item = {"input": as_input(input), "reference": expected_output}
            item["context"] = context_in(metadata, context_key)
            finding = await in_thread(lambda: question.ask(output, **item))
        except (VenireError, TypeError, ValueError) as error:
            # Langfuse would only log it, and show an item with no scores.
            finding = failure(error)
        record: dict[str, Any] = {"comment": finding.explanation, "metadata": finding.facts}
        status = Evaluation(
            name=f"{name}_status", value=finding.status, data_type="CATEGORICAL", **record
        )
        if (evaluation := finding.evaluation) is None:
            return [status]
        if question.is_score:
            score = Evaluation(name=name, value=evaluation.verdict, data_type="NUMERIC", **record)
        else:
            score = Evaluation(name=name, value=evaluation.passed, data_type="BOOLEAN", **record)
        return [score, status]

    return evaluate
