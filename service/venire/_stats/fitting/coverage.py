"""Which requests the labels cover: the materials and served models that were common in them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec import structs

from venire._panel.calibrated.measures import materials_of
from venire._stats.fitting.evidence import JudgedCase, LabelledCase

_Kind = TypeVar("_Kind", str, tuple[str, ...])
_USUAL = 0.2  # of the labels; with fewer, the bound would be that of the others


@dataclass(frozen=True)
class LabelCoverage:
    materials: list[tuple[str, ...]]
    served_models: dict[str, list[str]]

    def applied(self, labelled: LabelledCase) -> LabelledCase:
        """A label judged in a way that is never certified must not improve the others' bound."""
        is_covered = tuple(materials_of(labelled.case.item)) in self.materials and all(
            ballot.served_model in self.served_models.get(ballot.judge, ())
            for ballot in labelled.ballots
            if ballot.served_model
        )
        return labelled if is_covered else structs.replace(labelled, sampling="targeted")


def coverage_of(cases: Sequence[JudgedCase]) -> LabelCoverage:
    materials = Counter[tuple[str, ...]]()
    models = defaultdict[str, Counter[str]](Counter)
    for labelled in [c for c in cases if c.sampling == "random"] or cases:
        materials[tuple(materials_of(labelled.case.item))] += labelled.count
        for ballot in labelled.ballots:
            if ballot.served_model:
                models[ballot.judge][ballot.served_model] += labelled.count
    return LabelCoverage(_usual(materials), {judge: _usual(its) for judge, its in models.items()})


def _usual(counts: Counter[_Kind]) -> list[_Kind]:
    """Where none is usual, the commonest stands alone, on its own few labels."""
    usual = [kind for kind, count in counts.items() if count >= _USUAL * counts.total()]
    return sorted(usual) or [max(counts, key=counts.__getitem__)]
