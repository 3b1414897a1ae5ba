"""Cache keys: a hash of everything that shaped the value, and of nothing else."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec
from msgspec import structs

from venire import _judging
from venire._contract.request import EvaluationRequest
from venire._exchange import Prompt
from venire._judging.panel import Judge, Panel


def prompt_digest(prompt: Prompt) -> str:
    return _digest(prompt)


def judge_fingerprint(judge: Judge, model_fingerprint: str) -> str:
    """The model's, with whatever else shapes this judge's ballots. Calibrations rest on it."""
    if judge.specialist is None and judge.samples == 1:
        return model_fingerprint
    return _digest(model_fingerprint, judge.specialist, judge.samples)


def ballot_key(tenant: str, fingerprint: str, digest_of_prompt: str) -> str:
    return _digest(tenant, fingerprint, digest_of_prompt)


def reply_key(tenant: str, digest_of_panel: str, request: EvaluationRequest) -> str:
    asked = structs.replace(request, metadata={}, cache="use", timeout_seconds=None)
    return _digest(tenant, digest_of_panel, asked)


def panel_digest(panel: Panel, fingerprints: Iterable[str]) -> str:
    """Covers the judging code too, so that an upgrade never serves the old method's replies."""
    pool = [(j.name, j.model, sorted(j.families), j.self_bias, j.sees) for j in panel.pool]
    terms = (panel.name, panel.seats, panel.quorum)
    return _digest(terms, pool, list(fingerprints), panel.rubrics.rubrics, _method_digest())


@cache
def _method_digest() -> str:
    sources = sorted(Path(_judging.__file__).parent.rglob("*.py"))
    return _digest([path.read_bytes() for path in sources])


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:40]
