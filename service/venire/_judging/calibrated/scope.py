"""Whether a calibration applies: to a request, and to the panel as it is today."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import structs

from venire._contract.calibration import Calibration, Scope
from venire._contract.request import Candidate, EvaluationRequest
from venire._errors import ProblemError
from venire._judging.item import item_of
from venire._judging.panel import Panel
from venire._judging.prompts import brief_prompt_for, prompt_for
from venire._judging.tasks import task_of
from venire._judging.tasks.classify import Classify
from venire._judging.tasks.score import Scoring
from venire._rubrics import Library, built_in_library


@lru_cache(maxsize=256)
def settled(scope: Scope) -> Scope:
    """Spell out the defaults, so that equal scopes compare equal. Refuse an unusable one."""
    if scope.task == "rank":
        detail = "`rank` cannot be calibrated. Calibrate `compare`, and send the pairs instead."
        raise ProblemError("invalid_request", detail, field="task")
    task = task_of(_probe(scope, candidates=1))
    scope = structs.replace(scope, criteria=(scope.criteria or "").strip() or None)
    if isinstance(task, Scoring):
        return structs.replace(scope, scale=(task.low, task.high), tolerance=task.tolerance)
    return structs.replace(scope, labels=task.labels) if isinstance(task, Classify) else scope


def within_scope(request: EvaluationRequest, scope: Scope) -> EvaluationRequest:
    """Fill in the scope fields that the request omits. Refuse it where any other differs."""
    scope = settled(scope)
    if request.checklist:
        detail = "A `checklist` cannot be calibrated. Send a request for each criterion instead."
        raise ProblemError("invalid_request", detail, field="checklist")
    given = {
        "task": request.task or None,
        "panel": request.panel or None,
        "criteria": (request.criteria or "").strip() or None,
        "rubric": request.rubric,
        "labels": request.labels and tuple(sorted(request.labels)),
        "scale": request.scale and tuple(request.scale),
        "tolerance": request.tolerance,
    }
    fitted = {field: getattr(scope, field) for field in given}
    for field, value in given.items():
        if value is not None and value != fitted[field]:
            detail = (
                f"`{field}` is outside the calibration's scope, which has "
                f"{_shown(field, fitted[field])}. Leave it out, or name another calibration."
            )
            raise ProblemError("invalid_request", detail, field=field)
    return structs.replace(request, **fitted)


def prompt_fingerprint(scope: Scope, rubrics: Library | None = None) -> str:
    """Digest the prompts for sample items, so that any change in their wording shows."""
    rubrics = rubrics or built_in_library()
    needed: dict[str, Any] = dict.fromkeys(
        rubrics.find(scope.rubric).needs if scope.rubric else (), "n"
    )
    bare = _probe(scope, candidates=task_of(_probe(scope, candidates=1)).candidates)
    extras: tuple[dict[str, str], ...] = (
        {},
        {"persona": "p"},
        {"input": "i", "reference": "r", "context": "c"},
    )
    items = [item_of(structs.replace(bare, **needed | extra), rubrics) for extra in extras]
    prompts = [
        write(item, item.task.orders[0])
        for item in items
        for write in (prompt_for, brief_prompt_for)
    ]
    asked = [(prompt.system, prompt.user, prompt.schema, prompt.choices) for prompt in prompts]
    return hashlib.sha256(msgspec.json.encode(asked)).hexdigest()[:32]


def staleness(
    calibration: Calibration, panel: Panel | None, fingerprints: Mapping[str, str]
) -> str | None:
    """Say why the version no longer describes the panel, or return None if it still does.

    Leave a retired judge out of `fingerprints`. A judge new to the pool waits for the next fit.
    """
    if panel is None:
        return f"The panel `{calibration.scope.panel}` is no longer configured."
    pool = {judge.name: judge for judge in panel.pool}
    causes = []
    for fitted in calibration.judges:
        judge = pool.get(fitted.name)
        if judge is None or fitted.name not in fingerprints:
            causes.append(f"The judge `{fitted.name}` is retired or no longer on the panel.")
        elif judge.model != fitted.model:
            causes.append(f"The judge `{fitted.name}` was {fitted.model}, and is {judge.model}.")
        elif fingerprints[fitted.name] != fitted.fingerprint:
            causes.append(f"The judge `{fitted.name}` has another endpoint or other parameters.")
        elif judge.families != frozenset(fitted.families):
            causes.append(f"The judge `{fitted.name}` has another `family`.")
    if (panel.seats, panel.quorum) != (calibration.seats, calibration.quorum):
        causes.append("The panel's `seats` or `quorum` has changed.")
    try:
        if prompt_fingerprint(calibration.scope, panel.rubrics) != calibration.prompt:
            what = "prompt or the rubric" if calibration.scope.rubric else "prompt"
            causes.append(f"The {what} that judges are given has changed.")
    except ProblemError:
        causes.append("Its rubric is no longer configured.")
    return " ".join(causes) or None


def _probe(scope: Scope, *, candidates: int) -> EvaluationRequest:
    return EvaluationRequest(
        task=scope.task,
        criteria=scope.criteria,
        rubric=scope.rubric,
        labels=scope.labels,
        scale=scope.scale,
        tolerance=scope.tolerance,
        candidates=[Candidate(f"output {number}") for number in range(candidates)],
    )


def _shown(field: str, value: object) -> str:
    if value is None:
        return "none"
    # These are the caller's text, which stays out of errors.
    return (
        f"other {field}" if field in ("criteria", "labels") else msgspec.json.encode(value).decode()
    )
