"""Whether the panel abstains, why, and what would help."""

from collections.abc import Iterable, Sequence
from typing import get_args

from venire._panel.case import Case
from venire._panel.tally import Opinion, Tally
from venire._schema.api.ballots import AbstentionBallot, VoteBallot
from venire._schema.api.evaluation import Abstention, AbstentionReason

_MAX_QUOTES = 3
_MAX_QUOTE_CHARACTERS = 400

CONFLICTED = Abstention(
    "conflicted",
    None,
    "Too few judges on this panel are unrelated to the authors. Add judges of other families, "
    'or send "conflicts": "allow".',
)


def abstention_for(case: Case, tally: Tally, opinions: Sequence[Opinion]) -> Abstention | None:
    if tally.leaning is not None and tally.confidence >= case.min_confidence:
        return None
    reason, cause = _cause(tally, opinions)
    shortfall = (
        "The panel leans neither way."
        if tally.leaning is None
        else f"Confidence is {tally.confidence:g}, and {case.min_confidence:g} is needed."
    )
    return Abstention(reason, tally.leaning, f"{cause} {shortfall} {_remedy(case, opinions)}")


def gravest(abstentions: Iterable[Abstention | None]) -> Abstention | None:
    """Return the abstention whose reason comes first."""
    reasons = get_args(AbstentionReason)
    return min(filter(None, abstentions), key=lambda a: reasons.index(a.reason), default=None)


def _cause(tally: Tally, opinions: Sequence[Opinion]) -> tuple[AbstentionReason, str]:
    of_all = f"of {len(opinions)} judges"
    if unable := [o for o in opinions if len(o.votes) < len(o.ballots)]:
        said = _quotes(b for o in unable for b in o.ballots if isinstance(b, AbstentionBallot))
        return "insufficient_information", f"{len(unable)} {of_all} could not tell{said}."
    if flipped := [o for o in opinions if len(o.held_verdicts) > 1]:
        cause = f"{len(flipped)} {of_all} changed their verdict when the order was swapped."
        return "position_inconsistent", cause
    if tally.divided:
        return "disagreement", "The judges disagree; their justifications show where."
    return "low_confidence", "The judges are unsure."


def _remedy(case: Case, opinions: Sequence[Opinion]) -> str:
    if case.item.persona:
        # A local judge explains its choice, but is not asked what it lacked.
        votes = [v for o in opinions for v in o.votes if v.confidence_source == "stated"]
        unsure = sorted(
            (vote for vote in votes if vote.confidence < case.min_confidence),
            key=lambda vote: (vote.confidence, vote.justification or ""),
        )
        said = _quotes(unsure)
        remedy = (
            "A fuller `persona` would help: what this person wants from such an answer, what "
            "they know already, and choices that they have made before."
        )
        return f"{remedy} The least sure judges said{said}." if said else remedy
    if case.item.reference or case.item.context:
        return "More specific `criteria`, stronger judges or a person's review would help."
    return "A `reference` answer, source passages in `context` or sharper `criteria` would help."


def _quotes(ballots: Iterable[VoteBallot | AbstentionBallot]) -> str:
    texts = list(dict.fromkeys(b.justification for b in ballots if b.justification))
    quotes = [f"“{_shortened(text)}”" for text in texts[:_MAX_QUOTES]]
    return f": {'; '.join(quotes)}" if quotes else ""


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_QUOTE_CHARACTERS else text[:_MAX_QUOTE_CHARACTERS] + "…"
