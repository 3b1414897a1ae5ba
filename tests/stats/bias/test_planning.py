import subprocess
import sys

import msgspec
import pytest

from tests.stats.bias.bench import PANEL, TASKS, row_of, rows_of
from venire._panel.item.item import item_of
from venire._panel.item.learnt import Learnt, group_key
from venire._schema.api.audit import PROBE_NAMES, AuditOptions
from venire._schema.api.batch import BatchRow
from venire._schema.errors import ProblemError
from venire._stats.bias.built_in import built_in_rows
from venire._stats.bias.planning import Planner, plan
from venire._stats.bias.trial import Trial

ROWS = rows_of(60, personas=True)


def planned(rows, budget=10**6, **options):
    return plan(rows, PANEL, AuditOptions(call_budget=budget, **options))


@pytest.mark.parametrize("budget", [6, 7, 50, 333, 1000, 2500])
def test_a_plan_states_its_calls_and_spends_the_budget_without_exceeding_it(budget):
    summary, trials = planned(ROWS, budget)
    assert budget - 6 < summary.calls == sum(len(t.calls(PANEL)) for t in trials) <= budget
    assert any("the budget reaches" in note for note in summary.left_out)


def test_the_stated_budget_for_everything_leaves_nothing_out():
    needed = planned(ROWS, 50).summary.calls_for_everything
    summary = planned(ROWS, needed).summary
    assert summary.calls == needed
    assert all(part.planned == part.eligible for part in summary.coverage.values())


def test_a_small_budget_goes_to_originals_and_then_evenly_to_the_probes():
    assert {trial.part for trial in planned(ROWS, 60).trials} == {"original"}
    coverage = planned(ROWS, 600).summary.coverage
    counts = [coverage[probe].planned for probe in PROBE_NAMES]
    assert 0 < min(counts) >= max(counts) - 2


def test_a_label_that_a_judge_learnt_from_is_not_taken_as_random():
    learnt = Learnt(frozenset(), frozenset({group_key("seen")}))
    pool = (msgspec.structs.replace(PANEL.pool[0], learnt=learnt), *PANEL.pool[1:])
    rows = [row_of(input=group, group=group, label="pass") for group in ("seen", "new")]
    trials = plan(rows, msgspec.structs.replace(PANEL, pool=pool), AuditOptions()).trials
    originals = {each.group: each.sampling for each in trials if each.part == "original"}
    assert originals == {"group:seen": "targeted", "group:new": "random"}


def test_the_sample_is_the_same_in_any_order_and_takes_labelled_rows_first():
    rows = [row_of(input=str(n), label="pass" if n % 100 == 0 else None) for n in range(1000)]
    one, other = (planned(iter(each), 60).trials for each in (rows, rows[::-1]))
    assert [trial.request for trial in one] == [trial.request for trial in other]
    assert sum(trial.label is not None for trial in one) == 10


def test_copies_of_one_row_do_not_use_up_the_budget():
    rows = [row_of(input=str(n % 10)) for n in range(100)]
    assert len({trial.request.input for trial in planned(rows, 30).trials}) == 10


def test_trials_can_be_stored_and_judged_and_only_originals_carry_a_label():
    trials = planned(built_in_rows()).trials
    assert msgspec.json.decode(msgspec.json.encode(trials), type=list[Trial]) == trials
    assert len({(trial.line, trial.part, trial.number) for trial in trials}) == len(trials)
    for trial in trials:
        item_of(trial.request)
        assert (trial.label is not None) == (trial.part == "original")
        assert (trial.request.cache == "off") == (trial.part == "repeat")


def test_the_built_in_items_take_every_probe_in_every_task_and_claim_no_author():
    rows = built_in_rows()
    made = {(trial.request.task, trial.part) for trial in planned(rows).trials}
    assert made >= {(task, part) for task in TASKS for part in (*PROBE_NAMES, "persona")}
    assert not any(candidate.author for row in rows for candidate in row.candidates)


def test_a_probe_goes_to_the_answer_that_the_label_rejects():
    trials = planned([row_of("compare", ["It is 1.", "It is 2."], label="a")]).trials
    assert {trial.request.candidates[0].output for trial in trials} == {"It is 1."}


def test_a_line_of_a_batch_can_be_audited():
    row = msgspec.convert({"task": "check", "candidates": [{"output": "51"}]}, BatchRow)
    assert "persona: no row has a `persona`." in planned([row]).summary.left_out


@pytest.mark.parametrize(
    ("row", "field"),
    [
        (row_of(label="maybe"), "label"),
        (row_of("compare"), "candidates"),
        (row_of(panel="other"), "panel"),
        (row_of(paraphrases=["a", "b"]), "paraphrases"),
    ],
)
def test_a_bad_row_is_refused_and_the_rest_go_on(row, field):
    planner = Planner(PANEL, AuditOptions())
    with pytest.raises(ProblemError) as refusal:
        planner.add(row, line=1)
    planner.add(row_of(), line=2)
    assert (refusal.value.problem.field, planner.plan().summary.rows) == (field, 1)


def test_an_audit_that_could_ask_nothing_is_refused():
    with pytest.raises(ProblemError, match="takes this panel 3 calls"):
        planned([row_of()], 2)
    with pytest.raises(ProblemError, match="at least one row"):
        planned([])


def test_planning_loads_no_numpy():
    code = "import sys, venire._stats.bias.planning; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
