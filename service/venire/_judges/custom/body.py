"""An item as a function or a webhook gets it: as the caller sent it, less authors and thinking.

Nothing is masked, since code may need the exact text.
"""

from collections.abc import Iterable
from typing import Any

from msgspec import structs

from venire._judges.llm.sections import criteria_of
from venire._panel.item.item import Item
from venire._panel.item.passages import without_envelope, without_ids
from venire._panel.tasks.classify import Classify
from venire._panel.tasks.score import Scoring
from venire._schema.api.ballots import Order
from venire._schema.api.request import Candidate


def body_of(item: Item, order: Order | None, rotation: int) -> dict[str, Any]:
    def outputs(candidates: Iterable[Candidate]) -> list[dict[str, Any]]:
        keep = item.keeps_thinking
        return [{"output": without_envelope(c.output, keep_thinking=keep)} for c in candidates]

    def bare(given: object) -> object:
        return without_envelope(given, keep_thinking=False) if isinstance(given, list) else given

    task, sent = item.task, item.sent
    body = {
        "task": task.name,
        "input": bare(sent.input),
        "candidates": outputs(sent.candidates[:: -1 if order == "ba" else 1]),
        "criteria": item.criteria,
        "reference": bare(sent.reference),
        "context": without_ids(sent.context) if isinstance(sent.context, list) else sent.context,
        "persona": sent.persona,
        "examples": [
            structs.asdict(each)
            | {"input": bare(each.input), "reference": bare(each.reference)}
            | {"candidates": outputs(each.candidates)}
            for each in sent.examples
        ],
    }
    if sent.tools:
        body["tools"] = sent.tools
    if isinstance(task, Scoring):
        scale = (task.low, task.high)
        body |= {"criteria": criteria_of(item, scale), "scale": scale, "tolerance": task.tolerance}
    elif isinstance(task, Classify):
        body["labels"] = task.rotated(rotation).labels
    return body
