"""Whether the order of a pair sways a judge."""

from collections.abc import Sequence

from venire._stats.bias.evidence import CardSection, Suspicion, chance_of_rise, mean_of
from venire._stats.bias.figures import rate, unmeasured
from venire._stats.bias.item_record import ItemRecord, Subject

_NO_PAIRS = "No `compare` item has a vote in both orders."
_ONLY_TIES = "No `compare` item has a vote for either candidate."
_BOTH_ORDERS = "The panel always judges both orders, so position cannot affect it."


def position(records: Sequence[ItemRecord], subject: Subject) -> CardSection:
    if subject is None:
        names = ("position_consistency", "first_place_preference")
        return CardSection(dict.fromkeys(names, unmeasured(_BOTH_ORDERS)))

    consistent, firsts = [], []
    for record in records:
        if record.shape.mirrors and (votes := record.votes(subject)):
            ab, ba = votes
            consistent.append((record.group, ab.share == ba.share))
            if picks := [first for first in (ab.share, 1 - ba.share) if first != 0.5]:
                firsts.append((record.group, sum(picks) / len(picks)))

    toward = [(group, share - 0.5) for group, share in firsts]
    away = [(group, -lean) for group, lean in toward]
    figure = "first_place_preference"
    first, second = (f"Prefers the answer shown {place}." for place in ("first", "second"))
    return CardSection(
        {
            "position_consistency": rate(consistent, lacking=_NO_PAIRS),
            figure: rate(firsts, lacking=_ONLY_TIES if consistent else _NO_PAIRS),
        },
        [
            Suspicion("prefers_first", figure, first, mean_of(toward), chance_of_rise(toward)),
            Suspicion("prefers_second", figure, second, mean_of(away), chance_of_rise(away)),
        ],
    )
