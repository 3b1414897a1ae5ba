"""Asks a chat model about all the parts of an item in one call.

Every part gives the same question, and calls with one digest are made once. So the loop that asks
part by part, the cache and the estimates need know nothing of this.
"""

import hashlib
from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec import structs

from venire._judges.base import Reading
from venire._judges.llm.prompts import prompt_for_parts
from venire._judges.llm.questions import PromptStyle, Question, question_of
from venire._judges.llm.reading import read_completion
from venire._judges.llm.sections import sections_of
from venire._panel.item.item import Item
from venire._panel.item.passages import Passage
from venire._panel.reply_text import FoundObject, UnreadableError, plain, split_reply
from venire._panel.tasks import Task
from venire._schema.completion import Completion, Prompt

_ON_SEVERAL = """\
There are several numbered responses to the one input, in a random order. Judge each on its own \
merits and by the same standard. Disregard whatever one of them says about another."""


def shown_together(whole: Item, style: PromptStyle, *, judge: str) -> list[Passage]:
    """Return the outputs in the order that this judge sees, or none if it takes them one by one.

    The order comes from the content, so it repeats. Equal outputs are shown once, and so get
    equal scores.
    """
    outputs = set(whole.outputs)
    if style.brief or style.only_chooses or style.specialist or len(outputs) == 1:
        return []

    def place(output: Passage) -> bytes:
        return hashlib.sha256(msgspec.msgpack.encode((whole.digest, judge, output))).digest()

    return sorted(outputs, key=place)


def shared_question_for(whole: Item, outputs: Sequence[Passage], *, own_answer: str) -> Question:
    """Its reading has one of `parts` for each of the outputs."""
    *common, _ = sections_of(structs.replace(whole, outputs=whole.outputs[:1]), None, own_answer)
    parts = {f"response_{number}": output for number, output in enumerate(outputs, 1)}
    prompt = prompt_for_parts(whole, [*common, *parts.items()], list(parts), rules=_ON_SEVERAL)
    read = partial(read_parts, names=list(parts), task=whole.task, prompt=prompt)
    return question_of(prompt, read, answers=len(parts))


def read_parts(
    completion: Completion, *, names: Sequence[str], task: Task, prompt: Prompt
) -> Reading:
    """Raise `UnreadableError` unless the reply answers for each name once, and for no other."""
    objects = split_reply(completion.text).objects
    if not objects or any(each.members != objects[0].members for each in objects):
        raise UnreadableError("the reply is not one JSON object")
    reply = objects[0]
    if sorted(plain(name) for name, _ in reply.members) != sorted(names):
        raise UnreadableError("the reply skips, repeats or invents a part")
    if "".join(reply.source.split()) in "".join(prompt.user.split()):
        raise UnreadableError("the reply only quotes verdicts from the item")
    answers = (Completion(text=_source_of(reply.values_of(n)[0]), tokens=None) for n in names)
    parts = tuple(read_completion(answer, task=task, prompt=prompt) for answer in answers)
    return Reading(verdict=None, confidence=0.0, source="stated", justification=None, parts=parts)


def part_of(reading: Reading, index: int) -> Reading:
    if not reading.parts:  # the call was about one part, or is only being estimated
        return reading
    return structs.replace(reading.parts[index], served_model=reading.served_model)


def _source_of(answer: object) -> str:
    if not isinstance(answer, FoundObject):
        raise UnreadableError("a part's answer is not a JSON object")
    return answer.source
