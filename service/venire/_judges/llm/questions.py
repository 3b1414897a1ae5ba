"""How each style of chat model is asked about an item, and whether it can be asked at all."""

import hashlib
from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct, structs

from venire._judges.base import Reading, estimated_tokens
from venire._judges.llm.prompts import (
    brief_prompt_for,
    choice_prompt_for,
    own_answer_prompt_for,
    prompt_for,
)
from venire._judges.llm.reading import (
    read_choice,
    read_completion,
    read_own_answer,
    read_specialist,
)
from venire._judges.llm.sections import criteria_of
from venire._judges.llm.specialist import PLACEHOLDER, Specialist, filled
from venire._panel.item.item import Item
from venire._panel.item.passages import Passage
from venire._panel.tasks.classify import MAX_BRIEF_LABELS, Classify
from venire._panel.tasks.task import words_of
from venire._schema.api.ballots import Order
from venire._schema.completion import Completion, Field, Prompt, Tokens


class PromptStyle(Struct, frozen=True, kw_only=True):
    """Judges of one style are sent the same prompts."""

    brief: bool = False  # it answers in one token, as local models do
    sees_images: bool = False
    only_chooses: bool = False  # it gives the odds of each answer, and writes nothing
    weighs_tokens: bool = False
    specialist: Specialist | None = None


class Limits(Struct, frozen=True, kw_only=True):
    context_tokens: int | None  # None where it is not known
    output_tokens: int


class Question(Struct, frozen=True, weakref=True):
    prompt: Prompt
    read: Callable[[Completion], Reading]
    digest: str
    tokens: Tokens  # an estimate


def question_for(
    item: Item, style: PromptStyle, order: Order | None, *, rotation: int = 0, own_answer: str = ""
) -> Question:
    if isinstance(item.task, Classify):
        item = structs.replace(item, task=item.task.rotated(rotation))
    task = item.task
    if specialist := style.specialist:
        texts = [turn.text for output in item.outputs for turn in output]
        read = partial(read_specialist, task=task, specialist=specialist, candidates=texts)
        return question_of(_specialist_prompt(item, order, specialist), read)
    if style.only_chooses:
        return question_of(choice_prompt_for(item, order), partial(read_choice, task=task))
    prompt = (brief_prompt_for if style.brief else prompt_for)(item, order, own_answer=own_answer)
    if style.weighs_tokens and not style.brief:
        prompt = structs.replace(prompt, odds_of=Field(key=task.verdict_key, values=words_of(task)))
    return question_of(prompt, partial(read_completion, task=task, prompt=prompt))


def first_question_for(item: Item) -> Question:
    """For `answer_first`. It shows no candidate, since judges copy the mistakes that they read."""
    return question_of(own_answer_prompt_for(item), read_own_answer)


def cannot_take(item: Item, style: PromptStyle) -> str | None:
    if item.images and not style.sees_images:
        return "cannot see images"
    if item.answers_first and (style.only_chooses or style.specialist):
        return "cannot write an answer of its own"
    if item.answer and (style.only_chooses or style.specialist):
        return "cannot check claims"
    if style.specialist:
        return _lacking(item, style.specialist)
    if style.brief and isinstance(item.task, Classify) and len(item.task.labels) > MAX_BRIEF_LABELS:
        return f"takes at most {MAX_BRIEF_LABELS} labels"
    return None


def question_of(
    prompt: Prompt, read: Callable[[Completion], Reading], *, answers: int = 1
) -> Question:
    digest = hashlib.sha256(msgspec.json.encode([prompt])).hexdigest()[:40]
    size = len(prompt.system) + len(prompt.user.encode())
    tokens = estimated_tokens(size, images=len(prompt.images))
    return Question(prompt, read, digest, structs.replace(tokens, output=tokens.output * answers))


def _lacking(item: Item, specialist: Specialist) -> str | None:
    task_name = item.task.name
    if not (template := specialist.template(task_name)):
        return f"has no template for `{task_name}`"
    materials = ("input", "reference", "context", "persona", "tools")
    given = [name for name in materials if getattr(item, name)]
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
        "tools": _text(item.tools),
        "response": _text(outputs[0]),
        "response_a": _text(outputs[0]),
        "response_b": _text(outputs[-1]),
    }
    template = specialist.template(item.task.name)
    return Prompt(system=specialist.system, user=filled(template, values))


def _text(passage: Passage) -> str:
    return "\n".join(f"{t.role}: {t.text}" if t.role else t.text for t in passage)
