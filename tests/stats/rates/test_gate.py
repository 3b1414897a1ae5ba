"""What the gate may and may not conclude from labels."""

from tests.stats.rates.batches import batch, row
from venire._stats.rates.report import build_report


def gate_of(*parts):
    return build_report(batch(*parts), by=None, confidence=0.95).rate.gate


def test_ticking_only_the_passes_clears_no_gate():
    gate = gate_of((40, row("pass", label="pass")), (160, row("fail")))

    assert gate.worst[0] < 0.2
    assert gate.best[0] > 0.9


def test_the_best_case_is_no_worse_than_judging_the_failed_rows_could_be():
    rest = [(164, row("pass")), (33, row("pass", label="pass"))]
    failed = gate_of(*rest, (3, row("failed", label="pass")))
    judged = gate_of(*rest, (3, row("pass", label="pass")))

    assert failed.worst[0] < judged.worst[0] <= failed.best[0]
