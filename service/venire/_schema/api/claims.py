"""What a request with `claims` adds to its reply."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

ClaimVerdict = Literal["supported", "unsupported", "no_claim"]


class ClaimEvidence(Struct, frozen=True, kw_only=True):
    """A stretch of one passage of the `context`, as the caller wrote it."""

    text: str
    passage: Annotated[int, Meta(description="The passage's index in `context`.")]
    passage_id: Annotated[str | int | None, Meta(description="Its `id`, where it has one.")]
    start: Annotated[int, Meta(description="In the passage, in Unicode code points.")]
    end: int
    found_by: Annotated[
        Literal["quotation", "overlap"],
        Meta(
            description="`overlap` is for judges that cannot quote: of the text that they went by, "
            "the sentence that has most in common with the claim."
        ),
    ]


class ClaimVote(Struct, frozen=True, kw_only=True):
    """What one judge said of one claim."""

    verdict: Annotated[ClaimVerdict | None, Meta(description="Null where the judge abstained.")]
    confidence: Annotated[float, Meta(ge=0, le=1)] = 0.0
    justification: str | None = None
    evidence: list[ClaimEvidence] = []
