import pytest
from msgspec import structs

from tests.export.judged import findings_of, judged
from venire._export.figures import figure
from venire._export.gate import apply_gate


def report_on(**counts):
    return findings_of([judged(name) for name, n in counts.items() for _ in range(n)]).report


@pytest.mark.parametrize(
    ("counts", "mark", "state"),
    [
        ({"pass": 100}, 0.95, "passed"),
        ({"pass": 10}, 0.95, "failed"),
        ({"pass": 80, "abstained": 20}, 0.8, "failed"),
        ({"pass": 80, "failed": 20}, 0.8, "undecided"),
        ({"pass": 99, "failed": 1}, 0.8, "passed"),
        ({"fail": 80, "failed": 20}, 0.8, "failed"),
        ({"failed": 3}, 0.0, "undecided"),
        ({"failed": 3}, 0.9, "undecided"),
    ],
)
def test_rows_that_were_not_judged_never_settle_the_gate(counts, mark, state):
    assert apply_gate(report_on(**counts), mark).state == state


def test_labels_overrule_a_lenient_panel():
    rows = [judged("pass", label=label) for label in ("pass", "fail", None, None) * 50]
    gate = findings_of(rows, mark=0.8).gate
    assert gate.state == "failed"
    assert "corrected pass rate" in gate.detail


def test_mixed_tasks_leave_the_gate_undecided():
    gate = findings_of([judged("pass"), judged(4.0, task="score")], mark=0.1).gate
    assert (gate.state, "mix tasks" in gate.detail) == ("undecided", True)


def test_rounding_never_hides_a_miss():
    assert "96.301%. The mark is 96.302%" in apply_gate(report_on(**{"pass": 100}), 0.96302).detail
    assert figure("pass_rate", 0.99999) == "99.999%"


@pytest.mark.parametrize(("scale", "mark"), [((0, 100), 0.9), ((1, 5), 0.9), ((0, 1), 90)])
def test_a_mark_that_does_not_suit_the_scale_settles_nothing(scale, mark):
    report = report_on(**{"pass": 100})
    report = structs.replace(report, rate=structs.replace(report.rate, scale=scale))
    assert apply_gate(report, mark).state == "undecided"
