"""Labelled rows and stored verdicts, as examples of one question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from venire._judges.encoder.odds import outcomes_of
from venire._judges.encoder.texts import Texts, texts_of
from venire._judges.trained.features import Features, features_of
from venire._judges.trained.judge import SERVED_AS
from venire._judges.trained.manifest import LearntQuestion, Source, question_of
from venire._panel.item.item import Item, item_of
from venire._panel.item.learnt import item_key
from venire._panel.rubrics import Library
from venire._panel.tasks import read_label
from venire._panel.tasks.shapes import Numeric
from venire._schema.api.ballots import Verdict, VoteBallot
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.labels import LabelRow
from venire._schema.errors import ProblemError, VenireError
from venire._stats.rates.intervals import Floats

MOST_EXAMPLES = 50_000  # all are held in memory

_MODEL_LABEL_WEIGHT = 0.7  # that of the least sure verdict, by default
_TRUST: dict[Source, int] = {"panel": 0, "model": 1, "human": 2}
_FEWEST_OF_A_MIX = 10


class CannotTrainError(VenireError):
    """Names the cause, and what would help."""


@dataclass(frozen=True, kw_only=True, eq=False)
class TaughtItem:
    item: Item
    label: Verdict
    source: Source
    weight: float
    group: str | None = None
    may_certify: bool = False

    @cached_property
    def key(self) -> str:
        return item_key(self.item)

    @cached_property
    def texts(self) -> Texts:
        return texts_of(self.item)

    @cached_property
    def features(self) -> list[Features]:
        return features_of(self.texts)

    @cached_property
    def target(self) -> Floats:
        """The odds to learn. A score between two steps is shared between them."""
        outcomes = outcomes_of(self.item.task)
        if isinstance(shape := self.item.task.shape, Numeric):
            place = shape.share(self.label) * (len(outcomes) - 1)
            return np.array([max(0.0, 1 - abs(step - place)) for step in range(len(outcomes))])
        return np.array([each == self.label for each in outcomes], np.float64)


class ExampleCollector:
    def __init__(self, rubrics: Library) -> None:
        self._rubrics = rubrics
        self._examples: list[TaughtItem] = []
        self.left_out: Counter[str] = Counter()  # by cause
        self.passed_over: set[tuple[str, str | None]] = set()  # each item's key and group

    def __len__(self) -> int:
        return len(self._examples)

    def add(self, row: LabelRow, evaluation: Evaluation | None = None) -> None:
        """A label stands above the panel's verdict."""
        try:
            self._examples.append(self._example(row, evaluation))
        except ProblemError as error:
            self.left_out[error.detail] += 1
        if len(self._examples) > MOST_EXAMPLES:
            raise CannotTrainError(f"Training takes at most {MOST_EXAMPLES:,} rows. Take a sample.")

    def finish(self) -> tuple[list[TaughtItem], list[LearntQuestion]]:
        """Return each item once, in an order that does not depend on their arrival."""
        _require_one_question(self._examples)
        best: dict[str, list[TaughtItem]] = {}
        for each in sorted(self._examples, key=lambda each: -_TRUST[each.source]):
            best.setdefault(each.key, []).append(each)
        examples = [each for key in sorted(best) for each in _most_trusted(best[key])]
        if repeats := len(self._examples) - len(examples):
            self.left_out["It repeats another row's item."] += repeats
        asked = Counter(question_of(each.item) for each in examples)
        usual = [
            q
            for n, (q, rows) in enumerate(asked.most_common())
            if not n or rows >= _FEWEST_OF_A_MIX
        ]
        if rare := len(examples) - sum(asked[each] for each in usual):
            self.left_out["Too few rows have the same fields as it."] += rare
        return [each for each in examples if question_of(each.item) in usual], usual

    def _example(self, row: LabelRow, evaluation: Evaluation | None) -> TaughtItem:
        item = item_of(row, self._rubrics)
        if item.parts or row.checklist:
            raise _unusable("It is a checklist, a ranking or a group of scores.")
        if item.answer:
            raise _unusable("It is checked claim by claim, which a trained judge cannot do.")
        if item.images:
            raise _unusable("It has an image.")
        group = None if row.group is None else str(row.group)
        if row.label is not None:
            is_human = row.source == "human"
            return TaughtItem(
                item=item,
                label=read_label(row.label, row),
                source=row.source,
                weight=1.0 if is_human else _MODEL_LABEL_WEIGHT,
                group=group,
                may_certify=is_human and row.sampling == "random",
            )
        if evaluation is None:
            raise _unusable("It has neither a label nor a verdict.")
        if cause := _why_it_teaches_nothing(evaluation):
            self.passed_over.add((item_key(item), group))
            raise _unusable(cause)
        label = read_label(evaluation.verdict, row)
        return TaughtItem(
            item=item, label=label, source="panel", weight=evaluation.confidence, group=group
        )


def _why_it_teaches_nothing(evaluation: Evaluation) -> str | None:
    if evaluation.verdict is None:
        return "It has no label, and the panel abstained."
    voters = [b.served_model or "" for b in evaluation.ballots if isinstance(b, VoteBallot)]
    if voters and all(each.startswith(SERVED_AS) for each in voters):
        return "A trained judge alone gave its verdict."
    return None


def _most_trusted(copies: Sequence[TaughtItem]) -> list[TaughtItem]:
    """Copies stay where they differ in label or group: the first is doubt, the second a link."""
    # One source may know an item's group, and another that it was drawn at random.
    group = min(filter(None, (each.group for each in copies)), default=None)
    may_certify = any(each.may_certify for each in copies)
    trusted = (
        replace(each, group=each.group or group, may_certify=may_certify) if copies[1:] else each
        for each in copies
        if each.source == copies[0].source
    )
    distinct = {(each.group or "", str(each.label), each.texts.outputs): each for each in trusted}
    return [distinct[key] for key in sorted(distinct)]


def _require_one_question(examples: Sequence[TaughtItem]) -> None:
    """Criteria that nobody gave follow from a row's fields, and so may differ."""
    questions = {
        (question_of(each.item), bool((sent := each.item.sent).criteria or sent.rubric))
        for each in examples
    }
    kinds: dict[str, set[object]] = {
        "task": {question.task for question, _ in questions},
        "labels": {question.labels for question, _ in questions},
        "scale": {question.scale for question, _ in questions},
        "criteria": {is_given and (q.criteria, q.levels) for q, is_given in questions},
    }
    for field, found in kinds.items():
        if len(found) > 1:
            raise CannotTrainError(
                f"A judge learns one question, but these rows differ in `{field}`. Split the file, "
                f"or choose from history with `--{field}` or `--monitor`."
            )


def _unusable(cause: str) -> ProblemError:
    return ProblemError("invalid_request", cause)
