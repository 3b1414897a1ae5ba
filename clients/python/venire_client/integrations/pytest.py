"""An assertion for pytest, which prints the judges' justifications where it fails."""

from contextlib import nullcontext
from typing import Any, Unpack

from venire_client._clients import Client
from venire_client._errors import AbstainedError
from venire_client._outcomes import Evaluation
from venire_client.integrations._question import JudgeOptions, Question

__all__ = ["assert_passes"]


def assert_passes(
    output: Any, *, client: Client | None = None, **options: Unpack[JudgeOptions]
) -> Evaluation:
    """Return only on a pass.

    A fail raises `AssertionError`, an abstention `AbstainedError`, and a failure its own error:
    so `xfail(raises=AssertionError)` never excuses an outage.
    """
    __tracebackhide__ = True
    with nullcontext(client) if client else Client() as connected:
        question = Question(connected, options)
        question.require_pass_mark()
        evaluation = question.evaluate(output)
    if not evaluation.decided:
        raise AbstainedError(evaluation.explain(), abstention=evaluation.abstention)
    if not evaluation.passed:
        raise AssertionError(evaluation.explain())
    return evaluation
