"""The little that reports need of each batch row. Loads no NumPy."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from statistics import fmean
from typing import Any, Literal, NamedTuple, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from venire._panel.tasks import SHAPES
from venire._panel.tasks.check import Check
from venire._panel.tasks.shapes import Categorical, Numeric, TwoSided
from venire._schema.api.ballots import Verdict, VoteBallot
from venire._schema.api.evaluation import Evaluation, Usage
from venire._schema.api.problem import Problem
from venire._schema.api.report import RateKind
from venire._schema.api.request import DEFAULT_SCALE, EvaluationRequest, TaskName
from venire._stats.rates.style import measure_style

Sampling = Literal["random", "targeted"]
RowStatus = Literal["decided", "abstained", "failed", "pending"]

_MAX_VALUE_CHARACTERS = 100
UNRATED_TASKS = tuple(task for task, shape in SHAPES.items() if isinstance(shape, Categorical))


class Measure(NamedTuple):
    """A task on a scale. Only rows of one measure may be averaged."""

    task: TaskName
    low: float
    high: float

    @property
    def has_rate(self) -> bool:
        return self.task not in UNRATED_TASKS

    @property
    def kind(self) -> RateKind:
        if isinstance(shape := SHAPES[self.task], Numeric):
            return "mean_score"
        return "win_rate" if shape.mirrors else "pass_rate"

    def share(self, verdict: Verdict) -> float:
        """Place a verdict, label or score between 0 (the worst) and 1 (the best)."""
        if isinstance(verdict, str):
            shape = SHAPES[self.task]  # a score's label is pass or fail under a `must_pass`
            return (shape if isinstance(shape, TwoSided) else Check.shape).share(verdict)
        return min(max((verdict - self.low) / (self.high - self.low), 0.0), 1.0)

    def on_scale(self, share: float) -> float:
        return round(self.low + float(share) * (self.high - self.low), 12)


COMPARISON = Measure("compare", 0.0, 1.0)


class CriterionVerdict(NamedTuple):
    verdict: Verdict | None = None
    reason: str | None = None  # why the panel abstained


_CRITERIA = msgspec.msgpack.Decoder(dict[str, CriterionVerdict])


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
    packed_criteria: bytes | None = None  # None where unknown: malformed, or stored by 0.1.0
    learnt_label: bool = False  # a trained judge on its panel learnt from this row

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
    def criteria(self) -> dict[str, CriterionVerdict]:
        return _CRITERIA.decode(self.packed_criteria) if self.packed_criteria else {}

    @property
    def is_judged(self) -> bool:
        return self.status in ("decided", "abstained")

    @property
    def usage(self) -> Usage:
        return Usage(self.calls, self.input_tokens, self.output_tokens, self.cost_usd)

    def on_criterion(self, name: str) -> Self | None:
        """Return the row as if this were all that it asked. None if it does not ask this."""
        unlabelled = replace(self, label=None, random_label=False, score=None)
        if (found := self.criteria.get(name)) is None:
            could_ask_it = self.packed_criteria is None and not self.is_judged
            return unlabelled if could_ask_it else None
        if not self.is_judged:
            return unlabelled
        status = "abstained" if found.verdict is None else "decided"
        return replace(unlabelled, status=status, verdict=found.verdict, reason=found.reason)

    def with_criteria(self, found: Mapping[str, CriterionVerdict]) -> Self:
        marked = {
            name: (None if verdict is None else marked_verdict(verdict, self.pass_mark), reason)
            for name, (verdict, reason) in found.items()
        }
        return replace(self, packed_criteria=_pack(marked))

    def judged(self, evaluation: Evaluation) -> Self:
        """Return the row with this outcome. What earlier attempts spent stays counted."""
        verdict = verdict_of(evaluation)
        score = evaluation.score.adjusted if evaluation.score else None
        if self.pass_mark is not None and score is not None:
            score = float(score >= self.pass_mark)
        if evaluation.checklist and self.task and isinstance(shape := SHAPES[self.task], TwoSided):
            score = shape.share(verdict) if verdict in shape.sides else None
        return replace(
            self._having_spent(evaluation.usage).with_criteria(criteria_in(evaluation)),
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
        spent = self.usage + usage
        return replace(
            self,
            calls=spent.calls,
            input_tokens=spent.input_tokens,
            output_tokens=spent.output_tokens,
            cost_usd=spent.cost_usd,
        )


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
    row = replace(row, packed_metadata=_pack(scalar_texts(request.metadata)))
    row = row.with_criteria({each.name: CriterionVerdict() for each in request.checklist or ()})
    shape = SHAPES[request.task]
    scale = (request.scale or DEFAULT_SCALE) if isinstance(shape, Numeric) else None
    if scale and scale[0] >= scale[1]:
        return row
    if shape.mirrors and len(request.candidates) == 2:
        a, b = request.candidates
        style = measure_style(a.output) + measure_style(b.output)
        row = replace(row, author_a=a.author or None, author_b=b.author or None, packed_style=style)
    measure, mark = measure_of(request.task, scale, request.pass_mark), None
    if scale and (mark := request.pass_mark) is not None and isinstance(label, int | float):
        label = marked_verdict(label, mark)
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
    if not isinstance(SHAPES[task], Numeric):
        return Measure(task, 0.0, 1.0)
    if pass_mark is None:
        return Measure(task, *(scale or DEFAULT_SCALE))
    return Measure(Check.name, 0.0, 1.0)


def criteria_in(evaluation: Evaluation) -> dict[str, CriterionVerdict]:
    """A criterion that was skipped is left out: nobody was asked, so nobody abstained."""
    return {
        each.name: CriterionVerdict(
            None if isinstance(each.verdict, list) else each.verdict,
            each.abstention.reason if each.abstention else None,
        )
        for each in evaluation.checklist or ()
        if not each.skipped
    }


def verdict_of(evaluation: Evaluation) -> Verdict | None:
    if isinstance(evaluation.passed, bool):
        return "pass" if evaluation.passed else "fail"
    if evaluation.verdict is not None and evaluation.places:
        return ">".join("=".join(map(str, place)) for place in evaluation.places)
    return None if isinstance(evaluation.verdict, list) else evaluation.verdict


def marked_verdict(score: Verdict, mark: float | None) -> Verdict:
    if mark is None or isinstance(score, str):
        return score
    return "pass" if score >= mark else "fail"


def _votes(evaluation: Evaluation, row: ReportRow) -> dict[str, float]:
    """On a checklist, no judge votes on the whole."""
    if not (measure := row.measure) or not measure.has_rate or evaluation.checklist:
        return {}
    shares = defaultdict(list)
    for ballot in evaluation.ballots:
        if isinstance(ballot, VoteBallot):
            shares[ballot.judge].append(
                measure.share(marked_verdict(ballot.verdict, row.pass_mark))
            )
    orders = 2 if SHAPES[measure.task].mirrors else 1
    return {judge: fmean(cast) for judge, cast in shares.items() if len(cast) >= orders}


def scalar_texts(metadata: dict[str, Any]) -> dict[str, str]:
    return {
        key: shortened(value if isinstance(value, str) else msgspec.json.encode(value).decode())
        for key, value in metadata.items()
        if isinstance(value, str | int | float)
    }


def shortened(text: str) -> str:
    """Cut a long value, keeping apart those that only begin alike."""
    if len(text) <= _MAX_VALUE_CHARACTERS:
        return text
    return f"{text[:_MAX_VALUE_CHARACTERS]}… {blake2b(text.encode(), digest_size=4).hexdigest()}"


def _digest(request: EvaluationRequest, scale: tuple[float, float] | None) -> int:
    question = (request.task, scale, request.input, request.criteria, request.persona)
    evidence = (request.reference, request.context, [each.output for each in request.candidates])
    standard = (request.rubric, request.labels, request.checklist, request.tools or None)
    how = ["claims"] * request.claims  # only then, so that stored rows keep their digests
    content = msgspec.json.encode((question, standard, evidence, *how), order="sorted")
    return int.from_bytes(blake2b(content, digest_size=7).digest())


def _pack(mapping: dict[str, Any]) -> bytes:
    return msgspec.msgpack.encode(mapping) if mapping else b""
