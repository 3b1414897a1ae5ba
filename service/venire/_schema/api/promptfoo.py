"""What promptfoo's `webhook` assertion sends, and what it wants back."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from venire._schema.api.request import Name


class PromptfooContext(Struct, frozen=True):
    prompt: Annotated[str | None, Meta(description="Shown to the judges as the `input`.")] = None
    vars: Annotated[
        dict[str, Any], Meta(description="No judge sees one unless the query names it.")
    ] = {}


class PromptfooRequest(Struct, frozen=True):
    """This form is promptfoo's, so fields that it may add are ignored."""

    output: Annotated[Any, Meta(description="Text, chat messages or any JSON value.")]
    context: PromptfooContext = PromptfooContext()


class PromptfooQuery(Struct, frozen=True, forbid_unknown_fields=True):
    """Fields of a `check`, and where among the test's `vars` to find the others."""

    criteria: str | None = None
    rubric: Name | None = None
    claims: Annotated[bool, Meta(description="Check each sentence against the context.")] = False
    panel: Name | None = None
    author: Annotated[Name | None, Meta(description="The model under test.")] = None
    min_confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    calibration: Name | None = None
    max_error: Annotated[float, Meta(gt=0, lt=1)] | None = None
    max_false_pass: Annotated[float, Meta(gt=0, lt=1)] | None = None
    reference_var: Annotated[Name | None, Meta(description="The var with the gold answer.")] = None
    context_var: Annotated[Name | None, Meta(description="The var with source passages.")] = None


class PromptfooGrade(Struct, frozen=True, kw_only=True):
    """promptfoo knows only pass and fail, so an abstention does not pass, and `reason` says so."""

    passes: bool = field(name="pass")
    score: Annotated[float, Meta(description="1 for a pass, else 0.")]
    reason: Annotated[str, Meta(description="The outcome, and each judge's justification.")]
    status: Literal["decided", "abstained"]
    evaluation_id: str
