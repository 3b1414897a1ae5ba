"""Which requests the random labels speak for."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class SampledPeriod(NamedTuple):
    """A sample's period, and its shares of the requests there that no earlier sample had."""

    since: int
    until: int
    drawn: float
    labelled: float


def chance_of_label(samples: Iterable[SampledPeriod], moment: int) -> float:
    """For a request made at `moment`. `samples` are its monitor's, in the order of their draws."""
    chance, undrawn = 0.0, 1.0
    for sample in samples:
        if sample.since <= moment < sample.until:
            chance += undrawn * sample.labelled
            undrawn *= 1 - sample.drawn
    return chance


def unevenness_of(requests_by_chance: Mapping[float, float]) -> float:
    """Return the total variation distance between the requests and what their sample should be."""
    requests = sum(requests_by_chance.values())
    expected = sum(chance * n for chance, n in requests_by_chance.items())
    if not expected:
        return 1.0
    gaps = (abs(n / requests - chance * n / expected) for chance, n in requests_by_chance.items())
    return round(sum(gaps) / 2, 12)
