"""Numbers as people read them."""

from venire._schema.api.evaluation import Usage
from venire._schema.api.rates import Interval
from venire._schema.api.report import Counts, RateKind

NOTHING = "\N{EN DASH}"
RATE_NAMES: dict[RateKind, str] = {
    "pass_rate": "Pass rate",
    "win_rate": "Win rate of A",
    "mean_score": "Mean score",
}


def figure(kind: RateKind, value: float | None, *, more_digits: int = 0) -> str:
    if value is None:
        return NOTHING
    if kind == "mean_score":
        return f"{value:,.{2 + more_digits}f}"
    text = f"{value:.{1 + more_digits}%}"
    # "100.0%" must mean all, and "0.0%" none.
    if 0 < value < 1 and float(text[:-1]) in (0, 100) and more_digits < 6:
        return figure(kind, value, more_digits=more_digits + 1)
    return text


def span(kind: RateKind, interval: Interval | None) -> str:
    return " to ".join(figure(kind, end) for end in interval) if interval else NOTHING


def interval_name(confidence: float) -> str:
    return f"{100 * confidence:g}% interval"


def change(kind: RateKind, value: float) -> str:
    """A difference: of scores as it is, of rates in percentage points."""
    return f"{value:+,.2f}" if kind == "mean_score" else f"{100 * value:+.1f}"


def apart(kind: RateKind, *values: float) -> list[str]:
    """Use as many digits as keep unequal values unequal, so 90.0% never misses a mark of 90.0%."""
    for more_digits in range(12):
        texts = [figure(kind, value, more_digits=more_digits) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def outcomes(counts: Counts, *, failed: str = "failed") -> str:
    told = f"{counts.decided:,} decided, {counts.abstained:,} abstained, {counts.failed:,} {failed}"
    return told + (f", {counts.pending:,} not reached" if counts.pending else "")


def spending(usage: Usage) -> str:
    tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    return f"{count(usage.calls, 'call')}, {tokens}, {_dollars(usage.cost_usd)}"


def _dollars(cost_usd: float | None) -> str:
    if cost_usd is None:
        return "cost unknown"
    if 0 < cost_usd < 0.0001:
        return "under $0.0001"
    return f"${cost_usd:,.{4 if 0 < cost_usd < 1 else 2}f}"
