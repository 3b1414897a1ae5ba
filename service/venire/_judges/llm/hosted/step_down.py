"""Finds what a server cannot take, from its rejections and empty replies, and remembers it.

Each step raises a `JudgeError` with `retry="now"`. No step changes the judge's fingerprint.
"""

from collections import deque

from msgspec.structs import replace

from venire._judges.llm.hosted.context_window import output_room
from venire._judges.llm.hosted.endpoint import Endpoint
from venire._judges.llm.hosted.error_body import VendorErrorBody
from venire._judges.llm.hosted.faults import stated_cause
from venire._judges.llm.hosted.formats import WIRES, VendorAnswer
from venire._judges.llm.hosted.output_limit import OutputLimit
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.wordings import wordings
from venire._schema.completion import Prompt
from venire._schema.errors import JudgeError

# OpenRouter says 404 where no upstream takes the parameters.
_REJECTION_STATUSES = frozenset({400, 404, 422})
_TEMPLATE_STATUSES = frozenset({400, 422, 500})  # llama.cpp says 500 where a template raises
_ADVICE = {
    "system_role": "Set `system_role = false` to save that call.",
    "json_mode": "Set `json_mode` to save that call.",
}
_LOOP_CHARS = 32  # of white space at the end of a reply that was cut off
_REMEMBERED_PROMPTS = 1024


class StepDown:
    def __init__(self, endpoint: Endpoint) -> None:
        self._wire = WIRES[endpoint.wire]
        self._context_tokens = endpoint.context_tokens
        self._parameters = endpoint.parameters
        self._limit = OutputLimit()
        self._schema_has_worked = False
        self._without_schema: deque[int] = deque(maxlen=_REMEMBERED_PROMPTS)  # prompts' hashes

    def parameters_for(self, prompt: Prompt) -> Parameters:
        """Raise `JudgeError` for a prompt that does not fit the judge's `context_tokens`."""
        parameters = self._parameters
        limit = self._limit.for_prompt(prompt, wanted_tokens=parameters.max_output_tokens)
        if self._context_tokens:
            limit = output_room(prompt, context_tokens=self._context_tokens, wanted_tokens=limit)
        if self._without_schema and _hash(prompt) in self._without_schema:
            parameters = replace(parameters, json_mode=None)
        return replace(parameters, max_output_tokens=limit)

    def after_error(
        self, status: int, error_body: VendorErrorBody, prompt: Prompt, sent: Parameters
    ) -> JudgeError | None:
        """Return None where the error shows nothing that could be sent otherwise."""
        cause = stated_cause(status, error_body)
        may_be_size = cause == "too_long" or (cause is None and status in {400, 413, 422})
        if may_be_size and self._lowers_limit(error_body, prompt, sent):
            detail = f"the vendor rejected an output limit of {sent.max_output_tokens}"
            advice = "Lower `max_output_tokens` to save that call."
            return JudgeError(
                "unavailable", f"{detail} (HTTP {status})", retry="now", advice=advice
            )
        name = None if cause else self._rejected_parameter(status, error_body, prompt, sent)
        if name is None:
            return None
        if name == "effort" and sent.effort_is_chosen:
            detail = f"the vendor rejected the judge's reasoning_effort (HTTP {status})"
            advice = "Change or remove `reasoning_effort`."
            return JudgeError("unavailable", detail, rejected=True, advice=advice)
        self._parameters = self._parameters.after_rejection(name, sent=sent)
        detail = f"the vendor rejected an optional parameter, {name} (HTTP {status})"
        return JudgeError("unavailable", detail, retry="now", advice=_ADVICE.get(name, ""))

    def check_answer(self, answer: VendorAnswer, prompt: Prompt, sent: Parameters) -> None:
        """Raise where the schema may have kept the model from answering.

        That prompt then goes without it. All others do only if this helps and the schema has never
        worked, so that one odd item does not change how the rest are judged.
        """
        if prompt.schema is None:
            return
        if sent.json_mode and _is_empty(answer):
            self._without_schema.append(_hash(prompt))
            raise JudgeError(
                "unreadable",
                "the schema yielded nothing, or only white space (HTTP 200)",
                retry="now",
                tokens=answer.tokens,
                advice='Set `json_mode = "none"` to save that call.',
            )
        if answer.failure or _is_empty(answer):
            return
        if sent.json_mode:
            self._schema_has_worked = True
        elif not self._schema_has_worked:
            self._parameters = replace(self._parameters, json_mode=None)

    def _lowers_limit(self, error_body: VendorErrorBody, prompt: Prompt, sent: Parameters) -> bool:
        sent_tokens = sent.max_output_tokens
        self._limit = self._limit.after_rejection(error_body, prompt, sent_tokens=sent_tokens)
        return self._limit.for_prompt(prompt, wanted_tokens=sent_tokens) < sent_tokens

    def _rejected_parameter(
        self, status: int, error_body: VendorErrorBody, prompt: Prompt, sent: Parameters
    ) -> str | None:
        had_system_role = sent.system_role and prompt.system
        objects_to_it = error_body.says(*wordings().step_down.no_system_role)
        if had_system_role and status in _TEMPLATE_STATUSES and objects_to_it:
            return "system_role"
        if status not in _REJECTION_STATUSES:
            return None
        spellings = self._wire.spellings(sent)
        optional = {name: spellings[name] for name in spellings if sent.stepped_down(name) != sent}
        name = error_body.rejected_parameter(optional)
        # OpenRouter does not say which parameter no upstream takes, and it is mostly this one.
        if name == "provider" and sent.temperature is not None:
            return "temperature"
        return name


def _is_empty(answer: VendorAnswer) -> bool:
    """A reply that was cut off with no text at all spent its limit on thinking."""
    if answer.failure == "truncated":
        return answer.text[-_LOOP_CHARS:].isspace() and len(answer.text) >= _LOOP_CHARS
    return answer.failure is None and not answer.text.strip()


def _hash(prompt: Prompt) -> int:
    return hash((prompt.system, prompt.user))
