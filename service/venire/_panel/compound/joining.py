"""Joins the evaluations of a request's parts into one."""

from collections.abc import Iterable, Sequence

from venire._panel.case import Case
from venire._schema.api.ballots import PanelVerdict
from venire._schema.api.evaluation import (
    Abstention,
    CriterionFinding,
    Evaluation,
    SeatedPanel,
    Usage,
)


def joined(
    case: Case,
    parts: Sequence[Evaluation],
    *,
    verdict: PanelVerdict | None,
    confidence: float,
    abstention: Abstention | None,
) -> Evaluation:
    """A judge is listed if it was seated, recused or conflicted on any part."""
    sources = {part.confidence_source for part in parts}
    if case.rulings:
        sources.add("rule")
    warnings = {warning.code: warning for part in parts for warning in part.warnings}
    return Evaluation(
        id="",
        task=case.task_name,
        status="abstained" if abstention else "decided",
        verdict=None if abstention else verdict,
        confidence=confidence,
        confidence_source=sources.pop() if len(sources) == 1 else "mixed",
        score=None,
        abstention=abstention,
        guarantee=None,
        warnings=[
            *case.item.warnings,
            *(w for w in warnings.values() if w not in case.item.warnings),
        ],
        panel=SeatedPanel(
            name=case.panel.name,
            seated=_union(part.panel.seated for part in parts),
            recused=_union(part.panel.recused for part in parts),
            conflicted=_union(part.panel.conflicted for part in parts),
        ),
        ballots=[ballot for part in parts for ballot in part.ballots],
        usage=Usage(),
        cached=False,
        metadata={},
    )


def leaning_of(part: Evaluation | CriterionFinding) -> PanelVerdict | None:
    return part.abstention.leaning if part.abstention else part.verdict


def _union(lists: Iterable[list[str]]) -> list[str]:
    return sorted({name for names in lists for name in names})
