"""What one evaluation adds to a trend. This is stored, so a sum's name keeps its meaning."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from venire._panel.tasks import SHAPES
from venire._panel.tasks.score import is_group
from venire._panel.tasks.shapes import TIE, Numeric
from venire._schema.api.ballots import Ballot, Verdict, VoteBallot
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.problem import Problem
from venire._schema.api.request import DEFAULT_SCALE, EvaluationRequest
from venire._stats.rates.rows import (
    COMPARISON,
    Measure,
    ReportRow,
    RowStatus,
    marked_verdict,
    measure_of,
    scalar_texts,
)

# By name. One that is kept for each judge, author or reason is named `kind:which`.
Sums = dict[str, float]

_TOLERANCE = 0.25 + 1e-9  # of the scale, as between two judges in a batch's report


class Facts(Struct, frozen=True, array_like=True, gc=False):
    """Stored by position: add a field only at the end, with a default."""

    measure: Measure | None
    metadata: dict[str, str]
    status: RowStatus
    verdict: Verdict | None
    sums: Sums
    label_sums: Sums = {}

    def all_sums(self) -> Sums:
        return self.sums | self.label_sums if self.label_sums else self.sums


def add_to(total: Sums, sums: Mapping[str, float], sign: int = 1) -> None:
    for name, amount in sums.items():
        total[name] = total.get(name, 0) + sign * amount


def facts_of(request: EvaluationRequest, outcome: Evaluation | Problem | None) -> Facts:
    """`outcome` is None while the request waits."""
    row = _pending_row(request)
    sums: Sums = defaultdict(int)
    if isinstance(outcome, Evaluation):
        row = row.judged(outcome)
        _count_verdict(sums, row)
        _count_ballots(sums, outcome.ballots)
        if row.measure == COMPARISON and row.verdict is not None:
            _count_comparison(sums, request, COMPARISON.share(row.verdict))
    elif outcome:
        row = row.failed(outcome)
        _count_ballots(sums, outcome.ballots or [])
    sums["total"] = sums[row.status] = 1
    if row.reason:
        sums[f"{row.status}:{row.reason}"] = 1
    if row.calls:
        sums.update(calls=row.calls, input_tokens=row.input_tokens, output_tokens=row.output_tokens)
        sums.update({"unpriced": 1} if row.cost_usd is None else {"cost_usd": row.cost_usd})
    return Facts(row.measure, scalar_texts(request.metadata), row.status, row.verdict, dict(sums))


def label_sums(
    facts: Facts, request: EvaluationRequest, label: Verdict, *, is_random: bool
) -> Sums:
    if not (is_random and facts.measure and facts.measure.has_rate):
        return {"targeted": 1}
    truth = facts.measure.share(marked_verdict(label, request.pass_mark))
    sums = {"labels": 1, "label": truth, "label2": truth**2}
    if (score := facts.sums.get("score")) is not None:
        sums |= {"both": 1, "both_label": truth, "both_product": truth * score}
        sums |= {"both_score": score, "both_score2": score**2}
    return sums


def _pending_row(request: EvaluationRequest) -> ReportRow:
    """As `report_row` gives it, less the style and the digest, which cost the most."""
    # A task is unknown where its calibration is gone. Scores of several make no one verdict.
    if not request.task or is_group(request):
        return ReportRow(line=0)
    is_score = isinstance(SHAPES[request.task], Numeric)
    mark = request.pass_mark if is_score else None
    scale = (request.scale or DEFAULT_SCALE) if is_score and mark is None else None
    return ReportRow(
        line=0, task=measure_of(request.task, scale, mark).task, scale=scale, pass_mark=mark
    )


def _count_verdict(sums: Sums, row: ReportRow) -> None:
    for code in row.warnings:
        sums[f"warning:{code}"] = 1
    if isinstance(row.verdict, str) and row.task != "rank":
        sums[f"verdict:{row.verdict}"] = 1
    if not ((measure := row.measure) and measure.has_rate):
        return
    if row.score is not None:
        score = measure.share(row.score)
        sums.update(scores=1, score=score, score2=score**2)
    if row.verdict is not None:
        earned = measure.share(row.verdict)
        sums.update(earned=earned, earned2=earned**2)
        for judge, vote in row.votes.items():
            sums[f"compared:{judge}"] = 1
            if measure == COMPARISON:  # a side in one order and a tie in the other is that side
                vote = 0.5 if vote == 0.5 else float(vote > 0.5)
            sums[f"agreed:{judge}"] = int(abs(vote - earned) <= _TOLERANCE)


def _count_ballots(sums: Sums, ballots: list[Ballot]) -> None:
    first_seen: dict[tuple[object, ...], Verdict] = {}
    for ballot in ballots:
        judge = ballot.judge
        sums[f"ballots:{judge}"] += 1
        if not isinstance(ballot, VoteBallot):
            sums[f"{ballot.__struct_config__.tag}:{judge}"] += 1
        elif ballot.order:
            pair = (judge, ballot.pair, ballot.criterion)
            if (other := first_seen.pop(pair, None)) is None:
                first_seen[pair] = ballot.verdict
                continue
            lead = COMPARISON.share(other) - COMPARISON.share(ballot.verdict)
            first = (1 + (lead if ballot.order == "ba" else -lead)) / 2
            sums[f"pairs:{judge}"] += 1
            sums[f"consistent:{judge}"] += not lead
            sums[f"first:{judge}"] += first
            sums[f"first2:{judge}"] += first**2


def _count_comparison(sums: Sums, request: EvaluationRequest, share_of_a: float) -> None:
    a, b = request.candidates
    if a.author and b.author and a.author != b.author:
        results = {1.0: ("wins", "losses"), 0.0: ("losses", "wins")}.get(
            share_of_a, ("ties", "ties")
        )
        sums[f"{results[0]}:{a.author}"] = sums[f"{results[1]}:{b.author}"] = 1
    is_text = isinstance(a.output, str) and isinstance(b.output, str)
    if is_text and len(a.output) != len(b.output) and share_of_a != COMPARISON.share(TIE):
        sums["unequal"] = 1
        sums["longer_won"] = int((len(a.output) > len(b.output)) == (share_of_a == 1))
