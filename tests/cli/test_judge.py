"""`venire judge`, against a service that is already running."""

import csv
import json
import re
import signal
import socket
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, ballot, fair, judges
from venire._cli import batch_run, main


def script(call):
    if "REFUSE" in call.user:
        return Reply("", finish="refusal")
    if "UNSURE" in call.user:
        return ballot("pass", 60)
    if asked := re.search(r"It is (\w+)\.", call.system + call.user):
        return ballot("pass" if f"+{asked[1]}" in call.user else "fail")
    return Reply(status=503) if "OUTAGE" in call.user else fair(call)


@pytest.fixture(scope="module")
def vendor():
    with ScriptedVendor(script) as vendor:
        yield vendor


@pytest.fixture(scope="module")
def service(tmp_path_factory, vendor):
    folder, keys = tmp_path_factory.mktemp("service"), {"VENIRE_API_KEYS": "acme:secret"}
    with Service(folder, judges(vendor, ["gpt"]), env=keys) as service:
        yield service


@pytest.fixture
def judge(service, tmp_path, monkeypatch):
    """Run the command in this process, on `data.csv` with the given content."""
    monkeypatch.chdir(tmp_path)
    handlers = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}

    def judge(content, *arguments, file="data.csv", url=service.url, key="secret"):
        (tmp_path / "data.csv").write_text(content)
        environment = {"VENIRE_API_KEY": key, "NO_PROXY": "*", "no_proxy": "*"}
        command = ["judge", file, "--url", url, *arguments]
        return CliRunner().invoke(main, command, content, environment, catch_exceptions=False)

    yield judge
    for number, handler in handlers.items():
        signal.signal(number, handler)


def table(**counts):
    outputs = [f"{word} {n}" for word, count in counts.items() for n in range(count)]
    return "id,output\n" + "".join(f"q{n},{output}\n" for n, output in enumerate(outputs))


def test_one_run_gives_the_summary_and_every_export(judge, tmp_path):
    content = (
        'Run 7\n\nID;Output;Topic\na;"GOOD\nyes";geo\n\nb;=poor;geo\nc;REFUSE;art\nd;=poor;art\n'
    )
    files = ["--output", "out/rows.csv", "--junit", "junit.xml", "--html", "report.html"]
    run = judge(content, "--by", "topic", *files)
    assert run.exit_code == 0, run.output
    for told in ("3 decided, 0 abstained, 1 failed", "33.3%", "By topic", "lines 7, 9", "line 8"):
        assert told in run.stdout
    assert "The header is on line 3" in run.stderr
    with (tmp_path / "out/rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["line"], row["verdict"], row["output"]) for row in csv.DictReader(file)]
    assert rows[:3] == [("4", "pass", "GOOD\nyes"), ("7", "fail", "'=poor"), ("8", "", "REFUSE")]
    totals = ElementTree.parse(tmp_path / "junit.xml").getroot().attrib
    assert (totals["tests"], totals["failures"], totals["errors"]) == ("4", "2", "1")
    assert "33.3%" in (tmp_path / "report.html").read_text()


def test_json_lines_alone_reach_standard_output(judge):
    run = judge('[{"output_a": "poor", "output_b": "GOOD"}]', "--format", "jsonl", file="-")
    [result] = map(json.loads, run.stdout.splitlines())
    assert (result["line"], result["evaluation"]["verdict"]) == (1, "b")
    assert "Win rate of A" in run.stderr


@pytest.mark.parametrize(
    ("counts", "status", "state"),
    [
        ({"GOOD": 10}, 0, "passed"),
        ({"GOOD": 7, "poor": 3}, 1, "failed"),
        ({"GOOD": 7, "REFUSE": 3}, 2, "undecided"),
        ({"poor": 7, "REFUSE": 3}, 1, "failed"),
    ],
)
def test_the_gate_sets_the_exit_status(judge, counts, status, state):
    run = judge(table(**counts), "--fail-under", "70%", "--format", "json")
    assert (run.exit_code, json.loads(run.stdout)["gate"]["state"]) == (status, state)


def test_a_run_in_which_nothing_was_judged_is_no_success(judge):
    run = judge(table(GOOD=1), "--panel", "nope")
    assert run.exit_code == 2
    assert "unknown_panel" in run.output


def test_malformed_rows_count_against_the_gate(judge):
    content = table(GOOD=7) + "x,one,two\n" * 3
    run = judge(content, "--allow-malformed", "--fail-under", "0.6", "--format", "jsonl")
    last = json.loads(run.stdout.splitlines()[-1])
    assert (run.exit_code, last["line"]) == (2, 11)
    assert "has 3 cells" in last["error"]["detail"]


def test_a_file_with_no_good_row_has_each_cause_told_by_its_own_line(judge):
    content = "task,output,rubric\n\n" + "check,fine,nowhere\n" * 25 + "check,a,b,c\nclassify,x,\n"
    run = judge(content, "--allow-malformed")
    told = " ".join(run.output.split())
    assert run.exit_code == 2
    assert "Line 3 and 24 more (unknown_rubric)" in told
    assert re.search(r"Line 28 .*has 4 cells.*Line 29 .*labels", told)


def test_the_cost_includes_a_baseline_that_was_judged_too(judge, tmp_path, vendor):
    (tmp_path / "old.csv").write_text(table(before=3))
    calls = len(vendor.calls)

    run = judge(table(after=3), "--baseline", "old.csv", "--format", "json")

    assert json.loads(run.stdout)["usage"]["calls"] == len(vendor.calls) - calls == 6
    assert "and its baseline: 6 calls" in run.stderr


def test_a_run_that_times_out_counts_the_calls_that_were_in_flight(judge, vendor, monkeypatch):
    monkeypatch.setattr(vendor, "script", lambda call: fair(call, delay=3.5))
    calls = len(vendor.calls)

    run = judge(table(slow=3), "--timeout", "1", "--format", "json")

    assert json.loads(run.stdout)["usage"]["calls"] == len(vendor.calls) - calls > 0


def test_a_baseline_is_a_file_or_a_batch(judge, tmp_path):
    (tmp_path / "old.csv").write_text(table(GOOD=1, poor=3))
    earlier = json.loads(judge(table(GOOD=1, poor=3), "--format", "json").stdout)["batch_id"]
    for baseline in ("old.csv", earlier):
        run = judge(table(GOOD=3, poor=1), "--baseline", baseline)
        assert "+50.0 points" in run.stdout


@pytest.mark.parametrize(
    ("counts", "status", "told"),
    [
        ({"poor": 2, "GOOD": 8}, 0, "pass to fail: q0, q1"),
        ({"poor": 6, "GOOD": 4}, 1, "now: gpt voted fail (90%): As shown."),
        ({"UNSURE": 6, "GOOD": 4}, 1, "pass to abstained: q0, q1"),
        ({"REFUSE": 6, "GOOD": 4}, 2, "6 pairs could not be judged"),
    ],
)
def test_a_regression_sets_the_exit_status(judge, tmp_path, counts, status, told):
    (tmp_path / "old.csv").write_text(table(GOOD=10))
    run = judge(table(**counts), "--baseline", "old.csv", "--fail-on-regression")
    assert (run.exit_code, told in run.stdout) == (status, True), run.output


def test_a_task_with_no_rate_is_judged_though_its_baseline_is_not(judge, tmp_path):
    (tmp_path / "old.csv").write_text(table(poor=2))
    flags = ["--labels", "GOOD,poor", "--baseline", "old.csv"]

    run = judge(table(GOOD=2), *flags, "--output", "new.jsonl")

    assert (run.exit_code, "have no rate" in run.stderr) == (2, True)
    assert len((tmp_path / "new.jsonl").read_text().splitlines()) == 2
    assert judge(table(GOOD=2), *flags, "--dry-run").exit_code == 0
    assert judge(table(GOOD=2), *flags, "--dry-run", "--fail-on-regression").exit_code == 2


def test_a_baseline_that_cannot_be_compared_outranks_a_missed_mark(judge):
    scored = json.loads(judge(table(GOOD=2), "--task", "score", "--format", "json").stdout)
    run = judge(table(poor=2), "--baseline", scored["batch_id"], "--fail-under", "90%")
    assert (run.exit_code, "no comparison" in run.stderr) == (2, True)


@pytest.fixture
def checklist(tmp_path):
    entries = [{"name": name, "criteria": f"It is {name}."} for name in ("true", "kind")]
    (tmp_path / "checklist.json").write_text(json.dumps(entries))
    return ["--checklist", "checklist.json"]


def test_every_export_names_the_criterion_that_fell_and_its_rows(judge, tmp_path, checklist):
    (tmp_path / "old.csv").write_text(table(**{"+true": 8}))
    gate = ["--baseline", "old.csv", "--fail-on-regression", "--format", "json"]
    files = ["--junit", "junit.xml", "--html", "report.html", "--markdown", "summary.md"]

    run = judge(table(**{"+kind": 7, "+true": 1}), *checklist, *gate, *files)

    reply = json.loads(run.stdout)
    states = {check["criterion"]: check["state"] for check in reply["gate"]["checks"]}
    assert (run.exit_code, states) == (1, {None: "passed", "true": "failed", "kind": "passed"})
    assert reply["difference"]["criteria"]["true"]["worse"][0] == {
        "custom_id": "q0",
        "line": 2,
        "baseline_line": 2,
        "before": "pass",
        "after": "fail",
        "before_reasons": ["gpt on true voted pass (90%): As shown."],
        "after_reasons": ["gpt on true voted fail (90%): As shown."],
    }
    for text in (run.stderr, *((tmp_path / name).read_text() for name in files[1::2])):
        for told in ("Worse on true", "q6", "pass to fail", "gpt on true voted pass"):
            assert told in text


@pytest.mark.parametrize(
    ("saved", "flags"),
    [
        ("old.jsonl", []),
        ("old.csv", ["--checklist", "checklist.json"]),
        ("old.xlsx", ["--task", "score", "--scale", "0-10"]),
        ("old.jsonl", ["--pass-mark", "4"]),
    ],
)
@pytest.mark.usefixtures("checklist")
def test_saved_results_give_the_services_difference_at_no_call(judge, vendor, saved, flags):
    flags = [*flags, "--format", "json", "--cache", "off"]
    before = table(**{"GOOD +true": 7, "poor": 2, "REFUSE": 1})
    judge(before, *flags, "--output", saved)
    Path("before.csv").write_text(before)
    new = table(**{"poor +kind": 6, "GOOD": 3, "REFUSE": 2})
    served = json.loads(judge(new, *flags, "--baseline", "before.csv").stdout)
    calls = len(vendor.calls)

    found = json.loads(judge(new, *flags, "--baseline", saved).stdout)

    assert len(vendor.calls) - calls == found["report"]["usage"]["calls"]
    assert found["difference"] == served["difference"]
    assert len(found["difference"]["worse"] or found["difference"]["criteria"]["true"]["worse"]) > 5


def test_results_that_hold_no_requests_are_a_baseline_too(judge, tmp_path):
    (tmp_path / "old.jsonl").write_text(
        judge(table(GOOD=6), "--pass-mark", "4", "--format", "jsonl").stdout
    )
    run = judge(
        table(poor=6), "--pass-mark", "4", "--baseline", "old.jsonl", "--fail-on-regression"
    )
    assert (run.exit_code, "pass to fail: q0" in run.stdout) == (1, True), run.output
    unmarked = judge(table(poor=6), "--task", "score", "--baseline", "old.jsonl", "--dry-run")
    assert (unmarked.exit_code, "one task and one scale" in unmarked.stderr) == (2, True)


def test_saved_results_of_another_standard_are_told_before_any_call(judge):
    judge(table(GOOD=2), "--output", "old.csv")
    reworded = judge(table(GOOD=2), "--baseline", "old.csv", "--criteria", "Short.", "--dry-run")
    assert (reworded.exit_code, "another `criteria`" in reworded.stderr) == (0, True)
    scored = judge(table(GOOD=2), "--baseline", "old.csv", "--task", "score", "--dry-run")
    assert (scored.exit_code, "one task and one scale" in scored.stderr) == (2, True)


@pytest.mark.parametrize("by", [["--by", "day,author"], ["--by", "day", "--by", "author"]])
def test_a_rate_can_be_broken_down_by_several_columns(judge, by):
    run = judge("output,Day,Author\nGOOD,mon,a\npoor,mon,b\n", *by)
    assert re.search(r"By day / author.*mon / a .*100.0%.*mon / b ", run.stdout, re.DOTALL)


def test_a_failed_rule_is_blamed_and_not_the_criteria_that_it_skips(judge, tmp_path):
    rule = {"name": "signed", "rule": {"kind": "contains", "value": "Bye"}, "must_pass": True}
    entries = [rule, {"name": "true", "criteria": "It is true."}]
    (tmp_path / "rules.json").write_text(json.dumps(entries))
    flags = ["--checklist", "rules.json", "--format", "json"]
    judge(table(**{"+true Bye": 8}), *flags, "--output", "old.jsonl")

    run = judge(table(**{"+true": 7, "+true Bye": 1}), *flags, "--baseline", "old.jsonl")

    signed, true = json.loads(run.stdout)["difference"]["criteria"].values()
    assert (signed["regression"]["state"], true["regression"]["worse"]) == ("failed", 0)
    assert signed["worse"][0]["after_reasons"][0].startswith("The rule signed: ")
    assert "abstained:" not in run.stderr


@pytest.mark.parametrize(("mark", "status"), [("true=60%", 0), ("kind=0.1", 1)])
def test_a_criterion_can_have_its_own_mark(judge, checklist, mark, status):
    run = judge(table(**{"+true": 8}), *checklist, "--fail-under", "0", "--fail-under", mark)
    assert (run.exit_code, f"pass rate on {mark[:4]}" in run.stdout) == (status, True)


def test_a_gate_does_not_pass_where_the_comparison_failed(judge, tmp_path):
    earlier = json.loads(judge("id,output\nother,GOOD\n", "--format", "json").stdout)["batch_id"]
    run = judge(table(GOOD=3), "--baseline", earlier, "--fail-under", "0", "--html", "report.html")
    page = (tmp_path / "report.html").read_text()
    assert (run.exit_code, "Gate undecided" in page, "No rows pair up" in page) == (2, True, True)


@pytest.mark.parametrize(
    ("content", "arguments", "status", "told"),
    [
        (table(fresh=2), ["--dry-run"], 0, "about 2 calls"),
        ("\noutput\nfresh\n", ["--dry-run", "--panel", "nope"], 2, "line 3: No such panel"),
        (table(fresh=1), ["--fail-under", "90"], 2, "such as 0.9 or 90%"),
        (table(fresh=1), ["--fail-under", "0.9", "--task", "score"], 2, "a score from 1 to 5"),
        (table(fresh=1), ["--fail-under", "90%", "--scale", "0-100"], 2, "not a percentage"),
        ("output_a,output_b,output_c\nx,y,z\n", ["--fail-under", "1"], 2, "has no rate"),
        ("task,output\ncheck,x\nscore,y\n", ["--fail-under", "1"], 2, "mixes tasks"),
        (table(fresh=1), ["--output", "./data.csv"], 2, "would be overwritten"),
        (table(fresh=1), ["--html", "data.csv/report.html"], 2, "cannot be written"),
        (table(fresh=1), ["--baseline", "gone.csv"], 2, "no file or batch"),
        ("output\nfresh\n", ["--baseline", "data.csv"], 2, "--column id=NAME"),
        (table(fresh=1), ["--fail-on-regression"], 2, "needs a `--baseline`"),
        (table(fresh=1), ["--fail-under", "tone=0.9"], 2, "no criterion tone"),
        (
            table(fresh=1),
            ["--baseline=data.csv", "--labels=a,b", "--fail-on-regression"],
            2,
            "no rate",
        ),
        (table(fresh=1), ["--criteria", ""], 2, "is empty"),
        ("output,label\nfresh,\x1b[2J\n", [], 2, "line 2: The label is `\\x1b[2J`"),
    ],
)
def test_these_runs_spend_nothing(judge, vendor, content, arguments, status, told):
    before = len(vendor.calls)
    run = judge(content, *arguments)
    assert (run.exit_code, len(vendor.calls)) == (status, before)
    assert told in run.output


def test_a_wrong_key_is_named_and_not_shown(judge):
    run = judge(table(GOOD=1), key="mistaken")
    assert run.exit_code == 2
    assert "VENIRE_API_KEY" in run.stderr
    assert "mistaken" not in run.output


def test_a_service_that_is_not_there_is_named(judge):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        run = judge(table(GOOD=1), url=url)
    assert run.exit_code == 2
    assert f"{url} did not answer" in run.stderr


# These come last: they leave the judge marked as down.
@pytest.mark.parametrize("arguments", [["--timeout", "0.1"], []])
def test_an_outage_ends_in_a_report_and_never_in_a_pass(judge, monkeypatch, arguments):
    monkeypatch.setattr(batch_run, "_OUTAGE_FROM_THE_START_SECONDS", 0)
    run = judge(table(OUTAGE=1), "--format", "json", "--fail-under", "0", *arguments)
    assert (run.exit_code, json.loads(run.stdout)["report"]["counts"]["pending"]) == (2, 1)
    assert "the rest is cancelled" in run.stderr
