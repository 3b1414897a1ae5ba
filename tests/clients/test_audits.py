"""Audits, through the Python client and the real service."""

import threading

import pytest

from tests.clients.panel import RIGHT, judge, labelled, row
from venire_client import NotFoundError, UnfinishedError


def test_an_audit_is_priced_run_listed_and_erased(client):
    options = {"probes": ["padding", "authority"], "call_budget": 60}
    estimate, seen = client.estimate_audit(labelled(4), **options), []

    audit = client.run_audit(labelled(4), progress=seen.append, **options)

    assert audit.estimate.plan == estimate.plan
    assert (audit.judges["gpt"]["accuracy"].value, audit.findings) == (1, [])
    assert seen[-1] == audit == client.get_audit(audit.id)
    assert client.list_audits(limit=1).audits[0].id == audit.id
    client.delete_audit(audit.id)
    with pytest.raises(NotFoundError):
        client.wait_for_audit(audit.id)


def test_the_built_in_items_need_no_rows(client):
    assert 0 < client.estimate_audit(built_in=True, call_budget=50).plan.calls <= 50


def test_a_cancelled_audit_does_not_look_like_one_that_found_nothing(client, service):
    cancelled = threading.Event()
    service.vendor.script = lambda call: cancelled.wait(30) and judge(call)
    rows = [row(f"{RIGHT} Never cached.")]
    started = client.create_audit(rows, idempotency_key="cancelled-audit")

    client.cancel_audit(started.id)
    cancelled.set()

    assert client.wait_for_audit(started.id).state == "cancelled"
    with pytest.raises(UnfinishedError, match="It is cancelled"):
        client.run_audit(rows, idempotency_key="cancelled-audit")
