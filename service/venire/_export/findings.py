"""What every export is made from."""

from typing import Any, Literal

from msgspec import Struct

from venire._contract.ballots import Ballot, FailureBallot, VoteBallot
from venire._contract.batch import BatchResult
from venire._contract.report import Difference, Report
from venire._export.gate import GateOutcome
from venire._export.text import as_text

Status = Literal["decided", "abstained", "failed"]

_OF_THE_ITEM = ("addresses_judge", "empty_candidate", "thinking_left_out", "near_pass_mark")


class Findings(Struct, frozen=True, kw_only=True):
    """Every line number in here is the file's own."""

    file_name: str
    batch_id: str
    report: Report
    gate: GateOutcome | None = None
    baseline: str | None = None
    difference: Difference | None = None
    metadata_keys: list[str] = []
    warnings: list[str] = []
    first_errors: dict[str, BatchResult] = {}  # by error code


class JudgedRow(Struct, frozen=True):
    request: dict[str, Any]
    result: BatchResult

    @property
    def name(self) -> str:
        line = f"line {self.result.line}"
        return f"{self.result.custom_id} ({line})" if self.result.custom_id else line

    @property
    def status(self) -> Status:
        return self.result.evaluation.status if self.result.evaluation else "failed"

    @property
    def verdict(self) -> object:
        return self.result.evaluation.verdict if self.result.evaluation else None

    @property
    def passed(self) -> bool | None:
        """None unless the row was decided, and is a `check` or has a `pass_mark`."""
        evaluation = self.result.evaluation
        if evaluation is None or evaluation.verdict is None:
            return None
        if evaluation.task == "check":
            return evaluation.verdict == "pass"
        return evaluation.passed if isinstance(evaluation.passed, bool) else None

    @property
    def findings(self) -> list[str]:
        """What the verdict alone does not tell: its parts, and warnings about the item."""
        if (evaluation := self.result.evaluation) is None:
            return []
        told = [f"places: {as_text(evaluation.places)}"] if evaluation.places else []
        for each in evaluation.checklist or ():
            said = each.abstention.reason if each.abstention else as_text(each.verdict)
            told.append(f"{each.name}: {said}")
        return told + [w.code for w in evaluation.warnings if w.code in _OF_THE_ITEM]

    @property
    def cause(self) -> tuple[str, str]:
        """Why there is no verdict: a code and a sentence. Both are empty where there is one."""
        if error := self.result.error:
            return error.code, error.detail
        abstention = self.result.evaluation.abstention if self.result.evaluation else None
        return (abstention.reason, abstention.detail) if abstention else ("", "")

    @property
    def texts(self) -> dict[str, str]:
        """What the judges were shown, and who wrote it, under the names of the file's columns."""
        candidates = self.request.get("candidates", [])
        sides = [""] if len(candidates) == 1 else [f"_{letter}" for letter in "abcdefgh"]
        values = {"input": self.request.get("input")}
        for side, candidate in zip(sides, candidates, strict=False):
            values |= {f"{part}{side}": candidate.get(part) for part in ("output", "author")}
        values |= {n: self.request.get(n) for n in ("reference", "context", "criteria", "persona")}
        values["rubric"] = self.request.get("rubric")
        return {name: as_text(value) for name, value in values.items() if value is not None}

    @property
    def opinions(self) -> list[str]:
        """One line for each ballot."""
        outcome = self.result.evaluation or self.result.error
        return [_opinion(ballot) for ballot in (outcome.ballots if outcome else None) or ()]


def _opinion(ballot: Ballot) -> str:
    judge = ballot.judge + (f" (order {ballot.order})" if ballot.order else "")
    if part := ballot.pair or ballot.criterion:
        judge += f" on {as_text(part)}"
    if isinstance(ballot, FailureBallot):
        return f"{judge} gave no answer ({ballot.error}): {ballot.detail}"
    said = "cannot tell"
    if isinstance(ballot, VoteBallot):
        said = f"voted {as_text(ballot.verdict)} ({ballot.confidence:.0%})"
    return f"{judge} {said}" + (f": {ballot.justification}" if ballot.justification else "")
