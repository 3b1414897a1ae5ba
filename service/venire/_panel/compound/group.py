"""`score` with several candidates: each is a part, and is tallied as a score of its own is."""

from collections.abc import Mapping

from msgspec import structs

from venire._panel.abstention import gravest
from venire._panel.case import Case
from venire._panel.compound.joining import joined, leaning_of
from venire._panel.item.item import Part
from venire._schema.api.evaluation import Abstention, CandidateFinding, Evaluation


class Group:
    def __init__(self, case: Case, heard: Mapping[Part, Evaluation]) -> None:
        self._case, self._heard = case, heard

    def wanted(self) -> list[Part]:
        return [part for part in self._case.parts if part not in self._heard]

    def evaluation(self) -> Evaluation:
        parts = [self._heard[part] for part in self._case.parts]
        scores = [each for each in map(leaning_of, parts) if isinstance(each, int | float)]
        leaning = scores if len(scores) == len(parts) else None
        abstention = None
        if cause := gravest(each.abstention for each in parts):
            count = f"{sum(part.verdict is None for part in parts)} of {len(parts)} candidates"
            detail = f"The panel abstained on {count}. On one: {cause.detail}"
            abstention = Abstention(cause.reason, leaning, detail)
        confidence = min(part.confidence for part in parts)
        whole = joined(
            self._case, parts, verdict=leaning, confidence=confidence, abstention=abstention
        )
        findings = [
            CandidateFinding(
                verdict=part.verdict,
                confidence=part.confidence,
                abstention=part.abstention,
                score=part.score,
            )
            for part in parts
        ]
        return structs.replace(whole, candidates=findings)
