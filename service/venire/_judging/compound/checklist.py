"""Several weighted criteria. The whole is decided only where no abstention could change it."""

from collections.abc import Mapping, Sequence
from typing import get_args

from msgspec import structs

from venire._contract.ballots import PanelVerdict, Verdict
from venire._contract.evaluation import (
    Abstention,
    AdjustmentKind,
    CriterionFinding,
    Evaluation,
    Score,
)
from venire._judging.case import Case
from venire._judging.cautions import near_mark
from venire._judging.compound.joining import gravest, joined, leaning_of
from venire._judging.item import Part
from venire._judging.tally import DIGITS, itemise, mean
from venire._judging.tasks.score import Scoring

Verdicts = Sequence[PanelVerdict | None]


class Checklist:
    def __init__(self, case: Case, heard: Mapping[Part, Evaluation]) -> None:
        self._case, self._heard = case, heard
        self._weights = [criterion.weight for criterion in case.checklist]
        self._scoring = task if isinstance(task := case.item.task, Scoring) else None

    def wanted(self) -> list[Part]:
        return [part for part in self._case.parts if part not in self._heard]

    def evaluation(self) -> Evaluation:
        case = self._case
        parts = [self._heard[criterion.name] for criterion in case.checklist]
        verdicts = [part.verdict for part in parts]
        verdict, abstention = self._whole(verdicts), None
        rests_on = verdicts
        if verdict is None and (cause := gravest(parts)):
            rests_on = [leaning_of(part) for part in parts]
            count = f"{verdicts.count(None)} of {len(parts)} criteria"
            detail = f"The panel abstained on {count}, which could change the whole. On one: "
            abstention = Abstention(cause.reason, self._whole(rests_on), detail + cause.detail)
        confidence = self._confidence(rests_on, [part.confidence for part in parts])
        evaluation = structs.replace(
            joined(case, parts, verdict=verdict, confidence=confidence, abstention=abstention),
            bounds=self._bounds(verdicts),
            checklist=[
                CriterionFinding(
                    name=criterion.name,
                    verdict=part.verdict,
                    confidence=part.confidence,
                    abstention=part.abstention,
                    score=part.score,
                )
                for criterion, part in zip(case.checklist, parts, strict=True)
            ],
        )
        if not self._scoring:
            return evaluation
        evaluation = structs.replace(evaluation, score=self._score(parts))
        if case.pass_mark is None:
            return evaluation
        musts = [v for v, c in zip(verdicts, case.checklist, strict=True) if c.must_pass]
        near = [w for score in (verdict, *musts) for w in near_mark(case, score)]
        evaluation.warnings.extend(near[:1] if verdict is not None else ())
        return structs.replace(evaluation, passed=None if abstention else self._passes(verdicts))

    def _whole(self, verdicts: Verdicts) -> Verdict | None:
        passes = self._passes(verdicts)
        if not self._scoring:
            return None if passes is None else "pass" if passes else "fail"
        low, high = self._bounds(verdicts)
        is_open = low != high or (self._case.pass_mark is not None and passes is None)
        return None if is_open else low

    def _passes(self, verdicts: Verdicts) -> bool | None:
        mark = self._case.pass_mark
        must_reach = mark if self._scoring and mark is not None else 1.0
        tests = [(self._bounds(verdicts), 1.0 if mark is None else mark)] + [
            (self._range(verdict), must_reach)
            for verdict, criterion in zip(verdicts, self._case.checklist, strict=True)
            if criterion.must_pass
        ]
        if any(high < needed for (_, high), needed in tests):
            return False
        return True if all(low >= needed for (low, _), needed in tests) else None

    def _bounds(self, verdicts: Verdicts) -> tuple[float, float]:
        ends = zip(*map(self._range, verdicts), strict=True)
        digits = DIGITS if self._scoring else 2 * DIGITS  # a slight criterion still counts
        low, high = (round(mean(end, self._weights), digits) for end in ends)
        return low, high

    def _range(self, verdict: PanelVerdict | None) -> tuple[float, float]:
        if verdict is None:
            return (self._scoring.low, self._scoring.high) if self._scoring else (0.0, 1.0)
        value = float(verdict if isinstance(verdict, int | float) else verdict == "pass")
        return value, value

    def _confidence(self, verdicts: Verdicts, confidences: Sequence[float]) -> float:
        """Return that of the least sure verdict which the whole cannot do without."""
        for least in sorted(set(confidences), reverse=True):
            sure = [v if c >= least else None for v, c in zip(verdicts, confidences, strict=True)]
            if self._whole(sure) is not None:
                return least
        return 0.0

    def _score(self, parts: Sequence[Evaluation]) -> Score | None:
        weighed = [(part.score, w) for part, w in zip(parts, self._weights, strict=True) if w]
        scores, weights = [score for score, _ in weighed if score], [w for _, w in weighed]
        if len(scores) < len(weights):
            return None
        values, stages = [score.raw for score in scores], []
        for kind in get_args(AdjustmentKind):
            deltas = (sum(a.delta for a in s.adjustments if a.kind == kind) for s in scores)
            values = [round(v + delta, DIGITS) for v, delta in zip(values, deltas, strict=True)]
            stages.append((kind, mean(values, weights)))
        return itemise(mean((score.raw for score in scores), weights), stages)
