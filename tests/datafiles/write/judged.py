"""Judged rows made to order, and the real report on them."""

import msgspec

from venire._datafiles.write.findings import Findings, JudgedRow
from venire._datafiles.write.gate import apply_gate
from venire._schema.api.ballots import VoteBallot
from venire._schema.api.batch import BatchResult, BatchRow
from venire._schema.api.evaluation import Abstention, Evaluation, Score, SeatedPanel, Usage
from venire._schema.errors import ProblemError
from venire._stats.rates.difference import paired_difference
from venire._stats.rates.reasons import reasons_in, with_reasons
from venire._stats.rates.report import build_report
from venire._stats.rates.rows import report_row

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


def findings_of(rows, *, by=None, mark=None, file_name="answers.csv", earlier=None, **others):
    report = build_report(counted(rows), by=by)
    difference = earlier and paired_difference(counted(rows), counted(earlier))
    on_regression = others.pop("on_regression", False)
    marks = {} if mark is None else {None: mark}
    gate = apply_gate(report, marks, on_regression=on_regression, comparison=difference)
    if difference:
        before, after = map(reasons_by_id, (earlier, rows))
        explained = with_reasons(difference, before=before, after=after)
        others |= {"baseline": file_name, "difference": explained}
    return Findings(file_name=file_name, batch_id="batch_1", report=report, gate=gate, **others)


def reasons_by_id(rows):
    results = (row.result for row in rows)
    return {each.custom_id: reasons_in(each.evaluation) for each in results if each.evaluation}


def counted(rows):
    found = []
    for row in rows:
        request, result = msgspec.convert(row.request, BatchRow), row.result
        pending = report_row(
            request, line=result.line, custom_id=result.custom_id, label=request.label
        )
        found.append(
            pending.failed(result.error) if result.error else pending.judged(result.evaluation)
        )
    return found


def numbered(**counts):
    outcomes = [outcome for outcome, count in counts.items() for _ in range(count)]
    return [judged(outcome, custom_id=f"q{n}") for n, outcome in enumerate(outcomes)]
