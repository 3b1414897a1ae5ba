"""A verdict, an abstention or a failure, in types that cannot be taken for one another."""

from typing import TYPE_CHECKING, Any, Generic, NoReturn

from msgspec import Struct, field, structs

from venire_client._errors import AbstainedError, UnreadableReplyError, error_of
from venire_client._evidence import (
    Abstention,
    Ballot,
    ClaimEvidence,
    Guarantee,
    Interval,
    Note,
    Problem,
    Score,
    SeatedPanel,
    Usage,
)

if TYPE_CHECKING:  # a default lets callers write a bare `Evaluation`
    from typing_extensions import TypeVar

    _Verdict_co = TypeVar("_Verdict_co", covariant=True, default=Any)
else:
    from typing import TypeVar

    _Verdict_co = TypeVar("_Verdict_co", covariant=True)


class _Outcome(Struct, frozen=True, kw_only=True):
    """`if outcome:` and `outcome != "fail"` would hold for a fail and an abstention alike."""

    def __bool__(self) -> NoReturn:
        raise TypeError("An outcome is neither true nor false: read its `passed` or `verdict`.")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | int | float | list):
            raise TypeError("An outcome is not a verdict: compare its `verdict`.")
        return type(other) is type(self) and structs.astuple(other) == structs.astuple(self)

    def __ne__(self, other: object) -> bool:
        return not self == other


class _Finding(_Outcome, Generic[_Verdict_co], frozen=True, kw_only=True):
    _verdict: Any = field(name="verdict")
    confidence: float
    abstention: Abstention | None

    @property
    def decided(self) -> bool:
        return self._verdict is not None

    @property
    def verdict(self) -> _Verdict_co:
        self._require_verdict()
        verdict: _Verdict_co = self._verdict
        return verdict

    def explain(self) -> str:
        """Return the outcome, for a person to read."""
        if self.decided:
            return f"Verdict: {self._verdict}, with confidence {self.confidence:.2f}."
        if self.abstention:
            return f"Abstained ({self.abstention.reason}): {self.abstention.detail}"
        return "No verdict, for a reason that this client does not know."

    def _require_verdict(self) -> None:
        if not self.decided:
            raise AbstainedError(self.explain(), abstention=self.abstention)


class _ScoredFinding(_Finding[_Verdict_co], frozen=True, kw_only=True):
    _score: Score | None = field(name="score")

    @property
    def score(self) -> Score:
        self._require_verdict()
        if self._score is None:
            raise TypeError("This verdict comes with no score: read `verdict`.")
        return self._score

    @property
    def leaning_score(self) -> Score | None:
        """The score, even where the panel would not stand by it. Do not gate on this."""
        return self._score


class PairFinding(_Finding[str], frozen=True, kw_only=True):
    """What the panel found on two of the ranked candidates, whose indexes are `pair`."""

    pair: tuple[int, int]


class ClaimFinding(_Finding[str], frozen=True, kw_only=True):
    """One sentence, `output[start:end]`: `supported`, `unsupported` or `no_claim`."""

    text: str
    start: int
    end: int
    evidence: list[ClaimEvidence]


def _claims_to_fix(claims: list[ClaimFinding]) -> list[str]:
    return [
        f"{'Unsupported' if each.decided else 'Undecided'}: “{each.text}”"
        for each in claims
        if not each.decided or each.verdict == "unsupported"
    ]


class CriterionFinding(_ScoredFinding[str | float], frozen=True, kw_only=True):
    """What the panel, or a rule, found on one criterion of a checklist."""

    name: str
    rule: str | None = None
    skipped: bool = False
    detail: str | None = None
    guarantee: Guarantee | None = None
    claims: list[ClaimFinding] = field(default_factory=list)
    supported_share: float | None = None

    def explain(self) -> str:
        """Return the outcome, for a person to read."""
        if self.skipped:
            return f"Skipped. {self.detail}"
        if self.rule and self.decided:
            return f"Verdict: {self._verdict}, by rule. {self.detail}"
        return "\n".join([super().explain(), *_claims_to_fix(self.claims)])


class CandidateFinding(_ScoredFinding[float], frozen=True, kw_only=True):
    """What the panel found on one of several outputs that it scored together."""


class Evaluation(_ScoredFinding[_Verdict_co], frozen=True, kw_only=True):
    """A verdict or an abstention: look at `decided`.

    On an abstention, `verdict`, `passed`, `score` and `places` raise `AbstainedError`.
    """

    id: str
    task: str
    status: str
    _passed: bool | None = field(name="passed", default=None)
    _places: list[list[int]] | None = field(name="places", default=None)
    confidence_source: str
    guarantee: Guarantee | None
    warnings: list[Note]
    panel: SeatedPanel
    ballots: list[Ballot]
    usage: Usage
    cached: bool
    metadata: dict[str, Any]
    pairs: list[PairFinding] = field(default_factory=list)
    checklist: list[CriterionFinding] = field(default_factory=list)
    candidates: list[CandidateFinding] = field(default_factory=list)
    bounds: Interval | None = None
    claims: list[ClaimFinding] = field(default_factory=list)
    supported_share: float | None = None

    @property
    def decided(self) -> bool:
        """False also for a `status` that this client does not know."""
        return self.status == "decided" and self._verdict is not None

    @property
    def passed(self) -> bool:
        """For `check`, and for `score` with a `pass_mark`."""
        self._require_verdict()
        if self._passed is not None:
            return self._passed
        if self.task == "check" and self._verdict in ("pass", "fail"):
            return bool(self._verdict == "pass")
        raise TypeError(f"This `{self.task}` has no pass or fail: read `verdict`.")

    @property
    def places(self) -> list[list[int]]:
        """For `rank`, best first. Candidates that share a place were not separated."""
        self._require_verdict()
        if self._places is None:
            raise TypeError(f"This `{self.task}` has no places: read `verdict`.")
        return self._places

    @property
    def leaning_places(self) -> list[list[int]] | None:
        """What the panel did separate, even where it would not stand by a whole order."""
        return self._places

    def explain(self) -> str:
        """Return the outcome, each judge's justification and any warnings, for a person."""
        criteria = (f"[{each.name}] {each.explain()}" for each in self.checklist)
        warnings = (f"Warning ({warning.code}): {warning.detail}" for warning in self.warnings)
        parts = [*criteria, *_claims_to_fix(self.claims)]
        return "\n".join([super().explain(), *parts, *map(str, self.ballots), *warnings])


class BatchResult(_Outcome, frozen=True, kw_only=True):
    """One row's outcome. Where the row failed, `evaluation` raises its `error`."""

    line: int
    custom_id: str | None
    _evaluation: Evaluation | None = field(name="evaluation", default=None)
    error: Problem | None = None
    request: Any = None  # with `include="request"`, where history has it

    @property
    def status(self) -> str:
        """`decided`, `abstained` or `failed`."""
        if self._evaluation is None:
            return "failed"
        return "decided" if self._evaluation.decided else "abstained"

    @property
    def evaluation(self) -> Evaluation:
        if self._evaluation is not None:
            return self._evaluation
        if self.error is None:
            raise UnreadableReplyError(f"Line {self.line} has neither an evaluation nor an error.")
        raise error_of(self.error)
