"""An output as rules read it and as it is split into claims: as it was sent, and unmasked."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from venire._panel.item.messages import conversation_in, role_of
from venire._panel.item.passages import Notes, json_turn, passage_of, transcript_of

_ARGUMENT_KEYS = frozenset({"arguments", "input", "args"})


class RawOutput:
    def __init__(self, output: Any, *, keep_thinking: bool) -> None:
        self._output = output
        self._notes = Notes(thinking="keep" if keep_thinking else "drop")
        found = conversation_in(output)
        self._messages = found and [m for m in found[0] if role_of(m) == "assistant"]

    @property
    def is_data(self) -> bool:
        """Whether it came as a JSON value, and so has no one spelling."""
        return self._messages is None and not isinstance(self._output, str | None)

    @cached_property
    def texts(self) -> list[str]:
        """One for each message in which the model spoke. What users and tools said is not its."""
        if self.is_data:
            return [json_turn(self._output).text]
        if self._messages is None:
            return [passage_of(self._output or "", field="", notes=self._notes)[0].text]
        messages = (transcript_of([m], field="", notes=self._notes) for m in self._messages)
        texts = ("".join(t.text for t in turns if t.role == "assistant") for turns in messages)
        return [text for text in texts if text.strip()] or [""]

    @property
    def answer(self) -> str:
        return self.texts[-1]

    @cached_property
    def tools_called(self) -> set[str]:
        return set(_tools_in(self._output if self._messages is None else self._messages))


def _tools_in(value: Any, *, is_call: bool = False) -> Iterator[str]:
    """Calls count without a message round them too, as people often log only those."""
    match value:
        case list():
            for each in value:
                yield from _tools_in(each, is_call=is_call)
        case {"function": dict(call)} | {"custom": dict(call)}:
            yield from _tools_in(call, is_call=is_call)
        case {"name": str(name)} if is_call or not _ARGUMENT_KEYS.isdisjoint(value):
            yield name
        case dict():
            yield from _tools_in(value.get("content"))
            yield from _tools_in(
                [value.get("tool_calls"), value.get("function_call")], is_call=True
            )
