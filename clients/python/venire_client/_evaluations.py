"""The methods that judge one item."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from msgspec import field

from venire_client._connection import Connection
from venire_client._errors import AbstainedError
from venire_client._evidence import Reply
from venire_client._options import CheckOptions, Options, ScoreOptions
from venire_client._outcomes import Evaluation
from venire_client._plans import Plan, operation
from venire_client._values import is_missing
from venire_client._wire import decode, json_body

_Authors = Sequence[str | None] | None
_ITEM_FIELDS = ("input", "reference", "context", "persona")  # which a table's cell may lack


class PromptfooGrade(Reply, frozen=True, kw_only=True):
    passed: bool = field(name="pass")
    score: float
    reason: str
    status: str
    evaluation_id: str


class Evaluations:
    _connection: Connection

    @operation
    def check(
        self, output: Any, *, author: str | None = None, **options: Unpack[CheckOptions]
    ) -> Plan[Evaluation[Literal["pass", "fail"]]]:
        """Ask whether one output passes. `author` is the model that wrote it."""
        return self._evaluate(_request("check", [output], [author], options))

    @operation
    def score(
        self, output: Any, *, author: str | None = None, **options: Unpack[ScoreOptions]
    ) -> Plan[Evaluation[float]]:
        """Ask for one output's score on `scale`, by default from 1 to 5."""
        return self._evaluate(_request("score", [output], [author], options))

    @operation
    def score_together(
        self, outputs: Sequence[Any], *, authors: _Authors = None, **options: Unpack[ScoreOptions]
    ) -> Plan[Evaluation[list[float]]]:
        """Ask for the scores of 2 to 8 outputs, in one call to each judge. See `candidates`."""
        if isinstance(outputs, str | Mapping) or len(outputs) < 2:
            raise TypeError("`outputs` takes a list of two or more outputs.")
        return self._evaluate(_request("score", outputs, authors, options))

    @operation
    def compare(
        self, a: Any, b: Any, *, authors: _Authors = None, **options: Unpack[Options]
    ) -> Plan[Evaluation[Literal["a", "b", "tie"]]]:
        """Ask which of two outputs is better."""
        return self._evaluate(_request("compare", [a, b], authors, options))

    @operation
    def classify(
        self,
        output: Any,
        *,
        labels: Sequence[str] | None = None,
        author: str | None = None,
        **options: Unpack[Options],
    ) -> Plan[Evaluation[str]]:
        """Ask which of `labels` fits one output. A `calibration` supplies its own."""
        return self._evaluate(
            _request("classify", [output], [author], options) | {"labels": labels}
        )

    @operation
    def rank(
        self, outputs: Sequence[Any], *, authors: _Authors = None, **options: Unpack[Options]
    ) -> Plan[Evaluation[list[int]]]:
        """Ask for the indexes of 3 to 8 outputs, best first. `places` shows any ties."""
        if isinstance(outputs, str | Mapping):
            raise TypeError("`outputs` takes a list of outputs.")
        return self._evaluate(_request("rank", outputs, authors, options))

    @operation
    def evaluate(self, request: Mapping[str, Any]) -> Plan[Evaluation]:
        """Send a request as it stands, even with fields that this client does not know."""
        return self._evaluate(request)

    @operation
    def grade_for_promptfoo(
        self, /, call: Mapping[str, Any], **query: str | float | None
    ) -> Plan[PromptfooGrade]:
        """Pass on a call of promptfoo's webhook. An abstention raises `AbstainedError`."""
        path, body = "/v1/integrations/promptfoo", json_body(call)
        response = yield from self._connection.call(
            "POST", path, query=query, body=body, also_accepted=409
        )
        if (grade := decode(response, PromptfooGrade)).status != "decided":
            raise AbstainedError(grade.reason)
        return grade

    def _evaluate(self, request: Mapping[str, Any]) -> Plan[Evaluation[Any]]:
        if request.get("sample_rate") not in (None, 1):
            raise TypeError("With `sample_rate` there may be no verdict: use `submit_evaluation`.")
        seconds = request.get("timeout_seconds")
        response = yield from self._connection.call(
            "POST",
            "/v1/evaluations",
            body=json_body(request),
            # Any other value is for the service to refuse.
            deadline_seconds=seconds if isinstance(seconds, int | float) and seconds > 0 else None,
        )
        return decode(response, Evaluation)


def _request(
    task: str, outputs: Sequence[Any], authors: _Authors, options: Mapping[str, Any]
) -> dict[str, Any]:
    authors = [None] * len(outputs) if authors is None else authors
    if isinstance(authors, str) or len(authors) != len(outputs):
        raise ValueError("`authors` takes one name, or None, for each output.")
    pairs = zip(outputs, (None if is_missing(each) else each for each in authors), strict=True)
    options = {k: v for k, v in options.items() if not (k in _ITEM_FIELDS and is_missing(v))}
    candidates = [{"output": output, "author": author} for output, author in pairs]
    return dict(task=task, candidates=candidates, **options)
