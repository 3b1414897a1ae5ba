import pytest

from venire._engine.pricing import cost_usd, usage_of
from venire._schema.completion import Tokens
from venire._schema.config.tables import Price

PRICE = Price(input=2, output=10, cache_read=0.5)


def test_cached_tokens_have_their_own_price_or_else_the_inputs():
    tokens = Tokens(input=1000, output=100, cache_read=600, cache_write=300)

    assert cost_usd(tokens, PRICE) == pytest.approx((400 * 2 + 600 * 0.5 + 100 * 10) / 1e6)


def test_the_vendors_own_bill_outranks_the_price():
    assert cost_usd(Tokens(input=1000, billed_usd=0.25), PRICE) == 0.25


def test_an_unknown_cost_is_never_zero():
    known = usage_of(Tokens(input=1), PRICE)

    assert (known + usage_of(None, PRICE)).cost_usd is None
    assert (known + usage_of(Tokens(input=1), None)).cost_usd is None
