"""What `compare` rows show beyond their win rate."""

from collections.abc import Iterator, Sequence

from venire._schema.api.rates import Note
from venire._schema.api.report import Comparisons, Estimate, Standing
from venire._stats.rates.intervals import number_groups
from venire._stats.rates.leaderboard import rank_authors
from venire._stats.rates.rate import shares
from venire._stats.rates.rows import COMPARISON, ReportRow
from venire._stats.rates.style_control import MIN_COMPARISONS, controlled_side, style_gaps

# A fit's work grows with the cube of this.
_MAX_AUTHORS = 200


def summarise_comparisons(rows: Sequence[ReportRow], confidence: float) -> Comparisons:
    decided = [row for row in rows if row.verdict is not None]
    controlled = controlled_side(
        style_gaps(decided),
        shares((row.verdict for row in decided), COMPARISON),
        number_groups(row.group for row in decided),
        confidence,
    )
    named = [row for row in rows if row.author_a and row.author_b and row.author_a != row.author_b]
    authors = sorted({author for row in named for author in (row.author_a, row.author_b) if author})
    ranked = rank_authors(named, authors, confidence) if 0 < len(authors) <= _MAX_AUTHORS else []
    return Comparisons(
        controlled_win_rate=controlled,
        leaderboard=ranked,
        unattributed=len(rows) - len(named),
        notes=list(_notes(controlled, ranked, len(authors))),
    )


def _notes(controlled: Estimate | None, ranked: list[Standing], authors: int) -> Iterator[Note]:
    if authors > _MAX_AUTHORS:
        yield Note(
            "too_many_authors",
            f"The rows name {authors:,} authors; a leaderboard takes at most {_MAX_AUTHORS}.",
        )
    if any(standing.component for standing in ranked):
        yield Note(
            "disconnected_authors",
            "No chain of decided rows links some authors to the others. Ratings compare only "
            "within one `component`.",
        )
    if controlled is None or any(each.controlled_win_rate is None for each in ranked):
        yield Note(
            "style_not_identifiable",
            "There is no controlled win rate where a side or an author has under "
            f"{MIN_COMPARISONS} decided rows, or always differs in style the same way, as by being "
            "the longer. Then its style cannot be told apart from its merit.",
        )
