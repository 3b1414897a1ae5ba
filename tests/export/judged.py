"""Judged rows made to order, and the real report on them."""

import msgspec

from venire._contract.ballots import VoteBallot
from venire._contract.batch import BatchResult, BatchRow
from venire._contract.evaluation import Abstention, Evaluation, Score, SeatedPanel, Usage
from venire._errors import ProblemError
from venire._export.findings import Findings, JudgedRow
from venire._export.gate import apply_gate
from venire._reports.report import build_report
from venire._reports.rows import report_row

_WORTH = {"pass": 1, "fail": 0, "a": 1, "tie": 0.5, "b": 0, "abstained": 0.5}


def judged(outcome, text="Paris", *, confidence=0.9, line=2, **fields):
    """`outcome` is a verdict, `abstained` or `failed`. `text` is both output and justification."""
    request = {"task": "check", "candidates": [{"output": text}]} | fields
    place = {"line": line, "custom_id": fields.get("custom_id")}
    if outcome == "failed":
        error = ProblemError("no_quorum", f"Too few judges answered: {text}").problem
        return JudgedRow(request, BatchResult(**place, error=error))
    decided = outcome != "abstained"
    votes = {"gpt": outcome, "claude": outcome} if decided else {"gpt": "pass", "claude": "fail"}
    worth = _WORTH.get(outcome, outcome)
    evaluation = Evaluation(
        id="ev_1",
        task=request["task"],
        status="decided" if decided else "abstained",
        verdict=outcome if decided else None,
        confidence=confidence,
        confidence_source="stated",
        score=Score(worth, worth, []),
        abstention=None if decided else Abstention("disagreement", "pass", "The judges differ."),
        guarantee=None,
        warnings=[],
        panel=SeatedPanel("default", list(votes), [], []),
        ballots=[
            VoteBallot(judge=judge, model=judge, verdict=vote, confidence=0.9, justification=text)
            for judge, vote in votes.items()
        ],
        usage=Usage(2, 200, 40, 0.0004),
        cached=False,
        metadata={},
    )
    return JudgedRow(request, BatchResult(**place, evaluation=evaluation))


def findings_of(rows, *, by=None, mark=None, file_name="answers.csv", **others):
    counted = []
    for row in rows:
        request, result = msgspec.convert(row.request, BatchRow), row.result
        pending = report_row(request, line=result.line, label=request.label)
        counted.append(
            pending.failed(result.error) if result.error else pending.judged(result.evaluation)
        )
    report = build_report(counted, by=by)
    gate = None if mark is None else apply_gate(report, mark)
    return Findings(file_name=file_name, batch_id="batch_1", report=report, gate=gate, **others)
