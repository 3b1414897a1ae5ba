"""How each kind of judge is asked about an item, and whether it can be asked at all."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct, structs

from venire._contract.ballots import Order
from venire._exchange import Completion, Field, Prompt
from venire._judging.item import Item
from venire._judging.panel import Judge
from venire._judging.passages import Passage
from venire._judging.prompts import (
    brief_prompt_for,
    choice_prompt_for,
    own_answer_prompt_for,
    prompt_for,
)
from venire._judging.reading import (
    Reading,
    read_choice,
    read_completion,
    read_own_answer,
    read_specialist,
)
from venire._judging.sections import criteria_of
from venire._judging.specialist import PLACEHOLDER, Specialist, filled
from venire._judging.tasks import name_of
from venire._judging.tasks.classify import MAX_BRIEF_LABELS, Classify
from venire._judging.tasks.task import words_of

Reader = Callable[[Completion], Reading]


class Question(Struct, frozen=True):
    prompt: Prompt
    read: Reader


def question_for(
    item: Item, judge: Judge, order: Order | None, *, own_answer: str = ""
) -> Question:
    if isinstance(item.task, Classify):
        item = structs.replace(item, task=item.task.rotated(item.rotations.get(judge.name, 0)))
    task = item.task
    if specialist := judge.specialist:
        texts = [turn.text for output in item.outputs for turn in output]
        read = partial(read_specialist, task=task, specialist=specialist, candidates=texts)
        return Question(_specialist_prompt(item, order, specialist), read)
    if judge.only_chooses:
        return Question(choice_prompt_for(item, order), partial(read_choice, task=task))
    prompt = (brief_prompt_for if judge.local else prompt_for)(item, order, own_answer=own_answer)
    if judge.weighs_tokens and not judge.local:
        prompt = structs.replace(prompt, odds_of=Field(key=task.verdict_key, values=words_of(task)))
    return Question(prompt, partial(read_completion, task=task, prompt=prompt))


def first_question_for(item: Item) -> Question:
    """For `answer_first`. It shows no candidate, since judges copy the mistakes that they read."""
    return Question(own_answer_prompt_for(item), read_own_answer)


def hindrance(item: Item, judge: Judge) -> str | None:
    """Say why the judge cannot hear the item whole. Nothing is ever left out to make it fit."""
    if item.images and not judge.sees:
        return "cannot see images"
    if item.answers_first and (judge.only_chooses or judge.specialist):
        return "cannot write an answer of its own"
    if judge.specialist:
        return _lacking(item, judge.specialist)
    if judge.local and isinstance(item.task, Classify) and len(item.task.labels) > MAX_BRIEF_LABELS:
        return f"takes at most {MAX_BRIEF_LABELS} labels"
    return None


def _lacking(item: Item, specialist: Specialist) -> str | None:
    task_name = name_of(item.task)
    if not (template := specialist.template(task_name)):
        return f"has no template for `{task_name}`"
    given = [name for name in ("input", "reference", "context", "persona") if getattr(item, name)]
    given += ["examples"] * bool(item.anchors) + ["images"] * bool(item.images)
    places = PLACEHOLDER.findall(template)
    lacking = [name for name in given if name not in places]
    return f"has no place in its template for `{lacking[0]}`" if lacking else None


def _specialist_prompt(item: Item, order: Order | None, specialist: Specialist) -> Prompt:
    outputs = item.outputs[::-1] if order == "ba" else item.outputs
    values = {
        "criteria": criteria_of(item, specialist.scale),
        "input": _text(item.input),
        "reference": _text(item.reference),
        "context": "\n\n".join(item.context),
        "persona": _text(item.persona),
        "response": _text(outputs[0]),
        "response_a": _text(outputs[0]),
        "response_b": _text(outputs[-1]),
    }
    template = specialist.template(name_of(item.task))
    return Prompt(system=specialist.system, user=filled(template, values))


def _text(passage: Passage) -> str:
    return "\n".join(f"{t.role}: {t.text}" if t.role else t.text for t in passage)
