"""A batch's state and its reports. `docs/explanation/corrected-rates.md` explains the figures."""

from datetime import datetime

from msgspec import field

from venire_client._evidence import Interval, Note, Reply, Usage
from venire_client._outcomes import BatchResult


class Counts(Reply, frozen=True, kw_only=True):
    """The last four add up to `total`."""

    total: int
    decided: int
    abstained: int
    failed: int
    pending: int


class FileReading(Reply, frozen=True, kw_only=True):
    """How an uploaded file was read. `first_row` is what a judge sees of it."""

    format: str
    shape: str | None
    rows: int
    columns: dict[str, list[str]]
    metadata: list[str]
    left_out: list[str]
    task: str | None
    first_line: int | None
    first_row: dict[str, str]
    warnings: list[str]


class Batch(Reply, frozen=True, kw_only=True):
    """`state` is `queued`, `running`, `done` or `cancelled`; `waiting` says what holds it up."""

    id: str
    state: str
    counts: Counts
    usage: Usage
    waiting: str | None
    panels: dict[str, list[str]]
    mixed_judges: bool
    created_at: datetime
    finished_at: datetime | None
    expires_at: datetime | None
    name: str | None = None
    reading: FileReading | None = None


class BatchList(Reply, frozen=True, kw_only=True):
    batches: list[Batch]
    next: str | None


class BatchEstimate(Reply, frozen=True, kw_only=True):
    rows: int
    malformed: int
    errors: list[BatchResult]
    cached_calls: int
    usage: Usage
    least_usage: Usage | None = None
    reading: FileReading | None = None


class BatchRun(Reply, frozen=True, kw_only=True):
    """A batch that is done, with one result for each row, in order."""

    batch: Batch
    results: list[BatchResult]


class LabelCounts(Reply, frozen=True, kw_only=True):
    random: int
    targeted: int


class Gate(Reply, frozen=True, kw_only=True):
    """A mark is met where `worst[0]` reaches it, and missed where `best[0]` does not."""

    worst: Interval
    best: Interval


class Rate(Reply, frozen=True, kw_only=True):
    """`raw` covers decided rows only: gate on `gate`."""

    kind: str
    scale: Interval
    counts: Counts
    raw: float | None
    bounds: Interval
    corrected: float | None
    interval: Interval | None
    method: str | None
    effective_rows: float | None
    labels: LabelCounts
    gate: Gate
    notes: list[Note]


class Estimate(Reply, frozen=True, kw_only=True):
    value: float
    interval: Interval


class Standing(Reply, frozen=True, kw_only=True):
    author: str
    component: int
    rating: Estimate | None
    win_rate: float | None
    controlled_win_rate: Estimate | None
    wins: int
    ties: int
    losses: int
    undecided: int


class Comparisons(Reply, frozen=True, kw_only=True):
    controlled_win_rate: Estimate | None
    leaderboard: list[Standing]
    unattributed: int
    notes: list[Note]


class Slice(Reply, frozen=True, kw_only=True):
    value: str | None
    counts: Counts
    rate: Rate | None
    values: list[str | None] = field(default_factory=list)


class Breakdown(Reply, frozen=True, kw_only=True):
    key: str
    slices: list[Slice]
    other: Slice | None
    keys: list[str] = field(default_factory=list)


class Agreement(Reply, frozen=True, kw_only=True):
    judges: tuple[str, str]
    task: str
    n: int
    agreement: float
    kappa: float | None


class Duplicates(Reply, frozen=True, kw_only=True):
    rows: int
    sets: int
    lines: list[list[int]]


class Distribution(Reply, frozen=True, kw_only=True):
    """The verdicts of the `classify` rows, or of the `rank` rows, which have no rate."""

    task: str
    counts: Counts
    verdicts: dict[str, int]
    labelled: int
    agreed: int


class Report(Reply, frozen=True, kw_only=True):
    counts: Counts
    confidence: float
    rate: Rate | None
    rates: list[Rate]
    criteria: dict[str, Rate] = field(default_factory=dict)
    distributions: list[Distribution] = field(default_factory=list)
    comparisons: Comparisons | None
    breakdown: Breakdown | None
    agreement: list[Agreement]
    duplicates: Duplicates
    abstentions: dict[str, int]
    errors: dict[str, int]
    warnings: dict[str, int] = field(default_factory=dict)
    usage: Usage
    notes: list[Note]


class PairCounts(Reply, frozen=True, kw_only=True):
    pairs: int
    better: int
    worse: int
    same: int
    undecided: int
    unmatched: int
    unmatched_baseline: int


class ChangedRow(Reply, frozen=True, kw_only=True):
    """`before` or `after` is None where the panel abstained."""

    custom_id: str
    line: int
    baseline_line: int
    before: str | float | None
    after: str | float | None
    before_reasons: list[str] = field(default_factory=list)
    after_reasons: list[str] = field(default_factory=list)


class Regression(Reply, frozen=True, kw_only=True):
    """`state` is `passed`, `failed` (worse beyond chance) or `undecided`."""

    state: str
    worse: int
    better: int
    now_abstaining: int
    unjudged: int
    change: Interval
    p_value: Interval
    level: float


class PairedFigures(Reply, frozen=True, kw_only=True):
    """How the whole, or one criterion, differs from the baseline."""

    kind: str
    scale: Interval
    counts: PairCounts
    rate: float | None
    baseline_rate: float | None
    difference: float | None
    interval: Interval | None
    bounds: Interval
    bounds_with_unmatched: Interval
    regression: Regression | None = None
    worse: list[ChangedRow] = field(default_factory=list)
    better: list[ChangedRow] = field(default_factory=list)


class Difference(PairedFigures, frozen=True, kw_only=True):
    """A batch minus its baseline, on the `custom_id`s that they share."""

    criteria: dict[str, PairedFigures] = field(default_factory=dict)
    confidence: float
    method: str
    notes: list[Note]
