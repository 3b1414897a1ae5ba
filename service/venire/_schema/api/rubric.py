"""A rubric, as an operator writes it and as `GET /v1/rubrics` lists it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

NeededField = Literal["input", "reference", "context", "persona"]
_Text = Annotated[str, Meta(min_length=1)]


class RubricText(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    criteria: Annotated[_Text, Meta(description="What to judge by.")]
    levels: Annotated[
        list[_Text],
        Meta(max_length=11, description="Worst first. For `score`, spread evenly over the scale."),
    ] = []
    passes: Annotated[_Text | None, Meta(description="For `check`: what a pass takes.")] = None
    needs: Annotated[list[NeededField], Meta(description="Fields that a request must have.")] = []


class Rubric(RubricText, frozen=True, kw_only=True, forbid_unknown_fields=False):
    name: str
    version: Annotated[int, Meta(description="Ask for `name@version` to keep to this wording.")]
    built_in: bool


class RubricList(Struct, frozen=True):
    rubrics: list[Rubric]
