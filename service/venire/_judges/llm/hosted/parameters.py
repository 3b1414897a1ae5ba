"""The parameters sent with a prompt, and the fallback for each one that a vendor rejects."""

from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from venire._schema.config.tables import Effort, JsonMode, Thinking

LimitField = Literal["max_tokens", "max_completion_tokens"]


class Parameters(Struct, frozen=True, kw_only=True):
    """None means that the field is not sent."""

    max_output_tokens: int
    limit_field: LimitField
    json_mode: JsonMode | None
    temperature: float | None
    effort: Effort | None
    effort_is_chosen: bool = False  # by the operator, so it is never dropped
    thinking: Thinking | None = None
    token_probabilities: bool = False
    cache_marks: bool = False
    extras: dict[str, Any]
    limit_field_swapped: bool = False
    system_role: bool = True  # else the system text opens the user's turn
    extra_body: dict[str, Any] = {}  # the operator's, so it is never dropped
    beside_temperature: dict[str, Any] = {}
    effort_fields: dict[str, Any] = {}  # where the format's own field for it does not work

    def shape(self) -> dict[str, Any]:
        """What shapes a reply. Calibrations rest on it, so a later field shows only when set."""
        shape: dict[str, Any] = msgspec.to_builtins(self)
        shape["cache_marks"] = False  # they change only the bill
        shape["extra_body"] = msgspec.to_builtins(self.extra_body, order="sorted")
        del shape["beside_temperature"], shape["effort_fields"]  # they only spell other fields
        if self.system_role:
            del shape["system_role"]
        if not self.extra_body:
            del shape["extra_body"]
        return shape

    def stepped_down(self, name: str) -> "Parameters":
        """Return the next thing to try. No step is ever undone, so the steps run out."""
        match name:
            case "temperature" | "effort":
                return replace(self, **{name: None})
            case "token_probabilities" | "cache_marks" | "system_role":
                return replace(self, **{name: False})
            case "json_mode":
                had_schema = self.json_mode == "json_schema"
                return replace(self, json_mode="json_object" if had_schema else None)
            case "limit_field" if not self.limit_field_swapped:
                other = (
                    "max_completion_tokens" if self.limit_field == "max_tokens" else "max_tokens"
                )
                return replace(self, limit_field=other, limit_field_swapped=True)
            case _:
                return replace(self, extras={k: v for k, v in self.extras.items() if k != name})

    def after_rejection(self, name: str, *, sent: "Parameters") -> "Parameters":
        """Step down once, however many calls in flight come back with the same rejection."""
        already_stepped = name == "json_mode" and self.json_mode != sent.json_mode
        return self if already_stepped else self.stepped_down(name)
