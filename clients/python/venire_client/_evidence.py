"""What comes with a verdict, an abstention or a failure.

In every reply, an enum is a plain `str`: a newer service may send a value that is not listed here.
"""

from typing import Any

from msgspec import Struct

Interval = tuple[float, float]


class Reply(Struct, frozen=True, kw_only=True):
    pass


class Ballot(Reply, frozen=True, kw_only=True):
    """One call to one judge. `outcome` is `vote`, `abstention` or `failure`."""

    outcome: str
    judge: str
    model: str
    served_model: str | None = None
    order: str | None = None
    pair: tuple[int, int] | None = None
    criterion: str | None = None
    verdict: Any = None
    confidence: float | None = None
    confidence_source: str | None = None
    undecided: float = 0.0
    justification: str | None = None
    error: str | None = None
    detail: str | None = None

    def __str__(self) -> str:
        pair = self.pair and "{} and {}".format(*self.pair)
        about = ", ".join(filter(None, (self.criterion, pair, self.order)))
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

    max_error: float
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


class Usage(Reply, frozen=True, kw_only=True):
    """What was spent. `cost_usd` is None where a price is unknown."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None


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
