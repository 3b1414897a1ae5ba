"""What comes with a verdict, an abstention or a failure.

In every reply, an enum is a plain `str`: a newer service may send a value that is not listed here.
"""

from typing import Any

from msgspec import Struct, field

Interval = tuple[float, float]


class Reply(Struct, frozen=True, kw_only=True):
    pass


class ClaimEvidence(Reply, frozen=True, kw_only=True):
    """A stretch of one passage of the `context`. `found_by` is `quotation` or `overlap`."""

    text: str
    passage: int
    passage_id: str | int | None
    start: int
    end: int
    found_by: str


class ClaimVote(Reply, frozen=True, kw_only=True):
    """What one judge said of one claim. `verdict` is None where it abstained."""

    verdict: str | None
    confidence: float = 0.0
    justification: str | None = None
    evidence: list[ClaimEvidence] = field(default_factory=list)


class Ballot(Reply, frozen=True, kw_only=True):
    """One call to one judge. `outcome` is `vote`, `abstention` or `failure`."""

    outcome: str
    judge: str
    model: str
    served_model: str | None = None
    order: str | None = None
    pair: tuple[int, int] | None = None
    criterion: str | None = None
    candidate: int | None = None
    verdict: Any = None
    confidence: float | None = None
    confidence_source: str | None = None
    undecided: float = 0.0
    justification: str | None = None
    error: str | None = None
    detail: str | None = None
    rejected: bool = False
    claims: list[ClaimVote] = field(default_factory=list)

    def __str__(self) -> str:
        pair = self.pair and "{} and {}".format(*self.pair)
        candidate = None if self.candidate is None else f"candidate {self.candidate}"
        about = ", ".join(filter(None, (self.criterion, candidate, pair, self.order)))
        judge = f"{self.judge} ({about})" if about else self.judge
        if self.outcome == "vote" and self.confidence is not None:
            said = f"{self.verdict}, {self.confidence:.0%} sure"
        else:
            said = f"{self.outcome}, {self.error}" if self.error else self.outcome
        return f"{judge}: {said}. {self.justification or self.detail or ''}".rstrip()


class Adjustment(Reply, frozen=True, kw_only=True):
    kind: str
    delta: float


class Score(Reply, frozen=True, kw_only=True):
    """The probability of `pass` or of `a`, or the score on the scale. Use `adjusted`."""

    raw: float
    adjusted: float
    adjustments: list[Adjustment]
    interval: Interval | None = None


class Abstention(Reply, frozen=True, kw_only=True):
    """Why the panel gave no verdict. `detail` says what would help; `leaning` is no verdict."""

    reason: str
    leaning: Any
    detail: str
    lowest_error: float | None = None
    more_labels: int | None = None


class Guarantee(Reply, frozen=True, kw_only=True):
    """Among decided verdicts on items drawn like the labels, at most `max_error` are wrong."""

    max_error: float | None  # None under `max_false_pass` alone
    max_false_pass: float | None = None
    ties: str = "strict"
    confidence: float
    method: str
    labels: int
    calibration: str
    version: int


class Note(Reply, frozen=True, kw_only=True):
    """Something to know before relying on a verdict or a figure. Branch on `code`."""

    code: str
    detail: str


class SeatedPanel(Reply, frozen=True, kw_only=True):
    name: str
    seated: list[str]
    recused: list[str]
    conflicted: list[str]


class JudgeUsage(Reply, frozen=True, kw_only=True):
    calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None


class Usage(Reply, frozen=True, kw_only=True):
    """What was spent. `cost_usd` is None where a price is unknown."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    by_judge: dict[str, JudgeUsage] | None = None  # in the reply to a request that made a call


class RowCause(Reply, frozen=True, kw_only=True):
    """A mistake that `rows` rows of an upload have, the first of them on `line`."""

    line: int
    rows: int
    code: str
    detail: str
    field: str | None = None


class Problem(Reply, frozen=True, kw_only=True):
    """What went wrong. It is never an opinion about the item."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    retryable: bool
    field: str | None = None
    limit: str | None = None
    ballots: list[Ballot] | None = None
    usage: Usage | None = None
    causes: list[RowCause] | None = None
    columns: list[str] | None = None
    evaluation_id: str | None = None
