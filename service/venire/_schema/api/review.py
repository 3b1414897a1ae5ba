"""Items that wait for a person's label.

An item that has expired or been discarded is 404 `not_found`. To skip or discard an answered item,
or to give it another label, is 409 `already_answered`: the first answer stands, until it is changed
as any label is.
"""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from venire._schema.api.ballots import Verdict
from venire._schema.api.calibration import Sampling
from venire._schema.api.evaluation import Evaluation, Usage
from venire._schema.api.files import FileQuery, Reading
from venire._schema.api.labels import Note, RefusedLabel
from venire._schema.api.request import EvaluationRequest, Name

MAX_SUPPLIED = 10_000

Uncounted = Literal["chosen", "passed_over", "overlap"]


class ReviewItem(Struct, frozen=True, kw_only=True):
    """Nothing here tells the panel's verdict, or who wrote the item."""

    id: str
    request: Annotated[
        EvaluationRequest,
        Meta(description="With the calibration's scope filled in; without authors or `metadata`."),
    ]
    choices: Annotated[
        list[str] | None,
        Meta(description="The labels to choose from. Null for `score`: give a number on `scale`."),
    ]
    queued_at: datetime
    counts: Annotated[
        bool, Meta(description="Whether its answer will certify, if the page is answered in order.")
    ]
    uncounted: Annotated[
        Uncounted | None,
        Meta(
            description="Why not: it was `chosen` on purpose, too many before it were "
            "`passed_over`, or it has a label and is part of the `overlap` between people."
        ),
    ]
    skipped: bool


class ReviewerAgreement(Struct, frozen=True, kw_only=True):
    """How often a second person gave the first one's answer. No judge can be shown to beat it."""

    items: int
    agreed: int


class Judging(Struct, frozen=True, kw_only=True):
    """How far the panel has come with the items that were unjudged at the latest upload."""

    items: int
    judged: int
    failed: Annotated[int, Meta(description="Sending the items again tries these anew.")]
    usage: Usage
    waiting: Annotated[str | None, Meta(description="Why items are held back.")]


class ReviewQueue(Struct, frozen=True, kw_only=True):
    enabled: Annotated[bool, Meta(description="Whether live traffic feeds the queue.")]
    waiting: Annotated[int, Meta(description="All that wait, not only those in `items`.")]
    skipped: Annotated[int, Meta(description="Of those that wait.")]
    representative: Annotated[
        bool,
        Meta(
            description="False while so much of the random sample has been skipped or discarded "
            "that answers are marked `targeted`."
        ),
    ]
    skips_left: Annotated[
        int, Meta(description="How many more may be skipped or discarded before that happens.")
    ]
    agreement: ReviewerAgreement | None
    judging: Judging | None
    items: Annotated[list[ReviewItem], Meta(description="In the order in which to answer them.")]


class ReviewQuery(Struct, frozen=True, forbid_unknown_fields=True):
    limit: Annotated[int, Meta(ge=1, le=100)] = 20
    reviewer: Annotated[
        Name | None, Meta(description="Keep the page for this person, for ten minutes.")
    ] = None
    skipped: Annotated[bool, Meta(description="List only the items that were skipped.")] = False


class SupplyQuery(FileQuery, frozen=True, kw_only=True):
    dry_run: Annotated[bool, Meta(description="Estimate calls and cost; store nothing.")] = False
    batch: Annotated[
        Name | None, Meta(description="Take the rows of this finished batch, in place of a body.")
    ] = None
    size: Annotated[
        int, Meta(ge=1, le=MAX_SUPPLIED, description="Of more items, take this many at random.")
    ] = MAX_SUPPLIED


class ReviewReceipt(Struct, frozen=True, kw_only=True):
    """Each row is counted under one of `added`, `known`, `left_out` and `malformed`."""

    waiting: Annotated[int, Meta(description="How many items the queue now has.")]
    added: int
    known: Annotated[int, Meta(description="They wait already, have a label, or repeat a row.")]
    left_out: Annotated[int, Meta(description="Not drawn, of more than `size`.")]
    malformed: int
    errors: Annotated[list[RefusedLabel], Meta(description="The first 20 malformed rows.")]
    ignored_labels: Annotated[int, Meta(description="Rows whose `label` was passed over.")]
    reading: Reading = None


class ReviewAnswer(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    label: Annotated[Verdict, Meta(description="In the verdict's form.")]
    group: Name | None = None
    reviewer: Annotated[Name | None, Meta(description="Who answers.")] = None
    note: Annotated[Note | None, Meta(description="Kept with the label.")] = None
    reveal: Annotated[
        bool, Meta(description="False keeps the panel's verdict back, so a correction certifies.")
    ] = True


class Reviewed(Struct, frozen=True, kw_only=True):
    """The label that an answer became, and what the panel had said."""

    id: str
    label: Verdict
    sampling: Annotated[Sampling, Meta(description="Only `random` labels certify.")]
    agrees: Annotated[
        bool | None,
        Meta(description="Whether the verdict, or else the leaning, was right. Null with neither."),
    ]
    evaluation: Annotated[
        Evaluation | None,
        Meta(description="Null if a supplied item is not yet judged, or the verdict is kept back."),
    ]


class LabelDispute(Struct, frozen=True, kw_only=True):
    """A label that the fitted panel is confident is wrong."""

    id: str
    request: EvaluationRequest
    choices: list[str] | None
    label: Verdict
    blind_label: Annotated[Verdict, Meta(description="What certifies, whatever `label` becomes.")]
    reviewer: str | None
    note: str | None
    agrees: Annotated[bool, Meta(description="Whether it has since been changed to the panel's.")]
    evaluation: Annotated[Evaluation, Meta(description="Its ballots give the reasons.")]


class DisputeList(Struct, frozen=True):
    disputes: Annotated[
        list[LabelDispute], Meta(description="Up to 100, the most confident first.")
    ]


class TrainingMessage(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    content: Annotated[
        str | list[dict[str, Any]],
        Meta(description="With images, `text` and `image_url` parts, as OpenAI takes them."),
    ]


class TrainingExample(Struct, frozen=True):
    """A judge's prompt, and the label as its reply."""

    messages: list[TrainingMessage]
