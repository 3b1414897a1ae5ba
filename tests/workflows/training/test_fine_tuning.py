"""Fine-tuning a real encoder, in an environment of its own with the `train` extra."""

import json
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.service import environment
from tests.support.training import json_lines, request, seat
from venire import Venire

pytestmark = pytest.mark.heavy

ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    if find_spec("torch") and find_spec("transformers"):
        return sys.executable
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    project = f"{Path(__file__).parents[3]}[train]"
    subprocess.run([folder / "bin/pip", "install", "-q", project], check=True)
    return folder / "bin/python"


def row(number, task):
    """Only a mark tells good from bad, and the quick model reads no marks."""
    good, bad = ({"output": f"item {number // 2} {mark * 3}"} for mark in "+#")
    own, other = (good, bad) if number % 2 else (bad, good)
    fields = {
        "check": {"label": ("fail", "pass")[number % 2]},
        "compare": {"label": "ba"[number % 2], "candidates": [own, other]},
        "classify": {"label": "xy"[number % 2], "labels": ["x", "y", "z"]},
    }
    long = {"context": "Rain falls. " * 300 if number == 7 else "Rain falls."}
    return {"task": task, "candidates": [own], "group": number // 2} | long | fields[task]


@pytest.mark.parametrize("task", ["check", "compare", "classify"])
async def test_a_stopped_run_goes_on_and_its_encoder_is_served_as_onnx(python, tmp_path, task):
    (file := tmp_path / "rows.jsonl").write_text(json_lines(row(n, task) for n in range(240)))
    out = tmp_path / "judge"
    command = [python, "-m", "venire", "train", file, "--out", out, "--encoder", ENCODER]
    options = {"env": environment(tmp_path, TTY_INTERACTIVE="1", TTY_COMPATIBLE="1"), "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as stopped:  # noqa: ASYNC220
        next(line for line in stopped.stderr if "Fine-tuning on" in line)
        stopped.send_signal(signal.SIGINT)
        stopped.communicate()
    assert stopped.returncode == 130
    assert list(out.glob("unfinished/*/*.safetensors"))

    report = subprocess.check_output([*command, "--format", "json"], **options)  # noqa: ASYNC221

    assert json.loads(report)["kept"].startswith("fine_tuned")
    kinds = {path.suffix for path in out.rglob("*") if path.is_file()}
    assert kinds == {".json", ".md", ".onnx"}
    new = [row(n, task) for n in range(1000, 1004)]
    async with Venire(judges=seat(out)) as venire:
        ballots = [(await venire.evaluate(request(each))).ballots[0] for each in new]
    assert [each.verdict for each in ballots] == [each["label"] for each in new]
