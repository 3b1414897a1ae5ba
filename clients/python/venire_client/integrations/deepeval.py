"""A metric for DeepEval."""

# DeepEval is an extra, so it may be absent when types are checked.
# mypy: allow-subclassing-any, allow-untyped-calls, disable-error-code="import-not-found,override"

import re
import uuid
from typing import Any, Unpack

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase, MLLMImage

from venire_client._clients import Client
from venire_client.integrations._question import Finding, JudgeOptions, Question, failure, in_thread

__all__ = ["VenireMetric"]

_ATTACHMENT = re.compile(r"(\[DEEPEVAL:(?:IMAGE|PDF):.*?\])")
# DeepEval takes any other id for a path, and a model's output must not get a file read.
_ATTACHED_IMAGE = re.compile(r"\[DEEPEVAL:IMAGE:[0-9a-f]{32}\]")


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
        # DeepEval's cache compares this. It must never match: only the service's own cache knows
        # when a panel, a rubric or a calibration has changed.
        self.criteria = f"Venire {uuid.uuid4()}"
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
        # A search that found nothing is judged as such, not against the ideal `context`.
        sources = case.context if case.retrieval_context is None else case.retrieval_context
        passages = [getattr(p, "context", p) for p in sources or []]
        try:
            if any(map(_ATTACHMENT.search, passages)):
                raise ValueError("A source passage holds an image or a PDF, which no judge sees.")
            output = _with_images(case.actual_output, role="assistant")
            item = {
                "input": _with_images(case.input, role="user"),
                "reference": _with_images(case.expected_output, role="assistant"),
            }
        except ValueError as error:
            return failure(error)
        return self._question.ask(output, context=None if sources is None else passages, **item)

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


def _with_images(text: str | None, *, role: str) -> Any:
    """DeepEval leaves a placeholder in the text for each image. Judges need the image itself."""
    if not text or not _ATTACHMENT.search(text):
        return text
    return [{"role": role, "content": [_part(each) for each in _ATTACHMENT.split(text) if each]}]


def _part(piece: str) -> dict[str, Any]:
    if not _ATTACHMENT.fullmatch(piece):
        return {"type": "text", "text": piece}
    if not _ATTACHED_IMAGE.fullmatch(piece):
        raise ValueError(f"{piece} is not an attached image, so no judge would see it.")
    # DeepEval declares this static method without saying so.
    [image] = MLLMImage.parse_multimodal_string(piece)  # type: ignore[arg-type, unused-ignore]
    return {"type": "image_url", "image_url": {"url": image.as_data_uri() or image.url}}
