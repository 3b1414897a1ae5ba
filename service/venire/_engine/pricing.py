"""What a call costs."""

from venire._schema.api.evaluation import Usage
from venire._schema.completion import Tokens
from venire._schema.config.tables import Price, Rates


def usage_of(tokens: Tokens | None, price: Price | None) -> Usage:
    """Return tokens and cost; the call itself was counted when it left. Unknown is never 0."""
    if tokens is None:
        return Usage(cost_usd=None)
    return Usage(0, tokens.input, tokens.output, cost_usd(tokens, price))


def cost_usd(tokens: Tokens, price: Price | None) -> float | None:
    if tokens.billed_usd is not None or price is None:
        return tokens.billed_usd
    long = price.long_context
    rates: Rates = long if long and tokens.input > long.above_tokens else price
    fresh = max(0, tokens.input - tokens.cache_read - tokens.cache_write)
    return (
        fresh * rates.input
        + tokens.cache_read * (rates.input if rates.cache_read is None else rates.cache_read)
        + tokens.cache_write * (rates.input if rates.cache_write is None else rates.cache_write)
        + tokens.output * rates.output
    ) / 1e6
