"""The reward function in a real GRPO trainer, on a real model."""

import json
import re
from pathlib import Path

import pytest

from tests.clients.panel import QUESTION, REFUSED, judge
from tests.clients.tools import confined, python_with, run
from tests.support.scripted_vendor import Reply
from tests.support.small_model import SMALL_MODEL

pytestmark = pytest.mark.heavy

TOOLS = Path(__file__).with_name("tools")
DOWNLOAD = (
    "import sys, huggingface_hub as hub; "
    "print(hub.snapshot_download(sys.argv[1], allow_patterns=['*.json', 'model.safetensors']))"
)


def by_length(call):
    """Scores that differ within a group, so that there is something to learn."""
    if REFUSED in call.user:
        return judge(call)
    shown = re.findall(r"<(response_\d) \w+>(.*?)</response", call.user, re.DOTALL)
    sure = {"justification": "By length.", "confidence": 90}
    return Reply({name: sure | {"score": 1 + len(text) % 5} for name, text in shown})


def test_grpo_learns_from_one_call_for_each_judge_and_outlives_a_refused_prompt(service, tmp_path):
    python = python_with(TOOLS / "trl.txt", is_whole=False)
    model = run(python, "-c", DOWNLOAD, SMALL_MODEL).strip()
    service.vendor.script = by_length
    env = confined(tmp_path, VENIRE_URL=service.url, HF_HUB_OFFLINE="1", OMP_NUM_THREADS="1")
    questions = (QUESTION, REFUSED, "Name a river.")

    printed = run(python, TOOLS / "drive_trl.py", model, *questions, cwd=tmp_path, env=env)

    steps = json.loads(printed.splitlines()[-1])
    assert [step["venire/failed"] for step in steps] == [0, 1, 0]
    assert [step["grad_norm"] > 0 for step in steps] == [True, False, True]
    for step in steps[::2]:
        assert 1 < step["rewards/venire/mean"] < 5
        assert step["venire/cost_usd"] == pytest.approx(3 * (100 * 1 + 20 * 5) / 1e6)
    judged = [call for call in service.vendor.calls if REFUSED not in call.user]
    assert len(judged) == 2 * 3
    assert all("THE-SOURCE" in call.user for call in judged)
