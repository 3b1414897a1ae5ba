"""The judges that a batch was accepted for. Only a replica with the same ones works on it."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Self

import msgspec
from msgspec import Struct

from venire._engine.evaluator import Evaluator
from venire._schema.errors import ProblemError
from venire._workflows.jobs import Job

_FORMAT = 1


class PanelSpec(Struct, frozen=True):
    models: list[str]
    digest: str


class Pin(Struct, frozen=True):
    """The version that a calibration's name stood for when the batch was accepted."""

    reference: str
    digest: str


class BatchSpec(Struct, frozen=True, kw_only=True):
    format: int = _FORMAT
    panels: dict[str, PanelSpec]
    calibrations: dict[str, Pin] = {}  # by what the rows call them
    mixed_judges: bool = False
    name: str | None = None

    @classmethod
    def unpack(cls, stored: bytes) -> Self | None:
        """None where another version of Venire wrote it in an unknown format."""
        fields = msgspec.msgpack.decode(stored)
        return msgspec.convert(fields, cls) if fields["format"] == _FORMAT else None

    def pack(self) -> bytes:
        return msgspec.msgpack.encode(self)

    def changed_in(self, panels: Mapping[str, PanelSpec]) -> list[str]:
        return [name for name, agreed in self.panels.items() if panels.get(name) != agreed]


def panel_specs(evaluator: Evaluator) -> dict[str, PanelSpec]:
    """Keys, prices, limits and Venire's version are left out: they may change under a batch."""

    def spec_of(name: str) -> PanelSpec:
        panel = evaluator.panels[name]
        pool = sorted(panel.pool, key=lambda judge: judge.name)
        judges = [
            (j.name, j.model, sorted(j.families), j.self_bias, evaluator.judges[j.name].fingerprint)
            for j in pool
        ]
        ways = [(j.samples, evaluator.judges[j.name].setup.prompt_form) for j in pool]
        own_rubrics = [rubric for rubric in panel.rubrics.rubrics if not rubric.built_in]
        shape = (panel.seats, panel.quorum, judges, ways, own_rubrics)
        digest = hashlib.sha256(msgspec.json.encode(shape))
        return PanelSpec([judge.model for judge in pool], digest.hexdigest()[:32])

    return {name: spec_of(name) for name in evaluator.panels}


def demand_of(evaluator: Evaluator, panels: Iterable[str]) -> dict[str, float]:
    """Return the share of rows on which each judge sits, at most."""
    demand: dict[str, float] = {}
    for panel in (evaluator.panels[name] for name in panels):
        for judge in panel.pool:
            demand[judge.name] = max(demand.get(judge.name, 0), panel.seats / len(panel.pool))
    return demand


def readable_spec(job: Job) -> BatchSpec:
    if spec := BatchSpec.unpack(job.spec):
        return spec
    detail = "Another version of Venire stored this batch, in a format that this one cannot read."
    raise ProblemError("unknown_format", detail)
