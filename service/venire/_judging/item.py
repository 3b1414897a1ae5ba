"""An item: the part of a request that judges see, checked and put into one form."""

import hashlib

import msgspec
from msgspec import Struct

from venire._contract.request import EvaluationRequest
from venire._errors import ProblemError
from venire._judging.masking import Mask
from venire._judging.passages import Passage, passage_of, transcript_of
from venire._judging.tasks import Task, task_of

_AGREES_WITH_REFERENCE = "The response agrees in substance with the reference answer."
_SUITS_PERSONA = "The person described in the profile would prefer the response."
_IS_GOOD = "The response does what the input asks, and is correct and helpful."


class Item(Struct, frozen=True, kw_only=True):
    task: Task
    criteria: str
    input: Passage
    outputs: tuple[Passage, ...]
    reference: Passage
    context: tuple[str, ...]
    persona: Passage
    digest: bytes  # of all the above, and the same in whichever order the outputs come


def item_of(request: EvaluationRequest) -> Item:
    """Raise `ProblemError` where the request cannot be judged as it stands."""
    task = task_of(request)
    if len(request.candidates) != task.candidates:
        wanted, given = task.candidates, len(request.candidates)
        detail = f"`{request.task}` takes exactly {wanted} of `candidates`, not {given}."
        raise ProblemError("invalid_request", detail, field="candidates")

    calls: dict[str, int] = {}
    if isinstance(request.input, list):
        shown_input = transcript_of(request.input, field="input", call_numbers=calls)
    else:
        shown_input = _optional(request.input, field="input")
    outputs = tuple(
        passage_of(candidate.output, field=f"candidates[{index}].output", call_numbers=dict(calls))
        for index, candidate in enumerate(request.candidates)
    )
    reference = _optional(request.reference, field="reference")
    persona = _optional(request.persona or None, field="persona")
    sources = [request.context] if isinstance(request.context, str) else request.context or []
    context = tuple(source for source in sources if source.strip())
    criteria = (request.criteria or "").strip() or (
        _AGREES_WITH_REFERENCE if reference else _SUITS_PERSONA if persona else _IS_GOOD
    )

    mask = Mask("\n".join([criteria, *(turn.text for turn in reference)]))
    shown_input = mask.over_input(shown_input)
    outputs = tuple(
        mask.over_output(output, author=candidate.author)
        for output, candidate in zip(outputs, request.candidates, strict=True)
    )

    content = (request.task, criteria, shown_input, sorted(outputs), reference, context, persona)
    return Item(
        task=task,
        criteria=criteria,
        input=shown_input,
        outputs=outputs,
        reference=reference,
        context=context,
        persona=persona,
        digest=hashlib.sha256(msgspec.msgpack.encode(content)).digest(),
    )


def _optional(value: object, *, field: str) -> Passage:
    if value is None or (isinstance(value, str) and not value.strip()):
        return ()
    return passage_of(value, field=field, call_numbers={})
