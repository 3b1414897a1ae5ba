"""Cache keys: a hash of everything that shaped the value, and of nothing else."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec
from msgspec import structs

from venire import _judges, _panel
from venire._judges.base import JudgeSetup
from venire._panel.panel import Panel
from venire._schema.api.request import UNWATCHED, EvaluationRequest


def judge_fingerprint(setup: JudgeSetup, backend_fingerprint: str) -> str:
    """The backend's, with whatever else shapes this judge's ballots. Calibrations rest on it."""
    if setup.prompt_form is None and setup.info.samples == 1:
        return backend_fingerprint
    return _digest(backend_fingerprint, setup.prompt_form, setup.info.samples)


def ballot_key(tenant: str, fingerprint: str, digest_of_call: str) -> str:
    return _digest(tenant, fingerprint, digest_of_call)


def reply_key(tenant: str, digest_of_panel: str, request: EvaluationRequest) -> str:
    asked = structs.replace(request, metadata={}, cache="use", timeout_seconds=None, **UNWATCHED)
    return _digest(tenant, digest_of_panel, asked)


def panel_digest(panel: Panel, judges: Iterable[object]) -> str:
    """Covers the judging code too, so that an upgrade never serves the old method's replies."""
    pool = [(j.name, j.model, sorted(j.families), j.self_bias) for j in panel.pool]
    seating = (panel.name, panel.seats, panel.quorum)
    return _digest(seating, pool, list(judges), panel.rubrics.rubrics, _method_digest())


@cache
def _method_digest() -> str:
    folders = (Path(package.__path__[0]) for package in (_panel, _judges))
    sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return _digest([path.read_bytes() for path in sources])


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:40]
