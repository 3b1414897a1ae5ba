"""The methods that judge one item."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from venire_client._connection import Connection
from venire_client._options import CheckOptions, Options, ScoreOptions
from venire_client._outcomes import Evaluation
from venire_client._plans import Plan, operation
from venire_client._wire import decode, json_body

_Authors = Sequence[str | None] | None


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

    def _evaluate(self, request: Mapping[str, Any]) -> Plan[Evaluation[Any]]:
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
    pairs = zip(outputs, authors, strict=True)
    candidates = [{"output": output, "author": author} for output, author in pairs]
    return dict(task=task, candidates=candidates, **options)
