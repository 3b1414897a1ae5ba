"""Items that wait for a person's label.

| Route under `/v1/calibrations/{name}` | Reply |
|---|---|
| `GET /review?limit=20` | `ReviewQueue`; `limit` is 1 to 100 |
| `POST /review/{id}`, with a `ReviewAnswer` | `Reviewed`. The same label again gives the same |
| `POST /review/{id}/skip` | 204. The item goes to the back of the queue |
| `DELETE /review/{id}` | 204. The item is dropped without a label |
| `GET /fine-tuning` | JSON Lines of `TrainingExample`, from all the labels |

An item that has expired or been discarded is 404 `not_found`. To skip or discard an answered item,
or to give it another label, is 409 `already_answered`: the first answer stands.
"""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from venire._contract.ballots import Verdict
from venire._contract.calibration import Sampling
from venire._contract.evaluation import Evaluation
from venire._contract.request import EvaluationRequest, Name


class ReviewItem(Struct, frozen=True, kw_only=True):
    """Nothing here tells what the panel said, why the item was kept, or who wrote it."""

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


class ReviewQueue(Struct, frozen=True, kw_only=True):
    enabled: Annotated[bool, Meta(description="Whether the operator has switched review on.")]
    waiting: Annotated[int, Meta(description="All that wait, not only those in `items`.")]
    representative: Annotated[
        bool,
        Meta(
            description="False while so much of the random sample has been skipped or discarded "
            "that answers are marked `targeted`."
        ),
    ]
    items: Annotated[list[ReviewItem], Meta(description="In the order in which to answer them.")]


class ReviewQuery(Struct, frozen=True, forbid_unknown_fields=True):
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class ReviewAnswer(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    label: Annotated[Verdict, Meta(description="In the verdict's form.")]
    group: Name | None = None


class Reviewed(Struct, frozen=True, kw_only=True):
    """The label that an answer became, and what the panel had said."""

    id: str
    label: Verdict
    sampling: Annotated[Sampling, Meta(description="Only `random` labels certify.")]
    agrees: Annotated[
        bool | None,
        Meta(description="Whether the verdict, or else the leaning, was right. Null with neither."),
    ]
    evaluation: Evaluation


class TrainingMessage(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    content: Annotated[
        str | list[dict[str, Any]],
        Meta(description="With images, `text` and `image_url` parts, as OpenAI takes them."),
    ]


class TrainingExample(Struct, frozen=True):
    """A judge's prompt, and the label as its reply."""

    messages: list[TrainingMessage]
