"""What `evaluate_many` returns: one result for each row, which turn back into a frame."""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Literal, overload

import msgspec
from msgspec import Struct

from venire._schema.api.ballots import FailureBallot, PanelVerdict
from venire._schema.api.evaluation import Evaluation, Usage
from venire._schema.errors import ProblemError

# Each column's type in pandas and in Polars, so that a column of nulls keeps its type.
_TEXT, _NUMBER = ("string", "String"), ("float64", "Float64")
_COLUMNS = {
    "custom_id": _TEXT,
    "status": _TEXT,
    "verdict": (None, None),  # it depends on the task
    "confidence": _NUMBER,
    "score": _NUMBER,
    "passed": ("boolean", "Boolean"),
    "reason": _TEXT,
    "detail": _TEXT,
    "cost_usd": _NUMBER,
}


class RowResult(Struct, frozen=True, kw_only=True):
    """One row's outcome. It has either an `evaluation` or an `error`."""

    custom_id: str | None = None
    evaluation: Evaluation | None = None
    error: ProblemError | None = None

    @property
    def status(self) -> Literal["decided", "abstained", "failed"]:
        return self.evaluation.status if self.evaluation else "failed"

    @property
    def verdict(self) -> PanelVerdict | None:
        """None unless `status` is `decided`."""
        return self.evaluation.verdict if self.evaluation else None

    @property
    def usage(self) -> Usage:
        outcome = self.evaluation or self.error
        return (outcome and outcome.usage) or Usage()


class Results(Sequence[RowResult]):
    """The rows' results, in the order of the rows."""

    def __init__(self, results: Sequence[RowResult], *, pandas_index: Any = None) -> None:
        self._results = results
        self._pandas_index = pandas_index

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, index: int) -> RowResult: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[RowResult]: ...
    def __getitem__(self, index: int | slice) -> RowResult | Sequence[RowResult]:
        return self._results[index]

    def __repr__(self) -> str:
        return f"<Results: {describe_counts(Counter(each.status for each in self))}>"

    @property
    def usage(self) -> Usage:
        """What all the rows spent, failed ones included."""
        return sum((each.usage for each in self), Usage())

    def to_pandas(self) -> Any:
        """Return a pandas frame. If the rows were one, it has their index."""
        types = {name: kind for name, (kind, _) in _COLUMNS.items() if kind}
        frame = import_module("pandas").DataFrame(self._columns(), index=self._pandas_index)
        return frame.astype(types)

    def to_polars(self) -> Any:
        """Return a Polars frame. A column has one type, so verdicts of mixed tasks become text."""
        polars, columns = import_module("polars"), self._columns()
        if len({type(each) for each in columns["verdict"] if each is not None}) > 1:
            columns["verdict"] = [_as_text(each) for each in columns["verdict"]]
        types = {name: getattr(polars, kind) for name, (_, kind) in _COLUMNS.items() if kind}
        return polars.DataFrame(columns, schema_overrides=types)

    def _columns(self) -> dict[str, list[Any]]:
        rows = [_cells(each) for each in self]
        return {name: [row.get(name) for row in rows] for name in _COLUMNS}


def describe_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[each]:,} {each}" for each in ("decided", "abstained", "failed"))


def causes_of(error: ProblemError) -> list[str]:
    """Why each judge failed. An error's own `detail` gives only the kind of failure."""
    failures = (ballot for ballot in error.ballots or () if isinstance(ballot, FailureBallot))
    return list(dict.fromkeys(f"{ballot.judge}: {ballot.detail}." for ballot in failures))


def _cells(result: RowResult) -> dict[str, object]:
    cells: dict[str, object] = {
        "custom_id": result.custom_id,
        "status": result.status,
        "verdict": result.verdict,
        "cost_usd": result.usage.cost_usd,
    }
    if error := result.error:
        cells |= {"reason": error.code, "detail": " ".join([error.detail, *causes_of(error)])}
    if evaluation := result.evaluation:
        cells |= {"confidence": evaluation.confidence, "passed": _passed(evaluation)}
        if evaluation.score:
            cells["score"] = evaluation.score.adjusted
        if abstention := evaluation.abstention:
            cells |= {"reason": abstention.reason, "detail": abstention.detail}
    return cells


def _passed(evaluation: Evaluation) -> bool | None:
    if evaluation.task == "check" and evaluation.verdict is not None:
        return evaluation.verdict == "pass"
    return None if evaluation.passed is msgspec.UNSET else evaluation.passed


def _as_text(verdict: object) -> str | None:
    if verdict is None or isinstance(verdict, str):
        return verdict
    return msgspec.json.encode(verdict).decode()
