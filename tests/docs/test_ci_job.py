"""The manual's CI job judges as it says."""

import json
import subprocess
import sys
from pathlib import Path

import yaml

from tests.docs.pages import DOCS, blocks_on
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import environment, fair, judges, write_config


def test_the_job_saves_a_baseline_and_then_fails_a_worse_pull_request(tmp_path):
    [workflow] = blocks_on(DOCS / "how-to/gate-ci.md", "yaml")
    steps = yaml.safe_load(workflow)["jobs"]["gate"]["steps"]
    [script] = (step["run"] for step in steps if step.get("name") == "Judge")
    (tmp_path / "checklist.json").write_text(json.dumps([{"name": "tone", "criteria": "Kind."}]))

    def run(event, words):
        rows = "".join(f"q{n},{word} {n}\n" for n, word in enumerate(words))
        (tmp_path / "answers.csv").write_text(f"id,output\n{rows}")
        config = str(write_config(tmp_path, judges(vendor, ["gpt"])))
        variables = environment(tmp_path, GITHUB_EVENT_NAME=event, VENIRE_CONFIG=config)
        variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
        return subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=variables).returncode

    with ScriptedVendor(fair) as vendor:
        assert run("push", ["GOOD"] * 8) == 0
        assert run("pull_request", ["poor"] * 6 + ["GOOD"] * 2) == 1

    assert len(vendor.calls) == 8 + 6
    assert "The criterion tone is worse" in (tmp_path / "summary.md").read_text()
