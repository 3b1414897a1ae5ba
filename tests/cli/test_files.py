"""People's own files, from the command to the judge's prompt and back."""

import csv
import json
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, fair, judges
from venire._cli import main

FILES = Path(__file__).parents[1] / "datafiles/read/files"
NEVER_SHOWN = ("DRAFT", "gpt-4", "claude-", "llama-2", "chatcmpl", "preference", "A>B", "rejected")
FLAGS = {"labels_1_2.json": ["--labels-as", "1=a,2=b"]}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with (
        ScriptedVendor(fair) as vendor,
        Service(tmp_path_factory.mktemp("files"), judges(vendor, ["qwen"])) as service,
    ):
        yield vendor, service


@pytest.fixture
def venire(running):
    vendor, service = running
    handlers = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}

    def venire(*arguments):
        vendor.calls.clear()
        command = [*map(str, arguments), "--url", service.url]
        result = CliRunner().invoke(main, command, env={"no_proxy": "*"}, catch_exceptions=False)
        result.prompts = [call.user for call in vendor.calls]
        return result

    yield venire
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("path", sorted(FILES.iterdir()), ids=lambda path: path.name)
def test_every_row_is_judged_and_no_judge_sees_a_name_or_a_label(venire, path):
    result = venire("judge", path, "--cache=off", "--format=json", *FLAGS.get(path.name, ()))
    counts = json.loads(result.stdout)["report"]["counts"]

    assert counts["decided"] == (5 if path.name == "predictions_yes_no.jsonl" else 3)
    assert "as a judge sees it" in result.stderr
    assert result.prompts
    assert [word for word in NEVER_SHOWN if word in "".join(result.prompts)] == []


def test_labelled_results_calibrate_on_the_rows_that_were_judged(venire, running, tmp_path):
    rows = [{"question": "Why?", "answer": f"GOOD {n}", "contexts": ["a", "b"]} for n in range(2)]
    (source := tmp_path / "run.json").write_text(json.dumps(rows))
    venire("judge", source, "--criteria=It helps.", "--output", saved := tmp_path / "results.csv")
    with saved.open(encoding="utf-8-sig", newline="") as text:
        table = list(csv.reader(text))
    table[1][table[0].index("label")] = "pass"
    with saved.open("w", newline="") as text:
        csv.writer(text).writerows(table)

    venire("calibrate", saved, "--name=helps")

    label = running[1].client.get("/v1/calibrations/helps/labels").json()
    assert (label["context"], label["criteria"], label["label"]) == (
        ["a", "b"],
        "It helps.",
        "pass",
    )
