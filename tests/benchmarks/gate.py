"""Does `--fail-on-regression` catch a fall in one criterion, and how often is it wrong?

    python -m tests.benchmarks.gate [--runs 200] [--keep DIR]

300 rows have three criteria, and 80% pass each. The planted change makes 24 passing rows fail
`faithfulness`, and 24 failing rows pass `correctness`. The repeated runs draw verdicts and apply
the gate. One more run goes through the command, with a scripted judge and a saved baseline.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import judges, run_venire
from venire._datafiles.write.gate import apply_gate
from venire._stats.rates.difference import paired_difference
from venire._stats.rates.report import build_report
from venire._stats.rates.rows import CriterionVerdict, ReportRow

ROWS, PASSING, MOVED, FLIPS = 300, 240, 24, 0.05
CRITERIA = ("faithfulness", "correctness", "tone")
WORDS = {True: "pass", False: "fail"}


def truths(random, *, planted):
    before = np.array([random.permutation(ROWS) < PASSING for _ in CRITERIA])
    after = before.copy()
    if planted:
        after[0, random.choice(np.flatnonzero(before[0]), MOVED, replace=False)] = False
        after[1, random.choice(np.flatnonzero(~before[1]), MOVED, replace=False)] = True
    return before, after


def flip_in_each_run(random, before, after):
    """In each of the two runs, 5% of passes are judged to fail, and 5% of fails to pass."""
    return [each ^ (random.random(each.shape) < FLIPS) for each in (before, after)]


def flip_between_runs(random, before, after):
    """Beside the planted rows, 5% of all rows go from pass to fail, and 5% from fail to pass."""
    steady = before == after
    draws = random.random(before.shape) * steady.mean(axis=1, keepdims=True)
    falls, rises = steady & (draws < FLIPS), steady & (draws >= FLIPS) & (draws < 2 * FLIPS)
    return (before | falls) & ~rises, (after | rises) & ~falls


def rows_of(verdicts):
    return [
        ReportRow(
            line=line, custom_id=f"q{line}", task="check", status="decided", verdict=WORDS[all(own)]
        ).with_criteria(
            {name: CriterionVerdict(WORDS[v]) for name, v in zip(CRITERIA, own, strict=True)}
        )
        for line, own in enumerate(verdicts.T.tolist())
    ]


def failed_checks(before, after):
    rows = rows_of(after)
    difference = paired_difference(rows, rows_of(before))
    gate = apply_gate(build_report(rows), {}, on_regression=True, comparison=difference)
    return {check.criterion for check in gate.checks if check.state == "failed"}


def share(hits):
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits)} of {len(hits)} ({low:.1%} to {high:.1%})"


def repeat(runs):
    for noise in (flip_in_each_run, flip_between_runs):
        random = np.random.default_rng(0)
        planted, steady = (
            [failed_checks(*noise(random, *truths(random, planted=each))) for _ in range(runs)]
            for each in (True, False)
        )
        print(noise.__doc__)
        print("  the gate fails:", share([bool(each) for each in planted]))
        print("  it names faithfulness:", share([CRITERIA[0] in each for each in planted]))
        print("  the whole alone fails:", share([None in each for each in planted]))
        print("  false alarms, with no change:", share([bool(each) for each in steady]))


def as_written(call):
    """Each output lists the criteria that the judge is to pass."""
    name = re.search(r"It has (\w+)\.", call.system + call.user)[1]
    has = f"+{name}" in call.user
    said = f"The answer {'shows' if has else 'lacks'} {name}."
    return Reply({"justification": said, "verdict": WORDS[has], "confidence": 90})


def through_the_command(folder):
    random = np.random.default_rng(0)
    before, after = flip_in_each_run(random, *truths(random, planted=True))
    for name, verdicts in (("main", before), ("branch", after)):
        outputs = (" ".join(f"+{each}" for each in np.compress(v, CRITERIA)) for v in verdicts.T)
        lines = (f"q{n},Question {n}?,Answer {n} {text}\n" for n, text in enumerate(outputs))
        (folder / f"{name}.csv").write_text("id,input,output\n" + "".join(lines))
    checklist = [{"name": name, "criteria": f"It has {name}."} for name in CRITERIA]
    (folder / "checklist.json").write_text(json.dumps(checklist))
    with ScriptedVendor(as_written) as vendor:

        def judge(flags):
            words = f"judge {flags} --checklist checklist.json --format json".split()
            return run_venire(folder, *words, config=judges(vendor, ["gpt"]), cwd=folder)

        judge("main.csv --output main.jsonl").check_returncode()
        calls = len(vendor.calls)
        run = judge(
            "branch.csv --baseline main.jsonl --fail-on-regression "
            "--html report.html --markdown summary.md --junit junit.xml"
        )
        calls = len(vendor.calls) - calls
    worse = json.loads(run.stdout)["difference"]["criteria"][CRITERIA[0]]["worse"]
    named = {row["custom_id"] for row in worse}
    fallen = {f"q{n}" for n in np.flatnonzero(before[0] & ~after[0])}
    print(run.stderr)
    print(f"Exit status {run.returncode}. Calls: {calls}, after {len(vendor.calls) - calls}.")
    print(f"Of {len(fallen)} fallen rows, {len(named & fallen)} are named, and", end=" ")
    print(f"{len(named - fallen)} others.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="an empty folder for the command's files")
    options = parser.parse_args()
    repeat(options.runs)
    with tempfile.TemporaryDirectory() as folder:
        through_the_command((options.keep or Path(folder)).resolve())


if __name__ == "__main__":
    main()
