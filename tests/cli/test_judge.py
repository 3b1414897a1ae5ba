"""`venire judge`, against a service that is already running."""

import csv
import json
import signal
import socket
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, fair, judges
from venire._cli import batch_run, main


def script(call):
    if "REFUSE" in call.user:
        return Reply("", finish="refusal")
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


def test_a_baseline_is_a_file_or_a_batch(judge, tmp_path):
    (tmp_path / "old.csv").write_text(table(GOOD=1, poor=3))
    earlier = json.loads(judge(table(GOOD=1, poor=3), "--format", "json").stdout)["batch_id"]
    for baseline in ("old.csv", earlier):
        run = judge(table(GOOD=3, poor=1), "--baseline", baseline)
        assert "+50.0 points" in run.stdout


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
