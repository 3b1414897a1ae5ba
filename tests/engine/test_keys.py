import msgspec
import pytest

from tests.support.service import check
from venire._engine.cache.keys import ballot_key, reply_key
from venire._schema.api.request import EvaluationRequest


def key(tenant="tenant", panel_digest="panel", **fields):
    request = msgspec.convert(check("Paris") | fields, EvaluationRequest)
    return reply_key(tenant, panel_digest, request)


def test_what_cannot_shape_a_reply_is_no_part_of_its_key():
    assert key(metadata={"run": 7}, timeout_seconds=5, cache="refresh") == key()


@pytest.mark.parametrize(
    "change",
    [
        {"tenant": "other"},
        {"panel_digest": "other"},
        {"criteria": "It is French."},
        {"min_confidence": 0.9},
        {"seat_key": "other"},
        {"candidates": [{"output": "Paris", "author": "gpt-6-luna"}]},
    ],
)
def test_what_can_shape_a_reply_changes_its_key(change):
    assert key(**change) != key()


def test_parts_cannot_run_together():
    assert ballot_key("ab", "c", "d") != ballot_key("a", "bc", "d")
