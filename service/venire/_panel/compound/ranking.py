"""`rank`: which pairs to compare next, and what order the comparisons support."""

from collections.abc import Mapping
from itertools import combinations, pairwise, product
from math import fsum

from msgspec import structs

from venire._panel.abstention import gravest
from venire._panel.case import Case
from venire._panel.compound.joining import joined, leaning_of
from venire._panel.item.item import Pair, Part
from venire._panel.tally import DIGITS
from venire._schema.api.evaluation import Abstention, Evaluation, PairFinding, PanelWarning

_TIED = PanelWarning(
    "tied_places", "Some candidates tie, so their order in `verdict` means nothing. See `places`."
)


class Ranking:
    """Every choice goes by the candidates' content, so permuting them permutes the result."""

    def __init__(self, case: Case, heard: Mapping[Part, Evaluation]) -> None:
        self._case, self._heard = case, heard
        outputs = case.item.outputs
        everyone = sorted(range(len(outputs)), key=lambda c: (outputs[c], case.authors[c]))
        self._below = {c: {d for d in everyone if self._beats(c, d)} for c in everyone}
        for between, candidate in product(everyone, repeat=2):
            if between in self._below[candidate]:
                self._below[candidate] |= self._below[between]
        self._lead = {
            c: len(self._below[c]) - sum(c in below for below in self._below.values())
            for c in everyone
        }
        self._order = sorted(everyone, key=lambda c: (-self._lead[c], -self._margin(c)))

    def wanted(self) -> list[Part]:
        """Ask, a round at a time, about near rivals whose order does not follow from the rest."""
        order = self._order
        unknown = [
            (one, other)
            for one, other in combinations(order, 2)
            if not (self._between(one, other) or self._are_ordered(one, other))
        ]
        if unknown and len(order) > 3:  # three need all their pairs, so no round is spent on them
            unknown.sort(key=lambda pair: self._lead[pair[0]] - self._lead[pair[1]])
            return list(_disjoint(unknown))
        # Judges' preferences can run in a circle, which only a pair that should follow reveals.
        checks = [pair for pair in zip(order, order[2:], strict=False) if not self._between(*pair)]
        return list(dict.fromkeys(_pair(*pair) for pair in (*unknown, *checks)))

    def evaluation(self) -> Evaluation:
        places = self._places()
        abstention = self._abstention(places)
        heard = sorted((pair, e) for pair, e in self._heard.items() if isinstance(pair, tuple))
        evaluation = joined(
            self._case,
            [part for _, part in heard],
            verdict=[*self._order],
            confidence=min(self._support(*pair) for pair in pairwise(self._order)),
            abstention=abstention,
        )
        if not abstention and len(places) < len(self._order):
            evaluation.warnings.append(_TIED)
        pairs = [
            PairFinding(
                pair=pair, verdict=e.verdict, confidence=e.confidence, abstention=e.abstention
            )
            for pair, e in heard
        ]
        return structs.replace(evaluation, places=[sorted(place) for place in places], pairs=pairs)

    def _places(self) -> list[list[int]]:
        """Cut the order only where everyone above beats everyone below."""
        order = self._order
        cuts = [
            cut
            for cut in range(1, len(order))
            if all(self._is_above(*pair) for pair in product(order[:cut], order[cut:]))
        ]
        return [order[start:end] for start, end in pairwise([0, *cuts, len(order)])]

    def _abstention(self, places: list[list[int]]) -> Abstention | None:
        unsettled = [p for p in places if not all(self._tie(*two) for two in combinations(p, 2))]
        if not unsettled:
            return None
        inside = (self._between(*pair) for place in unsettled for pair in combinations(place, 2))
        cause = gravest(each.abstention for each in inside if each)
        groups = " or ".join(str(sorted(place)) for place in unsettled)
        why = (
            f"On one pair: {cause.detail}"
            if cause
            else "Its verdicts on pairs fit no single order."
        )
        leans = any(leaning_of(part) for part in self._heard.values())
        return Abstention(
            cause.reason if cause else "disagreement",
            [*self._order] if leans else None,
            f"The panel cannot separate candidates {groups}; `places` has the partial order. {why}",
        )

    def _between(self, one: int, other: int) -> Evaluation | None:
        return self._heard.get(_pair(one, other))

    def _beats(self, one: int, other: int) -> bool:
        heard = self._between(one, other)
        return heard is not None and heard.verdict == _side(one, other)

    def _tie(self, one: int, other: int) -> bool:
        heard = self._between(one, other)
        return heard is not None and heard.verdict == "tie"

    def _are_ordered(self, one: int, other: int) -> bool:
        return other in self._below[one] or one in self._below[other]

    def _is_above(self, one: int, other: int) -> bool:
        """It follows from verdicts, and the pair's own ballots, if any, lean the same way."""
        heard = self._between(one, other)
        follows = other in self._below[one] and one not in self._below[other]
        return follows and (heard is None or leaning_of(heard) == _side(one, other))

    def _support(self, one: int, other: int) -> float:
        heard = self._between(one, other)
        agrees = heard is not None and leaning_of(heard) in (_side(one, other), "tie")
        return heard.confidence if heard and agrees else 0.0

    def _margin(self, candidate: int) -> float:
        margins = (
            (part.score.adjusted - 0.5) * (1 if candidate == pair[0] else -1)
            for pair, part in self._heard.items()
            if isinstance(pair, tuple) and candidate in pair and part.score
        )
        return round(fsum(margins), DIGITS)


def _pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


def _side(one: int, other: int) -> str:
    """Return the verdict by which `one` wins their pair."""
    return "a" if one < other else "b"


def _disjoint(pairs: list[Pair]) -> list[Pair]:
    """Keep pairs that share no candidate: no one of them can make another needless."""
    kept: list[Pair] = []
    for pair in pairs:
        if all(set(pair).isdisjoint(other) for other in kept):
            kept.append(_pair(*pair))
    return kept
