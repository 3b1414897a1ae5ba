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
    failure,
    in_thread,
)

__all__ = ["venire_evaluator"]


def venire_evaluator(
    *, name: str = "venire", client: Client | None = None, **options: Unpack[JudgeOptions]
) -> Callable[..., Awaitable[list[Evaluation]]]:
    """Return an evaluator that records two scores.

    `name` is the pass or fail, or the score on `scale`, and is left out where there is no verdict.
    `name_status` is always there: `decided`, `abstained` or `failed`.
    """
    question = Question(client, options)

    async def evaluate(
        *, input: Any, output: Any, expected_output: Any = None, **_: Any
    ) -> list[Evaluation]:
        item = {"input": as_input(input), "reference": expected_output}
        try:
            finding = await in_thread(lambda: question.ask(output, **item))
        except VenireError as error:  # Langfuse would log it, and show an item with no scores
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
