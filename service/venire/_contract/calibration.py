"""A calibration's scope, the report of a fit, and a fitted version as it is stored and exported."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from venire._contract.request import Labels, Name, ScaleEnd, TaskName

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
]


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
        Literal["chosen", "rotating"],
        Meta(description="Whether the fit picks the judges who sit, or they rotate over items."),
    ] = "chosen"


class Guarantee(Struct, frozen=True, kw_only=True):
    """Among decided verdicts on items drawn like the labels, at most `max_error` are wrong."""

    max_error: float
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


class Bin(_Record, frozen=True, kw_only=True):
    confidence: Share
    accuracy: Share
    n: Count


class Rung(_Record, frozen=True, kw_only=True):
    """What deciding at or above one confidence did to the held-out labels."""

    threshold: Share
    decided: Share
    error: Share
    predicted_error: Share
    bound: Annotated[Share, Meta(description="The exact binomial upper bound on the error.")]
    effective_labels: Annotated[Size, Meta(description="Those decided, over the design effect.")]


class Offer(_Record, frozen=True, kw_only=True):
    """What a request with this `max_error` can expect."""

    max_error: Share
    decided: Annotated[Share, Meta(description="0 where it cannot be certified.")]
    more_labels: Annotated[
        Count | None, Meta(description="An estimate: 0 if certified, null if none would do.")
    ]
    calls_per_item: Size
    cost_per_verdict_usd: Size | None


class Advice(_Record, frozen=True, kw_only=True):
    code: AdviceCode
    detail: str
    judge: str | None = None


class FitReport(_Record, frozen=True, kw_only=True):
    """Every figure comes from random labels that the weights in question never saw."""

    labels: Annotated[Count, Meta(description="All that the fit was given, each by its `count`.")]
    targeted: Annotated[Count, Meta(description="Marked so, or heard unlike the rest.")]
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
    curve: Annotated[list[Rung], Meta(description="Error against share decided.")]
    lowest_error: Annotated[Share | None, Meta(description="The lowest `max_error` certified.")]
    offers: list[Offer]
    calls_per_item: Annotated[Size, Meta(description="At the default `min_confidence`.")]
    cost_per_verdict_usd: Annotated[Size | None, Meta(description="Null if a price is unknown.")]
    advice: list[Advice]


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


class Bench(_Record, frozen=True, kw_only=True):
    """One way in which the panel may sit, fitted and certified as it is served."""

    absent: Annotated[list[str], Meta(description="The judges who would have sat, but cannot.")]
    recusing: Annotated[bool, Meta(description="Whether the labels' authors recused judges.")]
    weights: Weights
    ladder: Annotated[list[Rung], Meta(description="From strict to loose.")]
    lowest_error: Share | None
    bands: list[Band] = []


class FittedJudge(_Record, frozen=True, kw_only=True):
    name: str
    model: str
    fingerprint: str
    families: list[str]
    served_families: Annotated[list[str], Meta(description="Those that its replies gave away.")]
    sits: Annotated[bool, Meta(description="False if it answered too few labels to be weighed.")]
    erratic: Annotated[bool, Meta(description="So often absent that every bench allows for it.")]
    declines: Annotated[
        bool, Meta(description="It refuses or garbles some items, and every bench allows for that.")
    ]
    call_cost_usd: Size | None
    familiarity: Annotated[Span | None, Meta(description="Null where it is not used.")]


class Calibration(_Record, frozen=True, kw_only=True):
    """One immutable fitted version. It holds no item and no label."""

    format: Literal[1]
    name: Name
    version: Annotated[int, Meta(ge=1)]
    scope: Scope
    prompt: Annotated[str, Meta(description="A digest of what the judges were asked.")]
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
    benches: Annotated[list[Bench], Meta(min_length=1, description="The usual one first.")]
    report: FitReport
    digest: Annotated[
        str, Meta(description="Of all but `name` and `version`. An edited export is refused.")
    ] = ""

    def __post_init__(self) -> None:
        names = {judge.name for judge in self.judges}
        _require(len(names) == len(self.judges), "`judges` names a judge twice")
        _require(set(self.report.judges) == names, "`report` must cover exactly the `judges`")
        _require(self.quorum <= self.seats <= len(names), "`seats` or `quorum` is too large")
        _require(sum(j.sits for j in self.judges) >= self.quorum, "too few of `judges` sit")
        _require(not self.benches[0].absent, "the first of `benches` must have no judge absent")
        _require(all(map(names.issuperset, self.recusals)), "`recusals` names an unknown judge")
        for bench in self.benches:
            _check_bench(bench, names, self.scope.task)
            priors, labels = bench.weights.priors or {}, self.scope.labels or ()
            _require(set(priors) == set(labels), "a bench must weigh exactly the `labels`")


def _check_bench(bench: Bench, names: set[str], task: TaskName) -> None:
    _require(set(bench.weights.judges) == names, "a bench must weigh exactly the `judges`")
    _require(names.issuperset(bench.absent), "a bench lists an unknown judge as absent")
    _require(_is_for(bench.weights, task), "a bench is for another task")
    thresholds = [rung.threshold for rung in bench.ladder]
    _require(thresholds == sorted(thresholds, reverse=True), "a ladder is out of order")
    _require(all(r.error <= r.bound for r in bench.ladder), "a bound is below its own error")
    starts = [band.start for band in bench.bands]
    _require(starts == sorted(starts) and not any(starts[:1]), "`bands` must rise from 0")


def _is_for(weights: Weights, task: TaskName) -> bool:
    return (
        (weights.nearness is not None) == (task == "score")
        and (weights.priors is not None) == (task == "classify")
        and (weights.tie_intercept is None or task == "compare")
    )


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
