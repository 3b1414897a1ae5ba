"""A metric for DeepEval."""

# DeepEval is an extra, so it may be absent when types are checked.
# mypy: allow-subclassing-any, allow-untyped-calls, disable-error-code="import-not-found,override"

from typing import Any, Unpack

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from venire_client._clients import Client
from venire_client.integrations._question import Finding, JudgeOptions, Question, in_thread

__all__ = ["VenireMetric"]


class VenireMetric(BaseMetric):
    """Succeeds only on a pass. The score is 1 or 0, or the score on `scale`.

    An abstention and a failure leave `score` None and set `error`, which begins with `Abstained`
    or `Failed`.
    """

    def __init__(
        self,
        *,
        name: str = "Venire",
        client: Client | None = None,
        _options: JudgeOptions | None = None,
        **options: Unpack[JudgeOptions],
    ) -> None:
        # DeepEval copies a metric for each test case, from attributes named like its parameters.
        self.name = name
        self._options = (_options or {}) | options
        self._question = Question(client, self._options)
        self._question.require_pass_mark()
        self.client = self._question.client
        self.threshold = self._options["pass_mark"] if self._question.is_score else 1.0
        self.evaluation_model = "Venire"
        self.include_reason = True
        self._forget()

    @property
    def __name__(self) -> str:
        return self.name

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        self._forget()
        return self._record(self._ask(test_case))

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float | None:
        self._forget()
        return self._record(await in_thread(lambda: self._ask(test_case)))

    def is_successful(self) -> bool:
        return self.error is None and self.success is True

    def _ask(self, case: LLMTestCase) -> Finding:
        passages = case.retrieval_context or case.context or []
        return self._question.ask(
            case.actual_output,
            input=case.input,
            reference=case.expected_output,
            context=[getattr(passage, "context", passage) for passage in passages] or None,
        )

    def _forget(self) -> None:
        """A metric is reused, and the last case's pass must not outlive it."""
        self.score: float | None = None
        self.error: str | None = None
        self.reason: str | None = None
        self.success = False

    def _record(self, finding: Finding) -> float | None:
        self.reason = finding.explanation
        self.evaluation_cost = finding.facts.get("cost_usd")
        if (evaluation := finding.evaluation) is None:
            self.error = finding.explanation
        else:
            self.success = evaluation.passed
            self.score = float(evaluation.verdict if self._question.is_score else self.success)
        return self.score
