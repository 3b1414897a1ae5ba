"""Claims and their evidence in words, for people."""

from collections.abc import Iterator

from venire._schema.api.claims import ClaimEvidence
from venire._schema.api.evaluation import CriterionFinding, Evaluation


def passage_name(evidence: ClaimEvidence) -> str:
    name = f"context[{evidence.passage}]" if evidence.passage_id is None else evidence.passage_id
    return f"nearest sentence in {name}" if evidence.found_by == "overlap" else str(name)


def claims_to_fix(found: Evaluation | CriterionFinding) -> Iterator[str]:
    """Yield a line for each claim that is unsupported or undecided."""
    for claim in found.claims or ():
        if claim.verdict in ("unsupported", None):
            yield f"{(claim.verdict or 'undecided').capitalize()}: “{claim.text}”"
