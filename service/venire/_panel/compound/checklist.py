"""Several weighted criteria. The whole is decided only where no abstention could change it."""

from collections.abc import Mapping, Sequence
from typing import get_args

from msgspec import UNSET, structs

from venire._panel.abstention import gravest
from venire._panel.case import Case
from venire._panel.compound.joining import joined, leaning_of
from venire._panel.item.item import Part
from venire._panel.tally import DIGITS, itemise, mean
from venire._panel.tasks.shapes import Numeric, TwoSided
from venire._panel.warnings import near_mark
from venire._schema.api.ballots import PanelVerdict, Verdict
from venire._schema.api.evaluation import (
    Abstention,
    AdjustmentKind,
    CriterionFinding,
    Evaluation,
    Score,
)
from venire._schema.api.request import Criterion

Verdicts = Sequence[PanelVerdict | None]


def finding_of(name: str, part: Evaluation) -> CriterionFinding:
    return CriterionFinding(
        name=name,
        verdict=part.verdict,
        confidence=part.confidence,
        abstention=part.abstention,
        score=part.score,
        guarantee=part.guarantee or UNSET,
        claims=part.claims,
        supported_share=part.supported_share,
    )


def with_calibrated(case: Case, rest: Evaluation, parts: Mapping[str, Evaluation]) -> Evaluation:
    """Complete `rest`, which has skipped the criteria that were judged under their calibrations."""
    findings = [
        finding_of(each.name, parts[each.name]) if each.name in parts else each
        for each in rest.checklist or ()
    ]
    named = (
        structs.replace(part, ballots=[structs.replace(b, criterion=name) for b in part.ballots])
        for name, part in parts.items()
    )
    return Checklist(case, {}).summed(findings, [rest, *named])


class Checklist:
    def __init__(self, case: Case, heard: Mapping[Part, Evaluation]) -> None:
        self._case, self._heard = case, heard
        self._weights = [criterion.weight for criterion in case.checklist]
        shape = case.item.task.shape
        self._scoring = shape if isinstance(shape, Numeric) else None
        self._sides: tuple[str, ...] = shape.sides if isinstance(shape, TwoSided) else ()

    def wanted(self) -> list[Part]:
        return [part for part in self._case.parts if part not in self._heard]

    def evaluation(self) -> Evaluation:
        findings = [self._finding(criterion) for criterion in self._case.checklist]
        return self.summed(findings, list(self._heard.values()))

    def summed(self, findings: list[CriterionFinding], heard: Sequence[Evaluation]) -> Evaluation:
        """`heard` holds the ballots, panels and warnings behind the findings."""
        case = self._case
        verdicts = [finding.verdict for finding in findings]
        verdict, abstention = self._whole(verdicts), None
        rests_on = verdicts
        if verdict is None and (cause := gravest(each.abstention for each in findings)):
            rests_on = [leaning_of(finding) for finding in findings]
            count = f"{verdicts.count(None)} of {len(findings)} criteria"
            detail = f"The panel abstained on {count}, which could change the whole. On one: "
            abstention = Abstention(cause.reason, self._whole(rests_on), detail + cause.detail)
        confidence = self._confidence(rests_on, [finding.confidence for finding in findings])
        evaluation = structs.replace(
            joined(case, heard, verdict=verdict, confidence=confidence, abstention=abstention),
            bounds=self._bounds(verdicts),
            checklist=findings,
        )
        if not self._scoring:
            return evaluation
        evaluation = structs.replace(evaluation, score=self._score(findings))
        if case.pass_mark is None:
            return evaluation
        musts = [v for v, c in zip(verdicts, case.checklist, strict=True) if c.must_pass]
        near = [w for score in (verdict, *musts) for w in near_mark(case, score)]
        evaluation.warnings.extend(near[:1] if verdict is not None else ())
        return structs.replace(evaluation, passed=None if abstention else self._passes(verdicts))

    def _finding(self, criterion: Criterion) -> CriterionFinding:
        name = criterion.name
        if criterion.rule:
            holds, detail = self._case.rulings[name]
            low, high = self._range(None)
            value = high if holds else low
            return CriterionFinding(
                name=name,
                verdict=value if self._scoring else self._sides[0 if holds else 1],
                confidence=1.0,
                abstention=None,
                score=Score(value, value, []),
                rule=criterion.rule.kind,
                detail=detail,
            )
        if name in self._heard:
            return finding_of(name, self._heard[name])
        return CriterionFinding(
            name=name,
            verdict=None,
            confidence=0.0,
            abstention=None,
            score=None,
            skipped=True,
            detail="No judge was asked, since a `must_pass` rule failed.",
        )

    def _whole(self, verdicts: Verdicts) -> Verdict | None:
        passes = self._passes(verdicts)
        if not self._scoring:
            return None if passes is None else self._sides[0 if passes else 1]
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
        value = float(verdict if isinstance(verdict, int | float) else verdict == self._sides[0])
        return value, value

    def _confidence(self, verdicts: Verdicts, confidences: Sequence[float]) -> float:
        """Return that of the least sure verdict which the whole cannot do without."""
        for least in sorted(set(confidences), reverse=True):
            sure = [v if c >= least else None for v, c in zip(verdicts, confidences, strict=True)]
            if self._whole(sure) is not None:
                return least
        return 0.0

    def _score(self, parts: Sequence[CriterionFinding]) -> Score | None:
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
