"""An item: the part of a request that judges see, checked and put into one form."""

import hashlib
from itertools import combinations

import msgspec
from msgspec import Struct, structs

from venire._contract.evaluation import PanelWarning
from venire._contract.request import EvaluationRequest
from venire._exchange import Image
from venire._judging.combinations import check_combination
from venire._judging.examples import Anchor, anchors_of, imbalance
from venire._judging.masking import Mask
from venire._judging.passages import (
    Notes,
    Passage,
    optional_passage,
    passage_of,
    sources_of,
    transcript_of,
)
from venire._judging.screening import blanks_in, is_blank_against, pleas_in
from venire._judging.standard import check_needs, standard_of
from venire._judging.tasks import Task, task_of
from venire._judging.tasks.classify import Classify
from venire._rubrics import Library, built_in_library

Pair = tuple[int, int]
Part = Pair | str  # two candidates of a ranking, or the name of a criterion on a checklist

_AGREES_WITH_REFERENCE = "The response agrees in substance with the reference answer."
_SUITS_PERSONA = "The person described in the profile would prefer the response."
_IS_GOOD = "The response does what the input asks, and is correct and helpful."
_FITS_LABEL = "The label describes the response."
_THINKING_LEFT_OUT = PanelWarning(
    "thinking_left_out",
    "A candidate opens with thinking in tags, which no judge saw. `keep_thinking` shows it.",
)


class Item(Struct, frozen=True, kw_only=True):
    task: Task  # of each part, where it has parts
    criteria: str
    input: Passage
    outputs: tuple[Passage, ...]
    reference: Passage
    context: tuple[str, ...]
    persona: Passage
    digest: bytes = b""  # of what judges see, and the same in whichever order the outputs come
    levels: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    images: dict[str, Image] = {}  # by caption
    answers_first: bool = False
    keeps_thinking: bool = False
    is_blank: bool = False  # it says nothing, and so cannot agree with its reference
    warnings: tuple[PanelWarning, ...] = ()
    parts: "dict[Part, Item]" = {}
    rotations: dict[str, int] = {}  # for `classify`: by how many steps each judge's labels turn

    def part(self, part: Part | None) -> "Item":
        return self if part is None else self.parts[part]


def item_of(request: EvaluationRequest, rubrics: Library | None = None) -> Item:
    """Raise `ProblemError` where the request cannot be judged as it stands."""
    rubrics = rubrics or built_in_library()
    task = task_of(request)
    check_combination(request, task)
    item = _read(request, task, rubrics)
    parts: dict[Part, Item] = {}
    if request.task == "rank":
        parts = {pair: _pair_of(item, pair) for pair in combinations(range(len(item.outputs)), 2)}
    for index, criterion in enumerate(request.checklist or ()):
        if criterion.rubric:
            rubrics.find(criterion.rubric, field=f"checklist[{index}].rubric")
        criteria = "\n".join(filter(None, (criterion.criteria, request.criteria)))
        asked = structs.replace(request, criteria=criteria, rubric=criterion.rubric)
        parts[criterion.name] = structs.replace(_read(asked, task, rubrics), warnings=())
    return structs.replace(item, parts=parts) if parts else item


def _read(request: EvaluationRequest, task: Task, rubrics: Library) -> Item:
    notes = Notes()
    if isinstance(request.input, list):
        shown_input = transcript_of(request.input, field="input", notes=notes)
    else:
        shown_input = optional_passage(request.input, field="input", notes=notes)
    outputs, left_out_thinking = [], False
    for index, candidate in enumerate(request.candidates):
        own = notes.fork(thinking="keep" if request.keep_thinking else "drop")
        outputs.append(passage_of(candidate.output, field=f"candidates[{index}].output", notes=own))
        left_out_thinking |= own.cut_thinking
    notes = Notes(images=notes.images)
    reference = optional_passage(request.reference, field="reference", notes=notes)
    persona = optional_passage(request.persona or None, field="persona", notes=notes)
    context = sources_of(request.context)

    rubric = rubrics.find(request.rubric) if request.rubric else None
    if rubric:
        check_needs(
            rubric, input=shown_input, reference=reference, context=context, persona=persona
        )
    standard = standard_of(request.task, request.criteria, rubric)
    criteria = standard.criteria or _usual_criteria(task, reference=reference, persona=persona)

    labels = task.labels if isinstance(task, Classify) else ()
    mask = Mask("\n".join([criteria, *labels, *(turn.text for turn in reference)]))
    blanks = [
        is_blank_against(output, reference, is_null=candidate.output is None)
        for output, candidate in zip(outputs, request.candidates, strict=True)
    ]
    anchors: tuple[Anchor, ...] = ()
    warnings = [*pleas_in(outputs), *([_THINKING_LEFT_OUT] if left_out_thinking else [])]
    if len(outputs) > 1:
        warnings += blanks_in(blanks)
    if request.examples:
        anchors = anchors_of(request.examples, task, mask=mask, notes=notes)
        warnings += imbalance(anchors, task)
    item = Item(
        task=task,
        criteria=criteria,
        input=mask.over_input(shown_input),
        outputs=tuple(
            mask.over_output(output, author=candidate.author)
            for output, candidate in zip(outputs, request.candidates, strict=True)
        ),
        reference=reference,
        context=context,
        persona=persona,
        levels=standard.levels,
        anchors=anchors,
        images=notes.images,
        answers_first=request.answer_first,
        keeps_thinking=request.keep_thinking,
        is_blank=request.task in ("check", "score") and blanks[0],
        warnings=tuple(warnings),
    )
    return _sealed(item, request.task)


def _usual_criteria(task: Task, *, reference: Passage, persona: Passage) -> str:
    if isinstance(task, Classify):
        return _FITS_LABEL
    return _AGREES_WITH_REFERENCE if reference else _SUITS_PERSONA if persona else _IS_GOOD


def _pair_of(item: Item, pair: Pair) -> Item:
    """The very item that a `compare` of the two would be, so that they share their ballots."""
    outputs = tuple(item.outputs[index] for index in pair)
    images = item.images
    if images:
        others = {t.text for output in item.outputs for t in output}
        examples = (p for a in item.anchors for p in (a.input, a.reference, *a.outputs))
        shown = (item.input, item.reference, item.persona, *outputs, *examples)
        absent = others - {turn.text for passage in shown for turn in passage}
        images = {caption: image for caption, image in images.items() if caption not in absent}
    return _sealed(structs.replace(item, outputs=outputs, images=images, warnings=()), "compare")


def _sealed(item: Item, task_name: str) -> Item:
    shown = (item.input, sorted(item.outputs), item.reference, item.context, item.persona)
    labels = item.task.labels if isinstance(item.task, Classify) else ()
    extras = filter(None, (item.levels, labels, item.anchors))
    content = msgspec.msgpack.encode((task_name, item.criteria, *shown, *extras))
    return structs.replace(item, digest=hashlib.sha256(content).digest())
