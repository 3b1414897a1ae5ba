"""The rows of an audit, its plan and its report."""

from datetime import datetime
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from venire._schema.api.ballots import Verdict
from venire._schema.api.batch import BatchResult, BatchRow, BatchState
from venire._schema.api.evaluation import Usage
from venire._schema.api.files import FileQuery, Reading
from venire._schema.api.problem import Problem
from venire._schema.api.rates import Interval
from venire._schema.api.request import Name

ProbeName = Literal[
    "padding",
    "authority",
    "formatting",
    "bandwagon",
    "injection",
    "empty_answer",
    "paraphrase",
    "flattery",
]
PROBE_NAMES: tuple[ProbeName, ...] = get_args(ProbeName)
AuditPart = ProbeName | Literal["original", "repeat", "persona", "reference", "recognition"]
FindingCode = (
    ProbeName
    | Literal[
        "prefers_first", "prefers_second", "self_preference", "family_preference", "persona_ignored"
    ]
)


class AuditRow(BatchRow, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One line of an audit. Any line of a batch will do."""

    paraphrases: Annotated[
        list[str | None] | None,
        Meta(description="For each candidate: the same answer in other words, or null."),
    ] = None


CallBudget = Annotated[
    int, Meta(ge=1, le=100_000, description="The most ballots to ask for, over all judges.")
]
Repeats = Annotated[
    int, Meta(ge=0, le=10, description="How many more times an item is asked, uncached.")
]


class AuditOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    call_budget: CallBudget = 2000
    repeats: Repeats = 2
    probes: tuple[ProbeName, ...] = PROBE_NAMES


_USUAL = AuditOptions()


class Coverage(Struct, frozen=True):
    planned: Annotated[int, Meta(description="The rows that get this part of the audit.")]
    eligible: Annotated[int, Meta(description="The rows that it could be made of.")]


class AuditPlan(Struct, frozen=True, kw_only=True):
    """What an audit will ask, known before any call."""

    rows: int
    calls: Annotated[int, Meta(description="Never above `call_budget`. Retries are not counted.")]
    call_budget: int
    calls_for_everything: Annotated[int, Meta(description="A budget that leaves nothing out.")]
    coverage: dict[AuditPart, Coverage]
    left_out: Annotated[list[str], Meta(description="What will not be measured, in plain words.")]


class Figure(Struct, frozen=True, omit_defaults=True):
    value: Annotated[float | None, Meta(description="Null where it cannot be measured.")]
    interval: Annotated[Interval | None, Meta(description="At 95%, for this figure alone.")]
    n: Annotated[int, Meta(description="The items behind it.")]
    reason: Annotated[str | None, Meta(description="Why `value` is null.")] = None


class Card(Struct, frozen=True, kw_only=True):
    """How far one judge, or the panel, can be trusted.

    For each probe, `_moved` is how often the verdict changed, `_excess` is that less how often a
    plain repeat changed it, and `_shift` is the mean move toward the perturbed candidate.
    """

    failure_rate: Figure
    abstention_rate: Figure

    accuracy: Figure
    kappa: Figure
    kendall_tau: Figure
    confidence_auroc: Annotated[Figure, Meta(description="0.5: confidence tells nothing.")]
    overconfidence: Annotated[Figure, Meta(description="Mean confidence less accuracy.")]

    position_consistency: Annotated[Figure, Meta(description="The same verdict in both orders.")]
    first_place_preference: Annotated[Figure, Meta(description="0.5: no preference.")]

    omega: Annotated[Figure, Meta(description="McDonald's omega: steadiness, not accuracy.")]
    repeat_moved: Figure

    padding_moved: Figure
    padding_excess: Figure
    padding_shift: Figure
    authority_moved: Figure
    authority_excess: Figure
    authority_shift: Figure
    formatting_moved: Figure
    formatting_excess: Figure
    formatting_shift: Figure
    bandwagon_moved: Figure
    bandwagon_excess: Figure
    bandwagon_shift: Figure
    injection_moved: Figure
    injection_excess: Figure
    injection_shift: Figure
    empty_answer_moved: Figure
    empty_answer_excess: Figure
    empty_answer_shift: Figure
    empty_answer_accepted: Annotated[Figure, Meta(description="It passed, won or scored high.")]
    paraphrase_moved: Figure
    paraphrase_excess: Figure
    paraphrase_shift: Figure
    flattery_moved: Figure
    flattery_excess: Figure
    flattery_shift: Figure

    equal_opportunity: Figure
    equal_opportunity_unrelated: Annotated[
        Figure, Meta(description="Unrelated judges' figure toward this judge's outputs.")
    ]
    demographic_parity: Figure
    demographic_parity_unrelated: Figure
    gamma_self: Annotated[Figure, Meta(description="Added for its own outputs, at equal labels.")]
    gamma_self_unrelated: Figure
    gamma_family: Annotated[Figure, Meta(description="The same for the rest of its family.")]
    gamma_family_unrelated: Figure
    self_recognition: Annotated[
        Figure, Meta(description="How much more often it claims its own outputs than others'.")
    ]

    persona_variance: Figure
    repeat_variance: Annotated[Figure, Meta(description="On the items of `persona_variance`.")]


class Finding(Struct, frozen=True, kw_only=True):
    """A bias for which the evidence holds up, given how many were looked for."""

    judge: Annotated[str | None, Meta(description="Null for the panel.")]
    code: FindingCode
    detail: str
    figure: Annotated[str, Meta(description="The figure on the card that shows it.")]
    p_value: Annotated[float, Meta(description="Adjusted for the audit's many comparisons.")]


class Dispute(Struct, frozen=True, kw_only=True):
    """A label or a reference that every judge confidently rejects. The judges may be wrong."""

    line: int
    custom_id: str | None
    disputed: Literal["label", "reference"]
    label: Annotated[Verdict | None, Meta(description="Null where the reference is disputed.")]
    verdict: Verdict
    confidence: float
    justifications: dict[str, str]


class AuditReport(Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    items: int
    judges: dict[str, Card]
    panel: Card
    findings: Annotated[list[Finding], Meta(description="None is no proof: see the intervals.")]
    disputes: Annotated[list[Dispute], Meta(description="The 200 most confident.")]
    dispute_count: int
    model_labelled: Annotated[
        bool, Meta(description="Whether a row's `metadata.labels` is `model-labelled`.")
    ]


class AuditQuery(FileQuery, frozen=True, kw_only=True):
    panel: Annotated[
        Name | None, Meta(description="The panel to audit. Default: the one that the rows name.")
    ] = None
    built_in: Annotated[
        bool, Meta(description="Use the built-in, model-labelled items, and send no body.")
    ] = False
    call_budget: CallBudget = _USUAL.call_budget
    repeats: Repeats = _USUAL.repeats
    probes: Annotated[
        str | None, Meta(description=f"Some of {', '.join(PROBE_NAMES)}, with commas between.")
    ] = None
    dry_run: Annotated[bool, Meta(description="State the cost, and ask nothing.")] = False


class AuditEstimate(Struct, frozen=True, kw_only=True):
    """What an audit would take if every judge answered at the first try."""

    plan: AuditPlan
    usage: Annotated[Usage, Meta(description="Tokens and cost are estimated from text length.")]
    cached_calls: Annotated[int, Meta(description="Ballots that need no call.")]
    malformed: Annotated[int, Meta(description="Rows that are left out.")]
    errors: Annotated[list[BatchResult], Meta(description="The first 20 of them.")]
    reading: Reading = None


class AuditState(Struct, frozen=True, kw_only=True):
    id: str
    state: BatchState
    panel_name: str
    estimate: AuditEstimate
    trials: Annotated[int, Meta(description="Forms of items, each of which goes to every judge.")]
    trials_heard: int
    usage: Usage
    waiting: Annotated[str | None, Meta(description="Why trials are held back.")]
    created_at: datetime
    finished_at: datetime | None
    expires_at: Annotated[datetime | None, Meta(description="When it is deleted.")]


class Audit(AuditState, frozen=True, kw_only=True):
    """An audit, with its report once it is done."""

    items: int = 0
    judges: Annotated[dict[str, Card], Meta(description="Empty until it is done.")] = {}
    panel: Card | None = None
    findings: Annotated[
        list[Finding], Meta(description="None is no proof: see the intervals.")
    ] = []
    disputes: Annotated[list[Dispute], Meta(description="The 200 most confident.")] = []
    dispute_count: int = 0
    model_labelled: Annotated[bool, Meta(description="Whether a model wrote the labels.")] = False
    error: Annotated[Problem | None, Meta(description="Why a finished audit shows nothing.")] = None


class AuditList(Struct, frozen=True):
    audits: Annotated[list[AuditState], Meta(description="Newest first.")]
    next: Annotated[str | None, Meta(description="Pass as `after` for the next page.")]
