import pytest
from msgspec import structs

from tests.datafiles.write.judged import findings_of, judged, numbered
from venire._datafiles.write.changes import direction_of
from venire._datafiles.write.figures import figure
from venire._datafiles.write.gate import apply_gate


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
    assert apply_gate(report_on(**counts), {None: mark}).state == state


def test_labels_overrule_a_lenient_panel():
    rows = [judged("pass", label=label) for label in ("pass", "fail", None, None) * 50]
    gate = findings_of(rows, mark=0.8).gate
    assert gate.state == "failed"
    assert "corrected pass rate" in gate.detail


def test_mixed_tasks_leave_the_gate_undecided():
    gate = findings_of([judged("pass"), judged(4.0, task="score")], mark=0.1).gate
    assert (gate.state, "mix tasks" in gate.detail) == ("undecided", True)


def test_rounding_never_hides_a_miss():
    assert (
        "96.301%. The mark is 96.302%"
        in apply_gate(report_on(**{"pass": 100}), {None: 0.96302}).detail
    )
    assert figure("pass_rate", 0.99999) == "99.999%"


@pytest.mark.parametrize(("scale", "mark"), [((0, 100), 0.9), ((1, 5), 0.9), ((0, 1), 90)])
def test_a_mark_that_does_not_suit_the_scale_settles_nothing(scale, mark):
    report = report_on(**{"pass": 100})
    report = structs.replace(report, rate=structs.replace(report.rate, scale=scale))
    assert apply_gate(report, {None: mark}).state == "undecided"


@pytest.mark.parametrize(
    ("counts", "told"),
    [
        ({"pass": 180, "fail": 20, "abstained": 100}, "Abstentions sink this gate: 100 of 300"),
        ({"pass": 75, "fail": 15, "abstained": 10}, "Abstentions weigh on this gate"),
        ({"pass": 10}, "More rows would tell"),
    ],
)
def test_a_failed_gate_says_what_else_may_be_to_blame(counts, told):
    advice = " ".join(findings_of(numbered(**counts), mark=0.8).gate.advice)
    assert told in advice
    assert ("--min-confidence" in advice) == ("abstained" in counts)


def test_abstentions_are_not_blamed_for_a_mark_that_is_out_of_reach():
    assert findings_of(numbered(fail=50, abstained=50), mark=0.8).gate.advice == []


def test_a_rise_is_not_claimed_while_undecided_rows_could_reverse_it():
    earlier = numbered(**{"pass": 45, "fail": 15})
    found = findings_of(numbered(abstained=30, **{"pass": 30}), earlier=earlier, on_regression=True)
    assert found.difference.interval[0] > 0
    assert (direction_of(found.difference), found.gate.state) == ("Unsettled", "failed")
    assert "30 of the 30 worse rows now abstain" in found.gate.advice[0]
    clear = findings_of(numbered(abstained=1, **{"pass": 59}), earlier=earlier)
    assert direction_of(clear.difference) == "Higher"


def test_a_gate_that_ignores_a_regression_says_so():
    earlier, rows = numbered(**{"pass": 100}), numbered(**{"fail": 10, "pass": 90})
    gate = findings_of(rows, earlier=earlier, mark=0.5).gate
    assert (gate.state, "add --fail-on-regression" in gate.advice[0]) == ("passed", True)


@pytest.mark.parametrize(("rows", "state", "warns"), [(4, "passed", True), (5, "failed", False)])
def test_a_gate_that_cannot_fail_says_so(rows, state, warns):
    earlier = numbered(**{"pass": rows})
    gate = findings_of(numbered(fail=rows), earlier=earlier, on_regression=True).gate
    assert (gate.state, "That takes 5" in "".join(gate.advice)) == (state, warns)
