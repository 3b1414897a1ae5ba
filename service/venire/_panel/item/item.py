"""An item: the part of a request that judges see, checked and put into one form."""

import hashlib
from itertools import combinations

import msgspec
from msgspec import Struct, structs

from venire._panel.claims.answer import Answer, answer_of, messages_left_out
from venire._panel.item.criteria import check_is_for_claims, check_needs, standard_of
from venire._panel.item.criterion_request import criteria_for, hidden_from, without
from venire._panel.item.examples import Anchor, anchors_of, imbalance
from venire._panel.item.masking import Mask
from venire._panel.item.passages import (
    Notes,
    Passage,
    json_turn,
    optional_passage,
    passage_of,
    sources_of,
    split_trace,
    transcript_of,
)
from venire._panel.item.screening import blanks_in, is_blank_against, pleas_in
from venire._panel.item.tools import neutral_tools
from venire._panel.item.validation import check_combination
from venire._panel.rubrics import Library, built_in_library
from venire._panel.tasks import Task, task_of
from venire._panel.tasks.score import is_group
from venire._panel.tasks.shapes import Categorical, labels_of
from venire._schema.api.calibration import NEWEST_LOCAL_LAYOUT, LocalLayout
from venire._schema.api.evaluation import PanelWarning
from venire._schema.api.request import EvaluationRequest, Material
from venire._schema.completion import Image
from venire._schema.errors import ProblemError

Pair = tuple[int, int]
Part = Pair | str | int  # two candidates of a ranking, a criterion's name, or one of a group

IS_SUPPORTED = "The context supports every claim in the response."
_AGREES_WITH_REFERENCE = "The response agrees in substance with the reference answer."
_SUITS_PERSONA = "The person described in the profile would prefer the response."
_IS_GOOD = "The response does what the input asks, and is correct and helpful."
_FITS_LABEL = "The label describes the response."
# With no context section at all, a judge would abstain just where a bot makes things up.
_NOTHING_RETRIEVED = "(The context is empty: the search found no passage, so it states nothing.)"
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
    sent: EvaluationRequest  # unmasked, for judges that are code
    digest: bytes = b""  # of what judges see, and the same in whichever order the outputs come
    tools: Passage = ()  # a turn for each
    levels: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    images: dict[str, Image] = {}  # by caption
    answers_first: bool = False
    keeps_thinking: bool = False
    is_blank: bool = False  # it says nothing, and so cannot agree with its reference
    warnings: tuple[PanelWarning, ...] = ()
    parts: "dict[Part, Item]" = {}
    group: "Item | None" = None  # the whole, where a judge may rule on all its parts in one call
    answer: Answer | None = None  # the output's claims, where each is to be checked
    local_layout: LocalLayout = NEWEST_LOCAL_LAYOUT  # a calibration keeps the one of its fit
    rotations: dict[str, int] = {}  # for `classify`: by how many steps each judge's labels turn

    @property
    def size(self) -> int:
        """In characters, roughly."""
        if self.group:
            return self.group.size
        examples = (p for each in self.anchors for p in (each.input, each.reference, *each.outputs))
        passages = (self.input, self.reference, self.persona, self.tools, *self.outputs, *examples)
        turns = sum(len(turn.text) for passage in passages for turn in passage)
        return len(self.criteria) + sum(map(len, self.context)) + turns

    def part(self, part: Part | None) -> "Item":
        return self if part is None else self.parts[part]

    def in_layout(self, layout: LocalLayout) -> "Item":
        parts = {name: part.in_layout(layout) for name, part in self.parts.items()}
        return structs.replace(self, local_layout=layout, parts=parts)


def item_of(request: EvaluationRequest, rubrics: Library | None = None) -> Item:
    """Raise `ProblemError` where the request cannot be judged as it stands."""
    rubrics = rubrics or built_in_library()
    task = task_of(request)
    check_combination(request, task)
    reader = _ItemReader(request, task, rubrics)
    item = reader.item_under(request.criteria, request.rubric, claims=request.claims)
    parts: dict[Part, Item] = {}
    if request.task == "rank":
        pairs = combinations(range(len(item.outputs)), 2)
        parts = {pair: _narrowed(item, pair, "compare") for pair in pairs}
    if is_group(request):
        parts = {index: _member_of(item, index) for index in range(len(item.outputs))}
    readers: dict[frozenset[Material], _ItemReader] = {frozenset(): reader}
    for index, criterion in enumerate(request.checklist or ()):
        if criterion.rule or criterion.calibration:
            continue
        hidden = hidden_from(criterion)
        if criterion.rubric:
            rubric = rubrics.find(criterion.rubric, field=f"checklist[{index}].rubric")
            if lacking := sorted(hidden.intersection(rubric.needs)):
                detail = f"The rubric `{rubric.name}` needs `{lacking[0]}`. Add it to `sees`."
                raise ProblemError("invalid_request", detail, field=f"checklist[{index}].sees")
        if hidden not in readers:
            readers[hidden] = _ItemReader(without(request, hidden), task, rubrics)
        part = readers[hidden].item_under(
            criteria_for(criterion, request), criterion.rubric, claims=bool(criterion.claims)
        )
        parts[criterion.name] = structs.replace(part, warnings=())
    return structs.replace(item, parts=parts) if parts else item


class _ItemReader:
    """Reads, screens and masks a request's material once, however many standards it must meet."""

    def __init__(self, request: EvaluationRequest, task: Task, rubrics: Library) -> None:
        self._request, self._task, self._rubrics = request, task, rubrics
        notes = Notes()
        if isinstance(request.input, list):
            self._input = transcript_of(request.input, field="input", notes=notes)
        else:
            self._input = optional_passage(request.input, field="input", notes=notes)
        self._outputs, left_out_thinking = [], False
        for index, candidate in enumerate(request.candidates):
            own = notes.fork(thinking="keep" if request.keep_thinking else "drop")
            field = f"candidates[{index}].output"
            self._outputs.append(passage_of(candidate.output, field=field, notes=own))
            left_out_thinking |= own.cut_thinking
        self._notes = notes = Notes(images=notes.images)
        self._reference = optional_passage(request.reference, field="reference", notes=notes)
        self._persona = optional_passage(request.persona or None, field="persona", notes=notes)
        self._context = sources_of(request.context)
        self._tools = tuple(map(json_turn, neutral_tools(request.tools)))

        self._blanks = [
            is_blank_against(output, self._reference, is_null=candidate.output is None)
            for output, candidate in zip(self._outputs, request.candidates, strict=True)
        ]
        self._warnings = [*pleas_in(self._outputs), *[_THINKING_LEFT_OUT] * left_out_thinking]
        self._warnings += messages_left_out(request)
        if len(self._outputs) > 1:
            self._warnings += blanks_in(self._blanks)
        graded = (each for example in request.examples for each in example.candidates)
        self._authors = [each.author for each in (*request.candidates, *graded)]
        named = "\n".join([*labels_of(task.shape), *(turn.text for turn in self._reference)])
        self._mask = Mask.under(named, authors=self._authors)
        self._masked: dict[Mask, tuple[Passage, list[Passage]]] = {}

    def item_under(
        self, own_criteria: str | None, rubric_name: str | None, *, claims: bool
    ) -> Item:
        request, task, reference = self._request, self._task, self._reference
        rubric = self._rubrics.find(rubric_name) if rubric_name else None
        standard = standard_of(request.task, own_criteria, rubric)
        usual = _usual_criteria(task, reference=reference, persona=self._persona)
        criteria = standard.criteria or (IS_SUPPORTED if claims else usual)
        mask = self._mask | Mask.under(criteria, authors=self._authors)
        if claims:  # the context is then the standard
            mask |= Mask.under("\n".join(self._context), authors=self._authors)
        shown_input, outputs = self._masked_by(mask)
        if not shown_input and (request.answer_first or (rubric and "input" in rubric.needs)):
            shown_input, outputs = split_trace(outputs)
        if request.answer_first and not shown_input:
            detail = "`answer_first` needs an `input` to answer."
            raise ProblemError("invalid_request", detail, field="input")
        context = self._context
        if rubric:
            if (request.context == [] or (claims and not context)) and "context" in rubric.needs:
                context = (_NOTHING_RETRIEVED,)
            given = {"reference": reference, "context": context, "persona": self._persona}
            check_needs(rubric, input=shown_input, **given)
        anchors = anchors_of(request.examples, task, mask=mask, notes=self._notes)
        item = Item(
            task=task,
            criteria=criteria,
            input=shown_input,
            outputs=tuple(outputs),
            reference=reference,
            context=context,
            persona=self._persona,
            tools=self._tools,
            sent=request,
            levels=standard.levels,
            anchors=anchors,
            images=self._notes.images,
            answers_first=request.answer_first,
            keeps_thinking=request.keep_thinking,
            is_blank=task.shape.worst is not None and self._blanks[0],
            warnings=(*self._warnings, *imbalance(anchors, task)),
        )
        if claims:
            check_is_for_claims(rubric)
            item = _claim_by_claim(item, answer_of(request, mask))
        return _sealed(item, request.task)

    def _masked_by(self, mask: Mask) -> tuple[Passage, list[Passage]]:
        if mask not in self._masked:
            pairs = zip(self._outputs, self._request.candidates, strict=True)
            outputs = [mask.over_output(output, author=each.author) for output, each in pairs]
            self._masked[mask] = mask.over_input(self._input), outputs
        return self._masked[mask]


def _usual_criteria(task: Task, *, reference: Passage, persona: Passage) -> str:
    if isinstance(task.shape, Categorical):
        return _FITS_LABEL
    return _AGREES_WITH_REFERENCE if reference else _SUITS_PERSONA if persona else _IS_GOOD


def _claim_by_claim(item: Item, answer: Answer) -> Item:
    """Only the context can support a claim, so judges see nothing that might pass for a source."""
    return structs.replace(item, answer=answer, reference=(), persona=(), tools=(), is_blank=False)


def _member_of(group: Item, index: int) -> Item:
    is_null = group.sent.candidates[index].output is None
    is_blank = is_blank_against(group.outputs[index], group.reference, is_null=is_null)
    return structs.replace(_narrowed(group, (index,), "score"), is_blank=is_blank, group=group)


def _narrowed(item: Item, indexes: tuple[int, ...], task_name: str) -> Item:
    """The very item that a request with only these would be, so that they share their ballots."""
    outputs = tuple(item.outputs[index] for index in indexes)
    images = item.images
    if images:
        others = {t.text for output in item.outputs for t in output}
        examples = (p for a in item.anchors for p in (a.input, a.reference, *a.outputs))
        shown = (item.input, item.reference, item.persona, *outputs, *examples)
        absent = others - {turn.text for passage in shown for turn in passage}
        images = {caption: image for caption, image in images.items() if caption not in absent}
    sent = structs.replace(item.sent, candidates=[item.sent.candidates[i] for i in indexes])
    item = structs.replace(item, outputs=outputs, images=images, sent=sent, warnings=())
    return _sealed(item, task_name)


def _sealed(item: Item, task_name: str) -> Item:
    shown = (item.input, sorted(item.outputs), item.reference, item.context, item.persona)
    extras = filter(None, (item.levels, labels_of(item.task.shape), item.anchors, item.tools))
    task_name = "claims" if item.answer else task_name
    content = msgspec.msgpack.encode((task_name, item.criteria, *shown, *extras))
    return structs.replace(item, digest=hashlib.sha256(content).digest())
