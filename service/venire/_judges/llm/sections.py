"""What a judge is shown of an item, section by section."""

from collections.abc import Iterable, Iterator, Sequence

from venire._panel.item.criteria import spread
from venire._panel.item.examples import Anchor, placed
from venire._panel.item.item import Item
from venire._panel.item.passages import Passage, Turn
from venire._panel.tasks.classify import Classify
from venire._panel.tasks.score import Scoring
from venire._schema.api.ballots import Order
from venire._schema.completion import Image

Section = tuple[str, Passage]


def criteria_of(item: Item, scale: tuple[float, float]) -> str:
    return f"{item.criteria}\n{spread(item.levels, scale)}" if item.levels else item.criteria


def sections_of(
    item: Item, order: Order | None, own_answer: str = "", *, brief: bool = False
) -> Iterator[Section]:
    task, criteria = item.task, item.criteria
    outputs = item.outputs[::-1] if order == "ba" else item.outputs
    if item.levels and isinstance(task, Scoring):
        criteria = criteria_of(item, task.brief_scale if brief else (task.low, task.high))
    yield "criteria", as_passage(criteria)
    if isinstance(task, Classify) and not brief:
        yield from ((task.spell(label, brief=False), as_passage(label)) for label in task.labels)
    if item.anchors:
        # By the pair's content, not by `order`, so that swapped candidates give the same prompts.
        yield from _examples(item, flipped=outputs[0] > outputs[-1], brief=brief)
    if item.persona:
        yield "profile", item.persona
    for source in item.context:
        yield "context", as_passage(source)
    given = (("tools", item.tools), ("input", item.input), ("reference", item.reference))
    yield from ((name, passage) for name, passage in given if passage)
    if own_answer:
        yield "own_answer", as_passage(own_answer)
    yield from _responses(outputs)
    if isinstance(task, Classify) and brief:
        yield "options", as_passage(_lettered(task))


def _lettered(task: Classify) -> str:
    """Small models need the form of an exam. A label keeps to one line, so it forges no other."""
    lines = (f"{task.spell(each, brief=True)}. {' '.join(each.split())}" for each in task.labels)
    return "\n".join(lines)


def _examples(item: Item, *, flipped: bool, brief: bool) -> Iterator[Section]:
    for number, anchor in enumerate(placed(item.anchors, digest=item.digest, flipped=flipped), 1):
        grade = item.task.spell(anchor.label, brief=brief)
        yield from ((f"example_{number}_{name}", p) for name, p in _example(anchor, grade) if p)


def _example(anchor: Anchor, grade: str) -> Iterator[Section]:
    for source in anchor.context:
        yield "context", as_passage(source)
    yield "input", anchor.input
    yield "reference", anchor.reference
    yield from _responses(anchor.outputs)
    yield "justification", as_passage(anchor.justification) if anchor.justification else ()
    yield "grade", as_passage(grade)


def _responses(outputs: Sequence[Passage]) -> Iterable[Section]:
    names = ("response",) if len(outputs) == 1 else ("response_A", "response_B")
    return zip(names, outputs, strict=True)


def images_in(item: Item, sections: Iterable[Section]) -> tuple[Image, ...]:
    if not item.images:
        return ()
    captions = (turn.text for _, passage in sections for turn in passage if turn.is_image)
    return tuple(item.images[caption] for caption in dict.fromkeys(captions))


def as_passage(text: str) -> Passage:
    return (Turn("", text),)
