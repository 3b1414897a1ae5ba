"""The digest of today's prompts, which a calibration is fitted under."""

import hashlib
from typing import Any

import msgspec
from msgspec import structs

from venire._judges.llm.claims.prompts import wording_of_claims
from venire._judges.llm.prompts import brief_prompt_for, prompt_for, wording_by_material
from venire._panel.calibrated.scope import sample_request
from venire._panel.item.item import item_of
from venire._panel.rubrics import Library, built_in_library
from venire._panel.tasks import task_of
from venire._schema.api.calibration import Calibration, LocalLayout, Scope

# Versions from 0.1.0 have no `prompt_parts`. They were fitted under these, so never update them.
_FIRST_PARTS = {
    "examples": "8c249210ed57c443f33fcf2afd7cd752",
    "images": "35b97346949e4514aac20f24f17eef76",
    "answer_first": "c15ed1758bee281b1a16fa058db480c3",
}


def prompts_have_changed(version: Calibration, rubrics: Library | None = None) -> bool:
    fitted = _FIRST_PARTS | version.prompt_parts
    if any(fitted.get(part) != now for part, now in prompt_parts(version.materials).items()):
        return True
    now = prompt_fingerprint(version.scope, rubrics, local_layout=version.local_layout)
    return now != version.prompt


def prompt_parts(materials: list[list[str]]) -> dict[str, str]:
    """Digest the wording that these materials add, which no sample item has."""
    used = {name.partition(":")[0] for mix in materials for name in mix}
    return {
        name: hashlib.sha256(wording.encode()).hexdigest()[:32]
        for name, wording in (wording_by_material() | {"claims": wording_of_claims()}).items()
        if name in used
    }


def prompt_fingerprint(
    scope: Scope, rubrics: Library | None = None, *, local_layout: LocalLayout = 1
) -> str:
    """Digest the prompts for sample items, so that any change in their wording shows."""
    rubrics = rubrics or built_in_library()
    needed: dict[str, Any] = dict.fromkeys(
        rubrics.find(scope.rubric).needs if scope.rubric else (), "n"
    )
    bare = sample_request(scope, candidates=task_of(sample_request(scope, candidates=1)).candidates)
    extras: tuple[dict[str, str], ...] = (
        {},
        {"persona": "p"},
        {"input": "i", "reference": "r", "context": "c"},
    )
    items = [item_of(structs.replace(bare, **needed | extra), rubrics) for extra in extras]
    prompts = [
        write(item.in_layout(local_layout), item.task.orders[0])
        for item in items
        for write in (prompt_for, brief_prompt_for)
    ]
    asked = [(prompt.system, prompt.user, prompt.schema, prompt.choices) for prompt in prompts]
    return hashlib.sha256(msgspec.json.encode(asked)).hexdigest()[:32]
