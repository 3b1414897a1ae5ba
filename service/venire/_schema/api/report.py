"""The replies to `GET /v1/batches/{id}/report` and `GET /v1/batches/{id}/difference`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from venire._schema.api.ballots import Verdict
from venire._schema.api.evaluation import Usage
from venire._schema.api.rates import Interval, Note
from venire._schema.api.request import TaskName

RateKind = Annotated[
    Literal["pass_rate", "win_rate", "mean_score"],
    Meta(description="`win_rate` is that of `a`; a tie counts half."),
]
ResultStatus = Literal["decided", "abstained", "failed"]
GateState = Literal["passed", "failed", "undecided"]
RateMethod = Literal["wilson", "ppi++", "labels"]
Scale = Annotated[Interval, Meta(description="The worst and the best value; 0 and 1 for rates.")]


class Counts(Struct, frozen=True):
    """What became of the rows. The last four add up to `total`."""

    total: int
    decided: int
    abstained: int
    failed: int
    pending: Annotated[int, Meta(description="Not judged yet, or cancelled before their turn.")]


class LabelCounts(Struct, frozen=True):
    random: Annotated[int, Meta(description="Taken to be a random part of the rows.")]
    targeted: Annotated[int, Meta(description="Chosen on purpose, so they correct nothing.")]


class Gate(Struct, frozen=True):
    """The interval to gate on: corrected where there are labels, else abstentions count as fails.

    A mark is met where `worst[0]` reaches it and missed where `best[0]` does not. Between the
    two, failed or pending rows could change the outcome.
    """

    worst: Annotated[Interval, Meta(description="If all failed and pending rows go the worst way.")]
    best: Annotated[Interval, Meta(description="If they all go the best way.")]


class Rate(Struct, frozen=True, kw_only=True):
    """A pass rate, win rate or mean score, over the rows of one task and scale."""

    kind: RateKind
    scale: Scale
    counts: Annotated[Counts, Meta(description="Malformed rows count as failed in every rate.")]
    raw: Annotated[float | None, Meta(description="The mean verdict of the decided rows.")]
    bounds: Annotated[Interval, Meta(description="The range that the other rows leave open.")]
    corrected: Annotated[
        float | None,
        Meta(description="What labelling every row would give. Null without random labels."),
    ]
    interval: Annotated[
        Interval | None, Meta(description="Around `corrected`, or else around `raw`.")
    ]
    method: Annotated[
        RateMethod | None,
        Meta(description="`wilson` ignores judge error; `labels` uses the labels alone."),
    ]
    effective_rows: Annotated[
        float | None, Meta(description="How many independent rows the interval is worth.")
    ]
    labels: LabelCounts
    gate: Gate
    notes: list[Note]


class Estimate(Struct, frozen=True):
    value: float
    interval: Interval


class Standing(Struct, frozen=True, kw_only=True):
    """One author's place on the leaderboard."""

    author: str
    component: Annotated[
        int, Meta(description="Ratings compare only within one: authors linked by decided rows.")
    ]
    rating: Annotated[
        Estimate | None,
        Meta(
            description="Bradley-Terry strength in Elo points; a component averages 1000. "
            "Null with no decided row."
        ),
    ]
    win_rate: Annotated[float | None, Meta(description="Over decided rows; a tie counts half.")]
    controlled_win_rate: Annotated[
        Estimate | None,
        Meta(
            description="Against the same opponents, at equal length and formatting. "
            "Null where style cannot be told apart from the author."
        ),
    ]
    wins: int
    ties: int
    losses: int
    undecided: Annotated[int, Meta(description="Abstained, failed or pending.")]


class Comparisons(Struct, frozen=True, kw_only=True):
    """Figures for the `compare` rows. They rest on the verdicts: labels do not correct them."""

    controlled_win_rate: Annotated[
        Estimate | None,
        Meta(description="That of `a` at equal length and formatting. Null if not identifiable."),
    ]
    leaderboard: Annotated[list[Standing], Meta(description="By component, then best first.")]
    unattributed: Annotated[int, Meta(description="Rows that do not name two different authors.")]
    notes: list[Note]


class Slice(Struct, frozen=True):
    """The rows that share one value of each metadata key."""

    value: Annotated[
        str | None,
        Meta(description="As text; several have ` / ` between. Null for rows with none."),
    ]
    counts: Counts
    rate: Annotated[Rate | None, Meta(description="Null unless there is one task and scale.")]
    values: Annotated[list[str | None], Meta(description="One for each of `keys`.")] = []


class Breakdown(Struct, frozen=True):
    key: Annotated[str, Meta(description="`keys`, with commas between.")]
    slices: Annotated[list[Slice], Meta(description="The 50 commonest values, commonest first.")]
    other: Annotated[Slice | None, Meta(description="All rarer values together.")]
    keys: list[str] = []


class Agreement(Struct, frozen=True, kw_only=True):
    """How two judges voted on the rows that both voted on."""

    judges: tuple[str, str]
    task: TaskName
    n: int
    agreement: Annotated[
        float, Meta(description="The share of equal votes; for `score`, within a quarter scale.")
    ]
    kappa: Annotated[
        float | None,
        Meta(description="Cohen's, with quadratic weights. Null if all their votes are the same."),
    ]


class Duplicates(Struct, frozen=True):
    """Rows that put the same question about the same outputs."""

    rows: Annotated[int, Meta(description="Rows that repeat an earlier one.")]
    sets: Annotated[int, Meta(description="Items that appear more than once.")]
    lines: Annotated[list[list[int]], Meta(description="The first 20 lines of the first 20 sets.")]


class Distribution(Struct, frozen=True, kw_only=True):
    """The verdicts of the `classify` rows, or of the `rank` rows. These tasks have no rate."""

    task: TaskName
    counts: Counts
    verdicts: Annotated[
        dict[str, int],
        Meta(description="The 100 commonest. For `rank`, who came first: `2`, or `0=2` if tied."),
    ]
    labelled: Annotated[int, Meta(description="Decided rows that have a label.")]
    agreed: Annotated[int, Meta(description="Those whose verdict equals it.")]


class Report(Struct, frozen=True, kw_only=True):
    """What a batch shows so far."""

    counts: Counts
    confidence: Annotated[float, Meta(description="The level of every interval.")]
    rate: Annotated[Rate | None, Meta(description="Null unless there is one task and scale.")]
    rates: Annotated[list[Rate], Meta(description="For the 20 commonest tasks and scales.")]
    criteria: Annotated[
        dict[str, Rate],
        Meta(description="For each checklist entry, by its name. Labels do not correct these."),
    ] = {}
    distributions: list[Distribution] = []
    comparisons: Annotated[Comparisons | None, Meta(description="Null without `compare` rows.")]
    breakdown: Annotated[Breakdown | None, Meta(description="Null without `by`.")]
    agreement: list[Agreement]
    duplicates: Duplicates
    abstentions: Annotated[dict[str, int], Meta(description="Abstained rows by reason.")]
    errors: Annotated[dict[str, int], Meta(description="Failed rows by error code.")]
    warnings: Annotated[dict[str, int], Meta(description="Judged rows by warning code.")]
    usage: Annotated[Usage, Meta(description="What all rows spent, failed ones included.")]
    notes: Annotated[list[Note], Meta(description="On the whole batch; a rate has its own.")]


class PairCounts(Struct, frozen=True, kw_only=True):
    pairs: Annotated[int, Meta(description="`custom_id`s that stand once in each batch.")]
    better: Annotated[int, Meta(description="Pairs whose verdict is higher than the baseline's.")]
    worse: int
    same: int
    undecided: Annotated[int, Meta(description="Pairs in which either row has no verdict.")]
    unmatched: Annotated[int, Meta(description="Rows of this batch that have no partner.")]
    unmatched_baseline: int


class ChangedRow(Struct, frozen=True, kw_only=True):
    """A row whose verdict is not the baseline's."""

    custom_id: str
    line: int
    baseline_line: int
    before: Annotated[Verdict | None, Meta(description="Null where the panel abstained.")]
    after: Annotated[Verdict | None, Meta(description="Null where the panel abstains.")]
    before_reasons: Annotated[
        list[str], Meta(description="What each judge said. Given for the first 100 of a list.")
    ] = []
    after_reasons: list[str] = []


class Regression(Struct, frozen=True, kw_only=True):
    """Whether the rows got worse beyond chance. An abstention counts as the worst verdict."""

    state: Annotated[
        GateState,
        Meta(description="`failed` if they did. `undecided` if `unjudged` pairs could decide it."),
    ]
    worse: Annotated[int, Meta(description="Pairs that fell, also by abstaining.")]
    better: Annotated[int, Meta(description="Pairs that rose, also from an abstention.")]
    now_abstaining: Annotated[int, Meta(description="Those of `worse` that fell by abstaining.")]
    unjudged: Annotated[int, Meta(description="Pairs with a failed or pending row.")]
    change: Annotated[
        Interval, Meta(description="The mean, if `unjudged` pairs go the worst way, and the best.")
    ]
    p_value: Annotated[Interval, Meta(description="One-sided, for the same two cases.")]
    level: Annotated[
        float,
        Meta(description="Fails at this `p_value` or less: 1 - `confidence`, shared by all tests."),
    ]


class PairedFigures(Struct, frozen=True, kw_only=True):
    """How the whole, or one criterion, differs from the baseline."""

    kind: RateKind
    scale: Scale
    counts: PairCounts
    rate: Annotated[float | None, Meta(description="This batch's, over the decided pairs.")]
    baseline_rate: Annotated[float | None, Meta(description="The baseline's, over the same.")]
    difference: Annotated[float | None, Meta(description="`rate` minus `baseline_rate`.")]
    interval: Interval | None
    bounds: Annotated[Interval, Meta(description="The range that undecided pairs leave open.")]
    bounds_with_unmatched: Annotated[
        Interval, Meta(description="The same, if unmatched rows had partners too.")
    ]
    regression: Regression
    worse: Annotated[
        list[ChangedRow],
        Meta(description="Rows that fell or now abstain: up to 1,000, the largest fall first."),
    ]
    better: Annotated[list[ChangedRow], Meta(description="The same for rows that rose.")]


class Difference(PairedFigures, frozen=True, kw_only=True):
    """This batch minus a baseline, row by row. It rests on the verdicts, not on labels."""

    criteria: Annotated[
        dict[str, PairedFigures], Meta(description="For each checklist entry that both have.")
    ]
    confidence: float
    method: Literal["paired"]
    notes: list[Note]
