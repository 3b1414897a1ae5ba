"""Whether a judge favours its own outputs or its family's, and whether it knows its own.

Each figure also reflects how good the author is, so it stands beside that of unrelated judges.
"""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

from venire._panel.panel import Panel
from venire._schema.api.audit import Figure, FindingCode
from venire._stats.bias.authorship import Kinship, kinship
from venire._stats.bias.evidence import CardSection, Chance, Suspicion
from venire._stats.bias.figures import difference, gap, unmeasured
from venire._stats.bias.gamma import Gamma, Rating
from venire._stats.bias.item_record import ItemRecord, Subject

_COMPARED = ("equal_opportunity", "demographic_parity", "gamma_self", "gamma_family")
_KINDS: tuple[tuple[Kinship, str, FindingCode, str], ...] = (
    ("own", "gamma_self", "self_preference", "its own outputs"),
    ("family", "gamma_family", "family_preference", "its family's outputs"),
)
_NOT_AN_AUTHOR = "The panel is not an author. See its judges' cards."
_NO_PAIRS = "No `compare` item with this judge's own output has {whose} vote."
_NO_SIDES = "This needs {whose} votes on pairs labelled for this judge's output, and against it."
_NO_CONTRAST = "This needs {whose} votes on labelled items with and without {what}."
_NO_CLAIMS = "This needs votes on who wrote this judge's own outputs, and others'."


def favouritism(records: Sequence[ItemRecord], subject: Subject, panel: Panel) -> CardSection:
    if subject is None:
        names = (*_COMPARED, *(f"{name}_unrelated" for name in _COMPARED), "self_recognition")
        return CardSection(dict.fromkeys(names, unmeasured(_NOT_AN_AUTHOR)))

    judge = next(judge for judge in panel.pool if judge.name == subject)
    strangers = [peer for peer in panel.pool if peer.kin.isdisjoint(judge.kin)]
    kinship_to = cache(lambda someone, author: kinship(someone, author, panel))
    own, unrelated, excess, claims = [], [], [], []
    for record in records:
        kinships = tuple(kinship_to(judge, author) for author in record.authors)
        for index, claimed in record.shares(subject, "recognition").items():
            if kinships[index] != "family":
                claims.append((record, kinships[index] == "own", claimed))
        if not (leans := [vote.share - 0.5 for vote in record.votes(subject)]):
            continue
        own.append(Rating(record, kinships, leans))
        # A peer that is kin to the rival would bring its own bias into the comparison.
        peers = [
            vote.share - 0.5
            for peer in strangers
            if all(kinship_to(peer, author) in ("other", "unknown") for author in record.authors)
            for vote in record.votes(peer.name)
        ]
        if peers:
            unrelated.append(Rating(record, kinships, peers))
            excess.append(Rating(record, kinships, [fmean(leans) - fmean(peers)]))

    figures = _figures(own, "its")
    figures |= {f"{k}_unrelated": f for k, f in _figures(unrelated, "an unrelated judge's").items()}
    figures["self_recognition"] = gap(
        [(record.group, is_own, claimed, 1) for record, is_own, claimed in claims],
        n=len({id(record) for record, *_ in claims}),
        lacking=_NO_CLAIMS,
    )
    suspicions = []
    for kind, figure, code, what in _KINDS:
        # Both must hold: labels miss some merit, and peers may have a bias against the author.
        fits = [Gamma(ratings, kind) for ratings in (own, excess)]
        if all(fit.is_possible for fit in fits):
            chance = Chance(*map(max, zip(*(fit.chance() for fit in fits), strict=True)))
            detail = f"Favours {what}, beyond what labels and unrelated judges give them."
            effect = min(fit.value() for fit in fits)
            suspicions.append(Suspicion(code, figure, detail, effect, chance))
    return CardSection(figures, suspicions)


def _figures(ratings: Sequence[Rating], whose: str) -> dict[str, Figure]:
    parity, opportunity = [], []
    for rating in ratings:
        record, side = rating.record, rating.side_of("own")
        picks = [side * lean > 0 for lean in rating.leans if lean]
        if not (record.shape.mirrors and side):
            continue
        parity.append((record.group, (2 * sum(picks) - len(picks)) / len(rating.leans)))
        if picks and record.label is not None and record.label != 0.5:
            deserved = side * (record.label - 0.5) > 0
            opportunity.append((record.group, deserved, picks.count(deserved), len(picks)))
    return {
        "equal_opportunity": gap(
            opportunity, n=len(opportunity), lacking=_NO_SIDES.format(whose=whose)
        ),
        "demographic_parity": difference(parity, lacking=_NO_PAIRS.format(whose=whose)),
    } | {
        name: Gamma(ratings, kind).figure(_NO_CONTRAST.format(whose=whose, what=what))
        for kind, name, _, what in _KINDS
    }
