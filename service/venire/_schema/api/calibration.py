"""A calibration's scope, the report of a fit, and a fitted version as it is stored and exported."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from venire._schema.api.drift import EvidenceRecord
from venire._schema.api.request import Labels, Name, ScaleEnd, TaskName

GUARANTEE_CONFIDENCE = 0.9
INTERVAL_COVERAGE = 0.9

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0)]
Number = Annotated[float, Meta(ge=-1e12, le=1e12)]  # bounded, so never NaN or infinite
Size = Annotated[float, Meta(ge=0, le=1e12)]
Sampling = Literal["random", "targeted"]
Method = Annotated[
    Literal["cross_fit", "split"],
    Meta(description="`split` is exact. `cross_fit` uses labels better, but is approximate."),
]
Term = Literal["confidence", "leniency", "self_preference", "length", "style", "familiarity"]
Seating = Literal["chosen", "rotating", "escalating"]
Ties = Literal["strict", "either"]
TargetState = Literal["labelling", "certified", "out_of_reach", "out_of_looks"]
AdviceCode = Literal[
    "assumes_random_labels",
    "judges_cannot_do_this",
    "one_judge_is_enough",
    "drop_judge",
    "judge_inverted",
    "judge_overconfident",
    "judge_often_absent",
    "self_preference",
    "more_labels",
    "cascade_unused",
    "early_stop_unused",
    "tie_labels",
    "repeated_fit",
    "disputes_deleted",
    "provisional",
]

LocalLayout = Literal[1, 2]
NEWEST_LOCAL_LAYOUT: LocalLayout = 2


class _Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Scope(_Record, frozen=True, kw_only=True):
    """What a calibration is for, and how it is to be fitted."""

    task: TaskName
    panel: Name = "default"
    criteria: str | None = None
    rubric: Name | None = None
    labels: Labels | None = None
    scale: tuple[ScaleEnd, ScaleEnd] | None = None
    tolerance: Size | None = None
    cascade: Annotated[
        bool, Meta(description="Stop asking once the other judges could not change the outcome.")
    ] = False
    method: Method = "cross_fit"
    seating: Annotated[
        Seating,
        Meta(
            description="Whether the fit picks the judges who sit, or they rotate over items. With "
            "`escalating`, two rotate, and the rest of the pool is asked where they are not enough."
        ),
    ] = "chosen"
    early_stop: Annotated[
        bool,
        Meta(description="Ask the pool's judges in turn, until the others' votes are foreseeable."),
    ] = False
    ties: Annotated[
        Ties, Meta(description="For `compare`. With `either`, only the opposite side is an error.")
    ] = "strict"
    target_error: Annotated[
        Annotated[float, Meta(ge=0.001, le=0.5)] | None,
        Meta(
            description="Fit at planned label counts until this `max_error` is certified, and keep "
            "only the judges who are worth their price."
        ),
    ] = None


class Guarantee(Struct, frozen=True, kw_only=True):
    """Among decided verdicts on items drawn like the labels, at most `max_error` are wrong."""

    max_error: Annotated[float | None, Meta(description="Null under `max_false_pass` alone.")]
    max_false_pass: Annotated[
        float | UnsetType,
        Meta(description="At most this share of the outputs that deserve `fail` get `pass`."),
    ] = UNSET
    ties: Annotated[
        Literal["either"] | UnsetType,
        Meta(description="Present where a verdict on a pair that is labelled a tie is no error."),
    ] = UNSET
    confidence: Annotated[float, Meta(description="The chance, over draws of labels, it holds.")]
    method: Method
    labels: Annotated[int, Meta(description="How many held-out labels certify it.")]
    calibration: str
    version: int


class Bias(_Record, frozen=True, kw_only=True):
    value: Number
    interval: Annotated[tuple[Number, Number], Meta(description="At 95%.")]
    n: Count


class Performance(_Record, frozen=True, kw_only=True):
    """Agreement with the held-out labels. A figure is null where it cannot be measured."""

    n: Annotated[Count, Meta(description="The labels on which there was a vote.")]
    accuracy: Annotated[
        Share | None, Meta(description="A deadlock counts half; a score, if within `tolerance`.")
    ] = None
    kappa: Annotated[Number | None, Meta(description="Cohen's; quadratic for scores.")] = None
    kendall_tau: Annotated[Number | None, Meta(description="τ-b.")] = None
    tpr: Share | None = None
    tnr: Share | None = None
    rmse: Size | None = None
    vote_shares: Annotated[
        dict[str, Share], Meta(description="By verdict; for scores, by fifth of the scale from 1.")
    ] = {}
    abstention_rate: Annotated[
        Share | None, Meta(description="For the fitted panel: at the default `min_confidence`.")
    ] = None


class SelfPreference(_Record, frozen=True, kw_only=True):
    """What a judge adds for its own kind at equal labels, as a share of the scale."""

    own: Annotated[Bias | None, Meta(description="Gamma: for its own outputs.")]
    family: Annotated[Bias | None, Meta(description="For the rest of its family's.")]
    unrelated: Annotated[
        Bias | None, Meta(description="What unrelated judges add for this judge's outputs.")
    ]


class JudgeReport(_Record, frozen=True, kw_only=True):
    performance: Performance
    weight: Annotated[Number | None, Meta(description="Of one vote. Null if it never sits.")]
    seated: Annotated[Share, Meta(description="The share of the labels on which it sits.")]
    failure_rate: Share
    stated_confidence: Annotated[Share | None, Meta(description="Its mean, beside `accuracy`.")]
    self_preference: SelfPreference | None
    served_models: Annotated[list[str], Meta(description="Those that the guarantee covers.")]
    call_cost_usd: Annotated[Size | None, Meta(description="Null if its price is unknown.")] = None
    asked: Annotated[
        Share | None,
        Meta(description="Its share of the items: at `target_error`, else `min_confidence`'s."),
    ] = None
    offset: Annotated[
        Number | None, Meta(description="In a provisional version: what is taken off its scores.")
    ] = None


class Bin(_Record, frozen=True, kw_only=True):
    confidence: Share
    accuracy: Share
    n: Count


class PassTest(_Record, frozen=True, kw_only=True):
    """What passing at or above one confidence did to the held-out labels of a `check`."""

    false_pass: Annotated[Share, Meta(description="Of the labels that are `fail`.")]
    good_passed: Annotated[Share, Meta(description="Of the labels that are `pass`.")]
    fail_labels: Annotated[Size, Meta(description="Over the design effect.")]
    bound: Annotated[Share, Meta(description="The exact binomial upper bound on `false_pass`.")]
    shared_bound: Annotated[Share, Meta(description="That bound, at half the risk.")]
    shared_error_bound: Annotated[Share, Meta(description="The error's, at the other half.")]


class ThresholdTest(_Record, frozen=True, kw_only=True, omit_defaults=True):
    """What deciding at or above one confidence did to the held-out labels."""

    threshold: Share
    decided: Share
    error: Share
    predicted_error: Share
    bound: Annotated[Share, Meta(description="The exact binomial upper bound on the error.")]
    effective_labels: Annotated[Size, Meta(description="Those decided, over the design effect.")]
    passes: PassTest | None = None


class Offer(_Record, frozen=True, kw_only=True):
    """What a request with this `max_error` can expect."""

    max_error: Share
    decided: Annotated[Share, Meta(description="0 where it cannot be certified.")]
    more_labels: Annotated[
        Count | None, Meta(description="An estimate: 0 if certified, null if none would do.")
    ]
    calls_per_item: Size
    cost_per_verdict_usd: Size | None
    asked: Annotated[dict[str, Share], Meta(description="Each judge's share of the items.")] = {}
    false_pass: Annotated[
        Share | None, Meta(description="For `check`: the share of bad outputs that then pass.")
    ] = None


class PassOffer(_Record, frozen=True, kw_only=True):
    """What a request with this `max_false_pass` can expect."""

    max_false_pass: Share
    good_passed: Annotated[
        Share | None, Meta(description="Of the good outputs. Null where it cannot be certified.")
    ]
    more_labels: Annotated[
        Count | None, Meta(description="An estimate: 0 if certified, null if none would do.")
    ]


class PoolOption(_Record, frozen=True, kw_only=True):
    """A set of judges that the fit tried for `target_error`. Only the chosen one is certified."""

    judges: list[str]
    chosen: bool
    decided: Annotated[Share, Meta(description="As its own confidences predict.")]
    calls_per_item: Size
    cost_per_item_usd: Size | None
    rounds: Annotated[Size, Meta(description="Of calls, one after another, on average.")]
    seconds: Annotated[
        Size | None, Meta(description="Those rounds, at each judge's p95. Null where unknown.")
    ]


class Advice(_Record, frozen=True, kw_only=True):
    code: AdviceCode
    detail: str
    judge: str | None = None


class Look(_Record, frozen=True, kw_only=True):
    """What a fit at a planned label count found of `target_error`."""

    number: Annotated[int, Meta(ge=1)]
    labels: Annotated[Count, Meta(description="The random ones.")]
    decided: Annotated[Share, Meta(description="0 where the target is not certified.")]
    decided_by_last_look: Annotated[Share, Meta(description="An estimate.")]
    more_labels: Annotated[
        Count | None, Meta(description="An estimate: 0 if certified, null if none would do.")
    ]
    lowest_error: Share | None
    at_chance: Annotated[bool, Meta(description="Whether the judges do little better than that.")]


class TargetProgress(Struct, frozen=True, kw_only=True):
    """How far labelling has come toward `target_error`."""

    target_error: float
    state: Annotated[TargetState, Meta(description="All but `labelling` mean: stop.")]
    labels: Annotated[int, Meta(description="The random ones.")]
    planned: Annotated[list[int], Meta(description="The label counts at which it is fitted.")]
    next_look: Annotated[int | None, Meta(description="The next of them.")]
    expected_labels: Annotated[int | None, Meta(description="An estimate of the count needed.")]
    decided: Annotated[float, Meta(description="At the best look. 0 until one certifies.")]
    best_look: Annotated[int | None, Meta(description="The number of the look to serve.")]
    looks: list[Look]
    detail: str


class FitReport(_Record, frozen=True, kw_only=True):
    """Every figure comes from random labels that the weights in question never saw."""

    labels: Annotated[Count, Meta(description="Repeats and near duplicates count once.")]
    targeted: Annotated[Count, Meta(description="Marked so, a model's, or heard unlike the rest.")]
    held_out: Count
    panel: Performance
    majority: Annotated[Performance, Meta(description="Of the whole pool; for scores, its mean.")]
    constant: Annotated[Performance, Meta(description="Of always giving the usual label.")]
    judges: dict[str, JudgeReport]
    terms: Annotated[list[Term], Meta(description="Those that cross-validation kept.")]
    calibration_error: Annotated[
        Share | None, Meta(description="Mean gap over the `reliability` bins.")
    ]
    reliability: list[Bin]
    curve: Annotated[list[ThresholdTest], Meta(description="Error against share decided.")]
    lowest_error: Annotated[Share | None, Meta(description="The lowest `max_error` certified.")]
    offers: list[Offer]
    calls_per_item: Annotated[Size, Meta(description="At the default `min_confidence`.")]
    cost_per_verdict_usd: Annotated[Size | None, Meta(description="Null if a price is unknown.")]
    advice: list[Advice]
    pass_offers: Annotated[list[PassOffer], Meta(description="For `check`.")] = []
    pools: Annotated[list[PoolOption], Meta(description="With `target_error`; largest first.")] = []
    look: Annotated[Look | None, Meta(description="Null unless it is a planned fit.")] = None


class Span(_Record, frozen=True, kw_only=True):
    """Standardises a measure, within what the labels showed: no weight is extrapolated."""

    centre: Number
    spread: Annotated[float, Meta(ge=1e-15, le=1e12)]  # so that dividing by it stays finite
    low: Number
    high: Number

    def __post_init__(self) -> None:
        _require(self.low <= self.high, "`low` is above `high`")

    def standardise(self, value: float) -> float:
        return (min(max(value, self.low), self.high) - self.centre) / self.spread


class JudgeWeights(_Record, frozen=True, kw_only=True, omit_defaults=True):
    vote: Number = 0.0
    conviction: Number = 0.0
    presence: Number = 0.0
    own: Number = 0.0
    family: Number = 0.0
    familiarity: Number = 0.0
    tie: Number = 0.0


class Band(_Record, frozen=True, kw_only=True):
    """Predicted scores from `start` (a share of the scale) up to the next band's."""

    start: Share
    reach: Annotated[Size, Meta(description="Half an interval, in units of the score's doubt.")]
    labels: Count


class Weights(_Record, frozen=True, kw_only=True):
    judges: dict[str, JudgeWeights]
    measures: Annotated[
        tuple[Number, Number, Number, Number],
        Meta(description="For length, headings, list items and bold spans."),
    ]
    intercept: Number
    tie_intercept: Annotated[Number | None, Meta(description="Null if no label is a tie.")] = None
    nearness: Annotated[
        tuple[Number, Number, Number, Number] | None,
        Meta(description="For scores: the log-odds of being within `tolerance`."),
    ] = None
    priors: Annotated[
        dict[str, Number] | None, Meta(description="For `classify`: each label's own logit.")
    ] = None


class LeadModel(_Record, frozen=True, kw_only=True):
    """For the early stop: how the lead's parts go together. The item's own is the first."""

    order: Annotated[list[str], Meta(description="Of asking, and of the other parts.")]
    mean: list[Number]
    covariance: list[list[Number]]
    tie_mean: list[Number]

    def __post_init__(self) -> None:
        sizes = {len(self.covariance), *map(len, (self.mean, self.tie_mean, *self.covariance))}
        _require(sizes == {len(self.order) + 1}, "a lead model is misshapen")


class Outage(_Record, frozen=True, kw_only=True):
    """A seating's early stop, replayed with judges down who are missed only as their turn comes."""

    absent: list[str]
    ladder: Annotated[list[ThresholdTest], Meta(description="At the seating's own thresholds.")]


class SeatingFit(_Record, frozen=True, kw_only=True):
    """One way in which the panel may sit, fitted and certified as it is served."""

    absent: Annotated[list[str], Meta(description="The judges who would have sat, but cannot.")]
    recusing: Annotated[bool, Meta(description="Whether the labels' authors recused judges.")]
    weights: Weights
    ladder: Annotated[list[ThresholdTest], Meta(description="From strict to loose.")]
    lowest_error: Share | None
    bands: list[Band] = []
    lead_model: LeadModel | None = None
    outages: list[Outage] = []


class FittedJudge(_Record, frozen=True, kw_only=True):
    name: str
    model: str
    fingerprint: str
    families: list[str]
    served_families: Annotated[list[str], Meta(description="Those that its replies gave away.")]
    sits: Annotated[
        bool, Meta(description="False if it seldom answered, or is not worth its price.")
    ]
    erratic: Annotated[bool, Meta(description="So often absent that every bench allows for it.")]
    declines: Annotated[
        bool, Meta(description="It refuses or garbles some items, and every bench allows for that.")
    ]
    call_cost_usd: Size | None
    familiarity: Annotated[Span | None, Meta(description="Null where it is not used.")]


class Calibration(_Record, frozen=True, kw_only=True, omit_defaults=True):
    """One immutable fitted version. It holds no item and no label."""

    format: Literal[1]
    name: Name
    version: Annotated[int, Meta(ge=1)]
    scope: Scope
    provisional: Annotated[
        bool, Meta(description="Fitted to no label: it weighs judges, and certifies nothing.")
    ] = False
    prompt: Annotated[str, Meta(description="A digest of what the judges were asked.")]
    local_layout: Annotated[
        LocalLayout, Meta(description="The version of the prompts that its local judges are given.")
    ] = 1
    prompt_parts: Annotated[
        dict[str, str], Meta(description="Digests of the wording that only some `materials` bring.")
    ] = {}
    judges: Annotated[
        list[FittedJudge], Meta(min_length=1, description="With chosen seats, in seating order.")
    ]
    seats: Annotated[int, Meta(ge=1)]
    quorum: Annotated[int, Meta(ge=1)]
    materials: Annotated[
        list[list[str]], Meta(description="What came together with the labels' outputs.")
    ]
    recusals: Annotated[list[list[str]], Meta(description="Judges often recused together.")]
    seats_conflicted: Annotated[bool, Meta(description="Whether an author's kin ever had to sit.")]
    measures: tuple[Span, Span, Span, Span]
    votes: Span
    benches: Annotated[list[SeatingFit], Meta(min_length=1, description="The usual one first.")]
    report: FitReport
    digest: Annotated[
        str, Meta(description="Of all but `name`, `version` and `evidence`. An edit is refused.")
    ] = ""
    evidence: Annotated[
        EvidenceRecord | None, Meta(description="In an export: the calibration's, at that time.")
    ] = None

    def __post_init__(self) -> None:
        names = {judge.name for judge in self.judges}
        _require(len(names) == len(self.judges), "`judges` names a judge twice")
        _require(set(self.report.judges) == names, "`report` must cover exactly the `judges`")
        _require(self.quorum <= self.seats <= len(names), "`seats` or `quorum` is too large")
        _require(sum(j.sits for j in self.judges) >= self.quorum, "too few of `judges` sit")
        _require(not self.benches[0].absent, "the first of `benches` must have no judge absent")
        _require(all(map(names.issuperset, self.recusals)), "`recusals` names an unknown judge")
        if self.provisional:
            _require(not any(each.ladder for each in self.benches), "it certifies, with no label")
            weights = self.benches[0].weights.judges.values()
            _require(all(each.vote > 0 for each in weights), "a provisional weight is not above 0")
        for seating_fit in self.benches:
            _check_seating(seating_fit, names, self.scope.task)
            _check_early_stop(seating_fit, self)
            priors, labels = seating_fit.weights.priors or {}, self.scope.labels or ()
            _require(set(priors) == set(labels), "a bench must weigh exactly the `labels`")


def _check_seating(seating_fit: SeatingFit, names: set[str], task: TaskName) -> None:
    _require(set(seating_fit.weights.judges) == names, "a bench must weigh exactly the `judges`")
    _require(names.issuperset(seating_fit.absent), "a bench lists an unknown judge as absent")
    _require(_is_for(seating_fit.weights, task), "a bench is for another task")
    thresholds = [threshold_test.threshold for threshold_test in seating_fit.ladder]
    _require(thresholds == sorted(thresholds, reverse=True), "a ladder is out of order")
    _require(all(r.error <= r.bound for r in seating_fit.ladder), "a bound is below its own error")
    starts = [band.start for band in seating_fit.bands]
    _require(starts == sorted(starts) and not any(starts[:1]), "`bands` must rise from 0")


def _check_early_stop(seating_fit: SeatingFit, version: Calibration) -> None:
    model, sitting = seating_fit.lead_model, sorted(j.name for j in version.judges if j.sits)
    _require((model is None) == (version.benches[0].lead_model is None), "a lead model is missing")
    if model:
        _require(version.scope.task in ("check", "compare"), "a bench is for another task")
        _require(sorted(model.order) == sitting, "a lead model must order the judges who sit")
    steps = {len(outage.ladder) for outage in seating_fit.outages}
    _require(steps <= {len(seating_fit.ladder)}, "an outage must be replayed at every threshold")


def _is_for(weights: Weights, task: TaskName) -> bool:
    return (
        (weights.nearness is not None) == (task == "score")
        and (weights.priors is not None) == (task == "classify")
        and (weights.tie_intercept is None or task == "compare")
    )


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
