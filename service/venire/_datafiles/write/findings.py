"""What every export is made from."""

from typing import Any, Literal

from msgspec import Struct

from venire._datafiles.write.figures import spending
from venire._datafiles.write.gate import GateOutcome
from venire._datafiles.write.text import as_text
from venire._panel.ballot_text import describe_ballot
from venire._panel.claims.wording import claims_to_fix
from venire._panel.tasks import SHAPES
from venire._panel.tasks.shapes import TwoSided
from venire._schema.api.batch import BatchResult
from venire._schema.api.evaluation import Usage
from venire._schema.api.report import Difference, Report

Status = Literal["decided", "abstained", "failed"]

_OF_THE_ITEM = (
    "addresses_judge",
    "empty_candidate",
    "thinking_left_out",
    "messages_left_out",
    "near_pass_mark",
)


class Findings(Struct, frozen=True, kw_only=True):
    """Every line number in here is the file's own."""

    file_name: str
    batch_id: str
    report: Report
    gate: GateOutcome | None = None
    baseline: str | None = None
    difference: Difference | None = None
    no_difference: str = ""  # why, where there is a baseline
    metadata_keys: list[str] = []
    warnings: list[str] = []
    first_errors: dict[str, BatchResult] = {}  # by error code
    baseline_usage: Usage | None = None  # where this run judged the baseline too

    @property
    def usage(self) -> Usage:
        return self.report.usage + (self.baseline_usage or Usage())

    @property
    def bill(self) -> str:
        also = " and its baseline" if self.baseline_usage else ""
        return f"Batch {self.batch_id}{also}: {spending(self.usage)}."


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
        if isinstance(shape := SHAPES[evaluation.task], TwoSided) and not shape.mirrors:
            return evaluation.verdict == shape.sides[0]
        return evaluation.passed if isinstance(evaluation.passed, bool) else None

    @property
    def findings(self) -> list[str]:
        """What the verdict alone does not tell: its parts, and warnings about the item."""
        if (evaluation := self.result.evaluation) is None:
            return []
        told = [f"places: {as_text(evaluation.places)}"] if evaluation.places else []
        for each in evaluation.checklist or ():
            said = each.abstention.reason if each.abstention else as_text(each.verdict)
            why = f" ({each.detail})" if each.rule and each.verdict == "fail" else ""
            told.append(f"{each.name}: {'skipped' if each.skipped else said}{why}")
            told += claims_to_fix(each)
        told += claims_to_fix(evaluation)
        return told + [w.code for w in evaluation.warnings if w.code in _OF_THE_ITEM]

    @property
    def cause(self) -> tuple[str, str]:
        """Why there is no verdict: a code and a sentence. Both are empty where there is one."""
        if error := self.result.error:
            return error.code, error.detail
        abstention = self.result.evaluation.abstention if self.result.evaluation else None
        return (abstention.reason, abstention.detail) if abstention else ("", "")

    @property
    def opinions(self) -> list[str]:
        """One line for each ballot."""
        outcome = self.result.evaluation or self.result.error
        return [describe_ballot(ballot) for ballot in (outcome.ballots if outcome else None) or ()]
