"""Gathers hours of sums into the rows of a trend."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from venire._schema.api.evaluation import Usage
from venire._schema.api.rates import Note
from venire._schema.api.report import Estimate
from venire._schema.api.trends import AuthorTrend, JudgeTrend, Trend, TrendQuery, TrendRow
from venire._schema.errors import ProblemError
from venire._stats.rates.rows import Measure, shortened
from venire._stats.trends.coverage import unevenness_of
from venire._stats.trends.facts import Sums, add_to
from venire._stats.trends.rate import Moments, counts_in, rate_from_sums
from venire._stats.trends.summary import Cell

MAX_ROWS = 5000
_MAX_METADATA_KEYS = 3
_MAX_RATES = 20
_MAX_LISTED = 200
_METADATA = "metadata."
_TIME_FORMATS = {"hour": "%Y-%m-%dT%H:00:00Z", "day": "%Y-%m-%d"}


@dataclass(slots=True)
class _Tally:
    sums: Sums = field(default_factory=dict)
    # Judged requests, by their chance of having a random label.
    by_chance: defaultdict[float, float] = field(default_factory=lambda: defaultdict(float))


class TrendBuilder:
    def __init__(self, query: TrendQuery) -> None:
        self._query = query
        self._by = _checked(query.by)
        self._split_by = [by.removeprefix(_METADATA) for by in self._by if by.startswith(_METADATA)]
        self._wanted = {key: shortened(value) for key, value in query.metadata.items()}
        self.keys = list(dict.fromkeys([*self._split_by, *self._wanted]))  # that cells must have
        self._seen: set[str] = set()
        self._rows: dict[tuple[str | None, ...], dict[Measure | None, _Tally]] = {}

    def add(
        self, monitor: str, hour: int, cells: Iterable[tuple[Cell, Sums]], *, chance: float
    ) -> None:
        """`chance` is that which each of these requests had of a random label."""
        moment = datetime.fromtimestamp(hour * 3600, UTC)
        shared: dict[str, str | None] = {"monitor": monitor or None}
        shared |= {by: moment.strftime(_TIME_FORMATS[by]) for by in _TIME_FORMATS if by in self._by}
        for (measure, pairs), sums in cells:
            values = dict(pairs)
            self._seen.update(values)
            if not self._wanted.items() <= values.items():
                continue
            key = tuple(
                shared[by] if by in shared else values.get(by.removeprefix(_METADATA))
                for by in self._by
            )
            tallies = self._rows.setdefault(key, {})
            tally = tallies.get(measure) or tallies.setdefault(measure, _Tally())
            add_to(tally.sums, sums)
            tally.by_chance[chance] += sums.get("decided", 0) + sums.get("abstained", 0)
        if len(self._rows) > MAX_ROWS:
            detail = f"A trend has at most {MAX_ROWS:,} rows. Ask for fewer keys, or less time."
            raise ProblemError("limit_exceeded", detail, field="by", limit="max_trend_rows")

    def build(self) -> Trend:
        confidence = self._query.confidence
        in_order = sorted(self._rows, key=lambda key: [(each is None, each) for each in key])
        rows = [
            _row(dict(zip(self._by, key, strict=True)), self._rows[key], confidence)
            for key in in_order
        ]
        notes = []
        if any(len(tallies) > 1 for tallies in self._rows.values()):
            detail = "Some rows mix tasks or scales, so have no `rate`. `rates` has one for each."
            notes.append(Note("mixed_tasks", detail))
        if rows and not self._seen.issuperset(self._split_by):
            detail = "No request's `metadata` has text, a number or a boolean under a key in `by`."
            notes.append(Note("unknown_key", detail))
        return Trend(rows=rows, confidence=confidence, notes=notes)


def _checked(given: Sequence[str]) -> list[str]:
    by = list(dict.fromkeys(given))
    plain = {each for each in by if not each.startswith(_METADATA)}
    if not (plain <= {"monitor", "day"} or plain <= {"monitor", "hour"}):
        detail = "`by` takes `hour` or `day`, `monitor` and `metadata.KEY`. Repeat it for each."
        raise ProblemError("invalid_request", detail, field="by")
    if len(by) - len(plain) > _MAX_METADATA_KEYS:
        detail = f"`by` takes at most {_MAX_METADATA_KEYS} metadata keys."
        raise ProblemError("invalid_request", detail, field="by")
    return by


def _row(
    key: dict[str, str | None], tallies: Mapping[Measure | None, _Tally], confidence: float
) -> TrendRow:
    sums: Sums = defaultdict(int)
    for tally in tallies.values():
        add_to(sums, tally.sums)
    named: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for name, amount in sorted(sums.items(), key=lambda each: (-each[1], each[0])):
        kind, has_name, which = name.partition(":")
        if has_name and amount:
            named[kind][which] = round(amount)
    commonest = sorted(tallies.items(), key=lambda each: -each[1].sums["total"])[:_MAX_RATES]
    rates = [
        rate_from_sums(tally.sums, measure, confidence, unevenness=unevenness_of(tally.by_chance))
        for measure, tally in commonest
        if measure and measure.has_rate
    ]
    calls, tokens = (
        round(sums["calls"]),
        (round(sums["input_tokens"]), round(sums["output_tokens"])),
    )
    return TrendRow(
        key=key,
        counts=counts_in(sums),
        rate=rates[0] if rates and len(tallies) == 1 else None,
        rates=rates,
        verdicts=named["verdict"],
        abstentions=named["abstained"],
        errors=named["failed"],
        warnings=named["warning"],
        usage=Usage(calls, *tokens, None if sums["unpriced"] else round(sums["cost_usd"], 9)),
        authors=_authors(named, confidence),
        longer_win_rate=_share(sums["longer_won"], sums["unequal"], confidence),
        judges=[_judge(judge, sums, confidence) for judge in sorted(named["ballots"])],
    )


def _authors(named: defaultdict[str, dict[str, int]], confidence: float) -> list[AuthorTrend]:
    results = named["wins"], named["ties"], named["losses"]
    records = {author: [each.get(author, 0) for each in results] for r in results for author in r}
    authors = []
    for author in sorted(records, key=lambda each: (-sum(records[each]), each))[:_MAX_LISTED]:
        wins, ties, losses = records[author]
        rate = _estimate(
            Moments(wins + ties + losses, wins + ties / 2, wins + ties / 4), confidence
        )
        assert rate
        authors.append(
            AuthorTrend(author=author, wins=wins, ties=ties, losses=losses, win_rate=rate)
        )
    return sorted(authors, key=lambda each: -each.win_rate.value)


def _judge(judge: str, sums: Sums, confidence: float) -> JudgeTrend:
    def its(kind: str) -> float:
        return sums[f"{kind}:{judge}"]

    return JudgeTrend(
        judge=judge,
        ballots=round(its("ballots")),
        abstentions=round(its("abstention")),
        failures=round(its("failure")),
        compared=round(its("compared")),
        agreement=_share(its("agreed"), its("compared"), confidence),
        pairs=round(its("pairs")),
        position_consistency=_share(its("consistent"), its("pairs"), confidence),
        first_preference=_estimate(Moments(its("pairs"), its("first"), its("first2")), confidence),
    )


def _share(hits: float, n: float, confidence: float) -> Estimate | None:
    return _estimate(Moments(n, hits, hits), confidence)


def _estimate(moments: Moments, confidence: float) -> Estimate | None:
    return Estimate(*moments.plain_mean(confidence)[:2]) if moments.n else None
