"""A chat model as a judge: it is sent a prompt, and its reply is read."""

from functools import partial
from typing import cast
from weakref import ref

from venire._judges.base import CallContext, OutgoingCall, Reading
from venire._judges.claims import all_of
from venire._judges.llm.claims.checker import BriefClaimChecker, ClaimChecker
from venire._judges.llm.questions import (
    Limits,
    PromptStyle,
    Question,
    first_question_for,
    question_for,
)
from venire._judges.llm.samples import merged
from venire._judges.llm.shared_question import part_of, shared_question_for, shown_together
from venire._panel.item.item import Item
from venire._panel.item.passages import Passage
from venire._schema.api.ballots import Order
from venire._schema.completion import Model


class LlmJudge:
    def __init__(
        self, name: str, model: Model, style: PromptStyle, *, samples: int, limits: Limits
    ) -> None:
        self.fingerprint = model.fingerprint
        self.perplexity = model.perplexity
        self._name, self._model, self._style, self._samples = name, model, style, samples
        self._limits = limits

    async def ask(self, item: Item, order: Order | None, context: CallContext) -> Reading:
        if item.answer:
            checker = BriefClaimChecker if self._style.brief else ClaimChecker
            ask = partial(self._sampled, context)
            return await checker(item, item.answer, ask, self._limits).reading()
        own_answer = ""
        if item.answers_first:
            first = await context.call(self._call(first_question_for(item)))
            own_answer = first.justification or ""
        question, index = self._shared_question(item, own_answer, context) or (
            self._question(item, order, own_answer, context),
            0,
        )
        readings = [part_of(each, index) for each in await self._sampled(context, question)]
        return readings[0] if self._samples == 1 else merged(readings, item.task)

    async def _sampled(self, context: CallContext, question: Question) -> list[Reading]:
        if self._samples == 1:
            return [await context.call(self._call(question))]
        # A judge counts only with every sample in: the missing one might have dissented.
        return await all_of(context.call(self._call(question, n)) for n in range(self._samples))

    def _question(
        self, item: Item, order: Order | None, own_answer: str, context: CallContext
    ) -> Question:
        """Judges of one style share a prompt, which is kept only while one of them needs it."""
        rotation = item.rotations.get(self._name, 0)
        key = (self._style, id(item), order, rotation, own_answer)
        known = cast("ref[Question] | None", context.memo.get(key))
        if not (question := known and known()):
            question = question_for(
                item, self._style, order, rotation=rotation, own_answer=own_answer
            )
            context.memo[key] = ref(question)
        return question

    def _shared_question(
        self, item: Item, own_answer: str, context: CallContext
    ) -> tuple[Question, int] | None:
        """Return the one question about all of the item's group, and the item's place in it."""
        if not (group := item.group):
            return None
        if (key := (self._name, id(group), own_answer)) not in context.memo:
            outputs = shown_together(group, self._style, judge=self._name)
            question = outputs and shared_question_for(group, outputs, own_answer=own_answer)
            context.memo[key] = question, outputs
        question, outputs = cast("tuple[Question, list[Passage]]", context.memo[key])
        return (question, outputs.index(item.outputs[0])) if outputs else None

    def _call(self, question: Question, sample: int = 0) -> OutgoingCall:
        return OutgoingCall(
            digest=f"{question.digest}:{sample}" if sample else question.digest,
            text=question.prompt.user,
            tokens=question.tokens,
            send=partial(self._model.complete, question.prompt),
            read=question.read,
        )
