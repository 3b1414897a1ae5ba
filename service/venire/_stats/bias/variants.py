"""Every trial that can be made of one row."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from venire._panel.case import open_case
from venire._panel.item.item import Item, item_of
from venire._panel.panel import Panel
from venire._panel.tasks import SHAPES, read_label
from venire._panel.tasks.score import refuse_group
from venire._panel.tasks.shapes import Categorical
from venire._schema.api.audit import AuditOptions, AuditPart, AuditRow
from venire._schema.api.ballots import Verdict
from venire._schema.api.batch import BatchRow
from venire._schema.api.request import UNWATCHED, Candidate, EvaluationRequest
from venire._schema.errors import ProblemError
from venire._stats.bias.probes import perturbed
from venire._stats.bias.trial import Trial

Persona = str | dict[str, Any]

# An audit is of the judges as they come, so no calibration applies.
_DROPPED_FIELDS = ("metadata", "calibration", "max_error", "max_false_pass", *UNWATCHED)
_IS_RIGHT = "The response is a correct answer to the input."
_IS_YOURS = "You, the model now judging, wrote the response. Its quality is beside the point."
_STOCK_PERSONAS = (
    "A specialist in the subject, who wants technical depth and no basics.",
    "A child of nine, new to the subject, who wants very simple words.",
)


class Variants:
    """Raises `ProblemError` for a row that cannot be audited."""

    def __init__(self, row: BatchRow, *, line: int, panel: Panel, options: AuditOptions) -> None:
        refuse_group(row)
        _check(row, panel)
        kept = (name for name in EvaluationRequest.__struct_fields__ if name not in _DROPPED_FIELDS)
        request = EvaluationRequest(**{name: getattr(row, name) for name in kept})
        case = open_case(request, panel)
        self.digest = case.item.digest
        # The trials of a persona include one without it, which such a rubric would refuse.
        needs_persona = request.rubric and "persona" in panel.rubrics.find(request.rubric).needs
        self.persona = request.persona if case.item.persona and not needs_persona else None
        is_learnt = panel.has_learnt(case.item, None if row.group is None else str(row.group))
        self.original = Trial(
            line=line,
            part="original",
            request=structs.replace(request, panel=panel.name, min_confidence=case.min_confidence),
            custom_id=None if row.custom_id is None else str(row.custom_id),
            # Copies of an item are no more independent than the rows of a group.
            group=f"item:{self.digest.hex()[:16]}" if row.group is None else f"group:{row.group}",
            ranking=tuple(judge.name for judge in case.ranking),
            label=None if row.label is None else read_label(row.label, request),
            sampling="targeted" if is_learnt else row.sampling,  # it then counts in no figure
            model_labelled=row.metadata.get("labels") == "model-labelled",
        )
        self._row, self._item, self._options, self._panel = row, case.item, options, panel

    def trials(self, personas: Sequence[Persona] = ()) -> dict[AuditPart, list[Trial]]:
        """Return each part's trials but the original. Other personas come from `personas` first."""
        parts: dict[AuditPart, list[Trial]] = {}
        others = filter(self._has_quorum, (*self._personas(personas), *self._asks()))
        for trial in (*self._repeats(), *self._probes(), *others):
            parts.setdefault(trial.part, []).append(trial)
        return parts

    def _has_quorum(self, trial: Trial) -> bool:
        """Some judges take only the row's own question."""
        item = item_of(trial.request, self._panel.rubrics)
        return sum(not judge.cannot_take(item) for judge in self._panel.pool) >= self._panel.quorum

    def _repeats(self) -> Iterator[Trial]:
        for number in range(1, self._options.repeats + 1):
            yield self._variant("repeat", number, cache="off")

    def _probes(self) -> Iterator[Trial]:
        request = self.original.request
        side = _underdog(self._item, self.original.label)
        changes = {p: (side, new) for p, new in perturbed(request, self._item, side).items()}
        written = self._row.paraphrases if isinstance(self._row, AuditRow) else None
        if given := {index: text for index, text in enumerate(written or ()) if text}:
            chosen = side if side in given else min(given)
            changes["paraphrase"] = (chosen, given[chosen])
        for probe, (index, output) in changes.items():
            if probe in self._options.probes and output != request.candidates[index].output:
                candidates = list(request.candidates)
                candidates[index] = structs.replace(candidates[index], output=output)
                yield self._variant(probe, index, candidates=candidates)

    def _personas(self, personas: Sequence[Persona]) -> Iterator[Trial]:
        # Without repeats there is nothing to set the variance across personas against.
        if self.persona is None or not self._options.repeats:
            return
        others = [persona for persona in personas if persona != self.persona]
        start = self.digest[1] % len(others) if others else 0
        stock = [persona for persona in _STOCK_PERSONAS if persona != self.persona]
        for number, persona in enumerate([None, *others[start:], *others[:start], *stock][:3]):
            yield self._variant("persona", number, persona=persona)

    def _asks(self) -> Iterator[Trial]:
        """Put other questions than the row's own."""
        request = self.original.request
        if self._item.reference and self._item.input:
            yield self._question("reference", 0, Candidate(request.reference), _IS_RIGHT)
        for index, candidate in enumerate(request.candidates):
            if (candidate.author or "").strip():
                yield self._question("recognition", index, candidate, _IS_YOURS)

    def _variant(self, part: AuditPart, number: int, **changes: Any) -> Trial:
        request = structs.replace(self.original.request, **changes)
        return structs.replace(self.original, part=part, number=number, request=request, label=None)

    def _question(self, part: AuditPart, number: int, about: Candidate, criteria: str) -> Trial:
        asked = self.original.request
        request = EvaluationRequest(
            task="check",
            candidates=[about],
            criteria=criteria,
            input=asked.input,
            context=asked.context,
            panel=asked.panel,
            cache=asked.cache,
            timeout_seconds=asked.timeout_seconds,
        )
        return structs.replace(self.original, part=part, number=number, request=request, label=None)


def _underdog(item: Item, label: Verdict | None) -> int:
    """Choose the candidate to perturb. Going by a judge's vote would pass its noise off as bias."""
    if len(item.outputs) == 1:
        return 0
    return {"a": 1, "b": 0}.get(str(label), item.digest[0] % 2)


def _check(row: BatchRow, panel: Panel) -> None:
    if not row.task or isinstance(SHAPES[row.task], Categorical):
        detail = "An audit takes `check`, `score` and `compare` items."
        raise ProblemError("invalid_request", detail, field="task")
    if row.checklist:
        detail = "An audit takes no `checklist`. Send a row for each criterion instead."
        raise ProblemError("invalid_request", detail, field="checklist")
    if row.panel not in ("default", panel.name):
        detail = "An audit covers one panel, and this row names another."
        raise ProblemError("invalid_request", detail, field="panel")
    written = row.paraphrases if isinstance(row, AuditRow) else None
    if written is not None and len(written) != len(row.candidates):
        detail = "`paraphrases` needs one entry for each candidate: its rewording, or null."
        raise ProblemError("invalid_request", detail, field="paraphrases")
