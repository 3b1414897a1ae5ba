"""The judges that a batch was accepted for. Only a replica with the same ones works on it."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Self

import msgspec
from msgspec import Struct

from venire._engine.evaluator import Evaluator
from venire._errors import ProblemError
from venire._jobs import Job

_FORMAT = 1


class PanelTerms(Struct, frozen=True):
    models: list[str]
    digest: str


class Pin(Struct, frozen=True):
    """The version that a calibration's name stood for when the batch was accepted."""

    reference: str
    digest: str


class Terms(Struct, frozen=True, kw_only=True):
    format: int = _FORMAT
    panels: dict[str, PanelTerms]
    calibrations: dict[str, Pin] = {}  # by what the rows call them
    mixed_judges: bool = False

    @classmethod
    def unpack(cls, stored: bytes) -> Self | None:
        """None where another version of Venire wrote them in a format of its own."""
        fields = msgspec.msgpack.decode(stored)
        return msgspec.convert(fields, cls) if fields["format"] == _FORMAT else None

    def pack(self) -> bytes:
        return msgspec.msgpack.encode(self)

    def changed_in(self, panels: Mapping[str, PanelTerms]) -> list[str]:
        return [name for name, agreed in self.panels.items() if panels.get(name) != agreed]


def panel_terms(evaluator: Evaluator) -> dict[str, PanelTerms]:
    """Keys, prices, limits and Venire's version are left out: they may change under a batch."""

    def terms_of(name: str) -> PanelTerms:
        panel = evaluator.panels[name]
        pool = sorted(panel.pool, key=lambda judge: judge.name)
        judges = [
            (j.name, j.model, sorted(j.families), j.self_bias, evaluator.lines[j.name].fingerprint)
            for j in pool
        ]
        ways = [(j.samples, j.specialist) for j in pool]
        own_rubrics = [rubric for rubric in panel.rubrics.rubrics if not rubric.built_in]
        shape = (panel.seats, panel.quorum, judges, ways, own_rubrics)
        digest = hashlib.sha256(msgspec.json.encode(shape))
        return PanelTerms([judge.model for judge in pool], digest.hexdigest()[:32])

    return {name: terms_of(name) for name in evaluator.panels}


def demand_of(evaluator: Evaluator, panels: Iterable[str]) -> dict[str, float]:
    """Return the share of rows on which each judge sits, at most."""
    demand: dict[str, float] = {}
    for panel in (evaluator.panels[name] for name in panels):
        for judge in panel.pool:
            demand[judge.name] = max(demand.get(judge.name, 0), panel.seats / len(panel.pool))
    return demand


def readable_terms(job: Job) -> Terms:
    if terms := Terms.unpack(job.terms):
        return terms
    detail = "Another version of Venire stored this batch, in a format that this one cannot read."
    raise ProblemError("unknown_format", detail)
