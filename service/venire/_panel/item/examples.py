"""Graded examples, arranged so that neither their order nor their position teaches a verdict."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import msgspec
from msgspec import Struct, structs

from venire._panel.item.masking import Mask
from venire._panel.item.passages import Notes, Passage, optional_passage, passage_of, sources_of
from venire._panel.reply_text import UnreadableError
from venire._panel.tasks import Task
from venire._panel.tasks.shapes import Categorical, Numeric
from venire._schema.api.ballots import Verdict
from venire._schema.api.evaluation import PanelWarning
from venire._schema.api.request import Example
from venire._schema.errors import ProblemError

_LOPSIDED = 3  # times as many of one label as of another


class Anchor(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An example as judges see it. Of a pair, the better comes first until it is `placed`."""

    input: Passage
    reference: Passage
    outputs: tuple[Passage, ...]
    label: Verdict
    justification: str
    context: tuple[str, ...] = ()

    def swapped(self) -> "Anchor":
        label = {"a": "b", "b": "a"}.get(str(self.label), self.label)
        return structs.replace(self, outputs=self.outputs[::-1], label=label)


def anchors_of(
    examples: Sequence[Example], task: Task, *, mask: Mask, notes: Notes
) -> tuple[Anchor, ...]:
    """Deal the labels out in turn. The order in which the examples came changes nothing."""
    anchors = [_anchor(e, task, mask, notes, f"examples[{i}]") for i, e in enumerate(examples)]
    by_label = defaultdict(list)
    for anchor in sorted(anchors, key=lambda a: hashlib.sha256(msgspec.json.encode(a)).digest()):
        by_label[anchor.label].append(anchor)
    return tuple(a for turn in zip_longest(*by_label.values()) for a in turn if a is not None)


def placed(anchors: Sequence[Anchor], *, digest: bytes, flipped: bool) -> list[Anchor]:
    """Let the better of each pair stand first and second in turn, the other way if `flipped`.

    Judges lean toward the last label that they saw, so the item's digest picks the last example.
    """
    seen = Counter[Verdict]()
    shown = []
    for anchor in anchors:
        seen[anchor.label] += 1
        swaps = len(anchor.outputs) == 2 and seen[anchor.label] % 2 == flipped
        shown.append(anchor.swapped() if swaps else anchor)
    start = digest[2] % len(shown)
    return shown[start:] + shown[:start]


def imbalance(anchors: Sequence[Anchor], task: Task) -> Iterator[PanelWarning]:
    """No example is dropped to even the labels out, so the caller is told."""
    if len(anchors) < 2 or task.candidates == 2:
        return
    counts = Counter(anchor.label for anchor in anchors).values()
    if len(counts) == 1 or max(counts) >= _LOPSIDED * min(counts):
        detail = "Most `examples` share one label, which biases judges toward it. Add other labels."
        yield PanelWarning("unbalanced_examples", detail)


def _anchor(example: Example, task: Task, mask: Mask, notes: Notes, field: str) -> Anchor:
    if len(example.candidates) != task.candidates:
        detail = f"An example for this task takes exactly {task.candidates} of `candidates`."
        raise ProblemError("invalid_request", detail, field=f"{field}.candidates")
    notes = Notes(images=notes.images)
    shown_input = optional_passage(example.input, field=f"{field}.input", notes=notes)
    outputs = tuple(
        mask.over_output(
            passage_of(each.output, field=f"{field}.candidates[{i}].output", notes=notes.fork()),
            author=each.author,
        )
        for i, each in enumerate(example.candidates)
    )
    anchor = Anchor(
        input=mask.over_input(shown_input),
        reference=optional_passage(example.reference, field=f"{field}.reference", notes=notes),
        outputs=outputs,
        label=_label(example.label, task, field=f"{field}.label"),
        justification=(example.justification or "").strip(),
        context=sources_of(example.context),
    )
    is_reversed = anchor.label == "b" or (anchor.label == "tie" and outputs[0] > outputs[-1])
    return anchor.swapped() if len(outputs) == 2 and is_reversed else anchor


def _label(label: Verdict, task: Task, *, field: str) -> Verdict:
    shape = task.shape
    try:
        verdict = shape.named(label) if isinstance(shape, Categorical) else task.read_verdict(label)
    except UnreadableError:
        verdict = None
    if verdict is None:
        form = "a number on the scale" if isinstance(shape, Numeric) else "a verdict of this task"
        raise ProblemError("invalid_request", f"An example's label must be {form}.", field=field)
    return verdict
