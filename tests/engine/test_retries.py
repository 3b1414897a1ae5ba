from random import Random

import pytest

from venire._engine.limits.retries import RetryBudget
from venire._schema.errors import JudgeError

DOWN = JudgeError("unavailable", "down", retry="later")


def waits(budget, error):
    tries = {}
    return list(iter(lambda: budget.wait_before_retry(error, tries), None))


@pytest.mark.parametrize(
    ("kind", "retry", "retries"),
    [
        ("unavailable", "later", 2),
        ("unavailable", "now", 8),
        ("unavailable", "never", 0),
        ("unreadable", "later", 1),
        ("unreadable", "never", 0),
    ],
)
def test_each_cause_has_its_number_of_retries(kind, retry, retries):
    assert len(waits(RetryBudget(Random(0)), JudgeError(kind, "", retry=retry))) == retries


def test_jitter_comes_on_top_of_the_vendors_hint():
    error = JudgeError("rate_limited", "", retry="later", retry_after_seconds=2)
    budget = RetryBudget(Random(0))

    firsts = {waits(budget, error)[0] for _ in range(10)}

    assert len(firsts) == 10
    assert all(2 <= wait <= 2.2 for wait in firsts)


def test_in_a_long_outage_retries_add_a_fifth():
    budget, retries = RetryBudget(Random(0)), 0
    for _ in range(1000):
        budget.deposit()
        retries += len(waits(budget, DOWN))

    assert retries == pytest.approx(30 + 1000 / 5, abs=2)
