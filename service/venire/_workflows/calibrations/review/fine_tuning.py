"""A label as examples for training a judge."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import msgspec
from msgspec import structs

from venire._judges.llm.hosted.formats.content import data_url, user_parts
from venire._judges.llm.prompts import prompt_for
from venire._panel.item.item import Item
from venire._panel.tasks import Task
from venire._panel.tasks.classify import Classify
from venire._schema.api.ballots import Verdict
from venire._schema.api.review import TrainingExample, TrainingMessage
from venire._schema.completion import Prompt


def examples_of(labelled: Item, label: Verdict) -> Iterator[TrainingExample]:
    """One for each order that judges are shown, or the judge would learn to favour a place."""
    for item, order in product(_arrangements(labelled), labelled.task.orders):
        prompt = prompt_for(item, order)
        verdict = _as_written(item.task, item.task.in_callers_order(label, order))
        # A label has no reason or confidence. The keys stay, since a judge's reply needs them.
        reply = {"justification": "", item.task.verdict_key: verdict, "confidence": 100}
        yield TrainingExample(
            [
                TrainingMessage("system", prompt.system),
                TrainingMessage("user", _content(prompt)),
                TrainingMessage("assistant", msgspec.json.encode(reply).decode()),
            ]
        )


def _arrangements(item: Item) -> list[Item]:
    if not isinstance(task := item.task, Classify):
        return [item]
    rotated = dict.fromkeys(map(task.rotated, item.rotations.values()))
    return [structs.replace(item, task=each) for each in rotated or [task]]


def _as_written(task: Task, verdict: Verdict) -> object:
    word = task.spell(verdict, brief=False)
    return word if isinstance(verdict, str) else msgspec.json.decode(word)


def _content(prompt: Prompt) -> str | list[dict[str, Any]]:
    if not prompt.images:
        return prompt.user
    return user_parts(
        prompt,
        lambda text: {"type": "text", "text": text},
        lambda image: {"type": "image_url", "image_url": {"url": data_url(image)}},
    )
