"""The body of `POST /v1/rates` and its reply, and the words that every estimate shares."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

DEFAULT_CONFIDENCE = 0.95
MIN_CONFIDENCE = 0.5
MAX_CONFIDENCE = 0.9999

Confidence = Annotated[
    float,
    Meta(ge=MIN_CONFIDENCE, le=MAX_CONFIDENCE, description="How often intervals hold the truth."),
]
Count = Annotated[int, Meta(ge=0, le=10**12)]
Interval = tuple[float, float]
NoteCode = Literal[
    "judge_error_ignored",
    "undecided_rows",
    "few_labels",
    "targeted_labels",
    "labels_look_chosen",
    "labels_uneven",
    "learnt_labels",
    "few_groups",
    "mixed_tasks",
    "duplicates",
    "unknown_key",
    "disconnected_authors",
    "too_many_authors",
    "style_not_identifiable",
    "unmatched_rows",
    "unmatched_criteria",
    "too_many_criteria",
    "mixed_judges",
    "different_judges",
    "error_rates_assumed",
    "weak_judge",
    "inconsistent_counts",
]


class Note(Struct, frozen=True):
    """Something to know before quoting a figure."""

    code: Annotated[NoteCode, Meta(description="Stable: branch on this, not on `detail`.")]
    detail: str


class JudgedCounts(Struct, frozen=True, forbid_unknown_fields=True):
    """What the judge said of the items whose rate is wanted."""

    positive: Annotated[Count, Meta(description="Items that the judge passed.")]
    total: Annotated[Count, Meta(description="Items that the judge passed or failed.")]


class LabelledCounts(Struct, frozen=True, forbid_unknown_fields=True):
    """How the same judge did on other items, whose truth is known."""

    tp: Annotated[Count, Meta(description="Labelled pass, judged pass.")]
    fn: Annotated[Count, Meta(description="Labelled pass, judged fail.")]
    tn: Annotated[Count, Meta(description="Labelled fail, judged fail.")]
    fp: Annotated[Count, Meta(description="Labelled fail, judged pass.")]


class RatesRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A judge's pass rate, and the counts from which to correct it."""

    judged: JudgedCounts
    labelled: LabelledCounts
    confidence: Confidence = DEFAULT_CONFIDENCE


class RateCorrection(Struct, frozen=True, kw_only=True):
    """A pass rate with the judge's errors taken out."""

    raw: Annotated[float, Meta(description="The share that the judge passed.")]
    corrected: Annotated[float, Meta(description="(raw + TNR - 1) / (TPR + TNR - 1), in 0 to 1.")]
    interval: Annotated[Interval, Meta(description="Carries the error of both samples.")]
    method: Literal["tpr_tnr"]
    confidence: float
    tpr: Annotated[float, Meta(description="The share of true passes that the judge passed.")]
    tnr: Annotated[float, Meta(description="The share of true fails that the judge failed.")]
    notes: list[Note]
