"""The little that reports need of each batch row. Loads no NumPy."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from statistics import fmean
from typing import Any, Literal, NamedTuple, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from venire._contract.ballots import Verdict, VoteBallot
from venire._contract.evaluation import Evaluation, Usage
from venire._contract.problem import Problem
from venire._contract.request import DEFAULT_SCALE, EvaluationRequest, TaskName
from venire._reports.labels import read_label
from venire._reports.style import measure_style

__all__ = [
    "COMPARISON",
    "UNRATED_TASKS",
    "Measure",
    "ReportRow",
    "RowStatus",
    "measure_of",
    "read_label",
    "report_row",
]

Sampling = Literal["random", "targeted"]
RowStatus = Literal["decided", "abstained", "failed", "pending"]

_MAX_VALUE_CHARACTERS = 100
_WORTH = {"pass": 1.0, "fail": 0.0, "a": 1.0, "tie": 0.5, "b": 0.0}
UNRATED_TASKS: tuple[TaskName, ...] = ("classify", "rank")


class Measure(NamedTuple):
    """A task on a scale. Only rows of one measure may be averaged."""

    task: TaskName
    low: float
    high: float

    @property
    def has_rate(self) -> bool:
        return self.task not in UNRATED_TASKS

    def share(self, verdict: Verdict) -> float:
        """Place a verdict, label or score between 0 (the worst) and 1 (the best)."""
        if isinstance(verdict, str):
            return _WORTH[verdict]
        return min(max((verdict - self.low) / (self.high - self.low), 0.0), 1.0)

    def on_scale(self, share: float) -> float:
        return round(self.low + float(share) * (self.high - self.low), 12)


COMPARISON = Measure("compare", 0.0, 1.0)


class ReportRow(Struct, frozen=True, kw_only=True, array_like=True, gc=False):
    """Stored by position: add a field only at the end, with a default.

    A report holds every row at once, so what it reads only in passing stays packed as bytes.
    """

    line: int
    custom_id: str | None = None
    group: str | None = None
    label: Verdict | None = None
    random_label: bool = False
    task: TaskName | None = None
    scale: tuple[float, float] | None = None
    status: RowStatus = "pending"
    verdict: Verdict | None = None
    score: float | None = None
    reason: str | None = None  # why it abstained, or its error code
    author_a: str | None = None
    author_b: str | None = None
    digest: int | None = None
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0
    packed_style: bytes = b""
    packed_votes: bytes = b""
    packed_metadata: bytes = b""
    pass_mark: float | None = None  # the row is then a `check`, of whether its score reaches it
    packed_warnings: bytes = b""

    @property
    def measure(self) -> Measure | None:
        """None for a row too malformed to tell."""
        return None if self.task is None else Measure(self.task, *(self.scale or (0.0, 1.0)))

    @property
    def votes(self) -> dict[str, float]:
        """Each judge's vote as a share of the scale, averaged over the orders it saw."""
        return msgspec.msgpack.decode(self.packed_votes) if self.packed_votes else {}

    @property
    def metadata(self) -> dict[str, str]:
        """The scalar values, as text."""
        return msgspec.msgpack.decode(self.packed_metadata) if self.packed_metadata else {}

    @property
    def warnings(self) -> list[str]:
        """Each code once."""
        return self.packed_warnings.decode().split()

    @property
    def usage(self) -> Usage:
        return Usage(self.calls, self.input_tokens, self.output_tokens, self.cost_usd)

    def judged(self, evaluation: Evaluation) -> Self:
        """Return the row with this outcome. What earlier attempts spent stays counted."""
        verdict = _verdict(evaluation)
        score = evaluation.score.adjusted if evaluation.score else None
        if self.pass_mark is not None and score is not None:
            score = float(score >= self.pass_mark)
        if evaluation.checklist and self.task == "check":
            score = _WORTH.get(str(verdict))
        return replace(
            self._having_spent(evaluation.usage),
            status=evaluation.status,
            verdict=verdict,
            score=score,
            reason=evaluation.abstention.reason if evaluation.abstention else None,
            packed_votes=_pack(_votes(evaluation, self)),
            packed_warnings=" ".join(sorted({w.code for w in evaluation.warnings})).encode(),
        )

    def failed(self, problem: Problem) -> Self:
        """Return the row with this error. What earlier attempts spent stays counted."""
        return replace(
            self._having_spent(problem.usage or Usage()),
            status="failed",
            verdict=None,
            score=None,
            reason=problem.code,
            packed_votes=b"",
            packed_warnings=b"",
        )

    def _having_spent(self, usage: Usage) -> Self:
        return replace(self, **msgspec.structs.asdict(self.usage + usage))


def report_row(
    request: EvaluationRequest | None,
    *,
    line: int,
    custom_id: str | None = None,
    group: str | None = None,
    label: Verdict | None = None,
    sampling: Sampling = "random",
) -> ReportRow:
    """Return a pending row. `request` is None for a malformed line; `label` is `read_label`'s."""
    row = ReportRow(line=line, custom_id=custom_id, group=group or None)
    if request is None:
        return row
    row = replace(row, packed_metadata=_pack(_scalars(request.metadata)))
    scale = (request.scale or DEFAULT_SCALE) if request.task == "score" else None
    if scale and scale[0] >= scale[1]:
        return row
    if request.task == "compare" and len(request.candidates) == 2:
        a, b = request.candidates
        style = measure_style(a.output) + measure_style(b.output)
        row = replace(row, author_a=a.author or None, author_b=b.author or None, packed_style=style)
    measure, mark = measure_of(request.task, scale, request.pass_mark), None
    if scale and (mark := request.pass_mark) is not None and isinstance(label, int | float):
        label = _marked(label, mark)
    return replace(
        row,
        pass_mark=mark,
        label=label,
        random_label=label is not None and sampling == "random",
        task=measure.task,
        scale=scale if mark is None else None,
        digest=_digest(request, scale),
    )


def measure_of(task: TaskName, scale: Sequence[float] | None, pass_mark: float | None) -> Measure:
    """Whoever sets a mark asks what passes, so such scores count toward a pass rate."""
    if task == "score" and pass_mark is None:
        return Measure(task, *(scale or DEFAULT_SCALE))
    return Measure("check" if task == "score" else task, 0.0, 1.0)


def _verdict(evaluation: Evaluation) -> Verdict | None:
    if isinstance(evaluation.passed, bool):
        return "pass" if evaluation.passed else "fail"
    if evaluation.verdict is not None and evaluation.places:
        return ">".join("=".join(map(str, place)) for place in evaluation.places)
    return None if isinstance(evaluation.verdict, list) else evaluation.verdict


def _marked(score: Verdict, mark: float | None) -> Verdict:
    return score if mark is None else "pass" if float(score) >= mark else "fail"


def _votes(evaluation: Evaluation, row: ReportRow) -> dict[str, float]:
    """On a checklist, no judge votes on the whole."""
    if not (measure := row.measure) or not measure.has_rate or evaluation.checklist:
        return {}
    shares = defaultdict(list)
    for ballot in evaluation.ballots:
        if isinstance(ballot, VoteBallot):
            shares[ballot.judge].append(measure.share(_marked(ballot.verdict, row.pass_mark)))
    orders = 2 if measure.task == "compare" else 1
    return {judge: fmean(cast) for judge, cast in shares.items() if len(cast) >= orders}


def _scalars(metadata: dict[str, Any]) -> dict[str, str]:
    return {
        key: _shortened(value if isinstance(value, str) else msgspec.json.encode(value).decode())
        for key, value in metadata.items()
        if isinstance(value, str | int | float)
    }


def _shortened(text: str) -> str:
    """Cut a long value, keeping apart those that only begin alike."""
    if len(text) <= _MAX_VALUE_CHARACTERS:
        return text
    return f"{text[:_MAX_VALUE_CHARACTERS]}… {blake2b(text.encode(), digest_size=4).hexdigest()}"


def _digest(request: EvaluationRequest, scale: tuple[float, float] | None) -> int:
    question = (request.task, scale, request.input, request.criteria, request.persona)
    evidence = (request.reference, request.context, [each.output for each in request.candidates])
    standard = (request.rubric, request.labels, request.checklist)
    content = msgspec.json.encode((question, standard, evidence), order="sorted")
    return int.from_bytes(blake2b(content, digest_size=7).digest())


def _pack(mapping: dict[str, Any]) -> bytes:
    return msgspec.msgpack.encode(mapping) if mapping else b""
