"""Replies of the kinds that users of other tools have reported, through the real service.

In each case, `judge` scripts the vendor: the first step whose `if` matches the request answers.
"""

import json
import re
from pathlib import Path

import pytest

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service

LINES = Path(__file__).with_name("reported_replies.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


def script(call):
    steps = CASES[call.model]["judge"]
    step = next(step for step in steps if re.search(step.get("if", ""), json.dumps(call.body)))
    if "status" in step:
        return Reply(status=step["status"], body=step["body"])
    message = step.get("message") or {"role": "assistant", "content": step["content"]}
    choice = {"message": message, "finish_reason": step.get("finish_reason", "stop")}
    return Reply(body={"choices": [choice], "usage": step.get("usage")})


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with ScriptedVendor(script) as vendor:
        usual = {"base_url": vendor.base_url()}
        judges = {
            name: {"provider": case.get("provider", "openai-compatible"), "model": name}
            | usual
            | case.get("settings", {})
            for name, case in CASES.items()
        }
        config = {"judges": judges, "panels": {name: {"judges": [name]} for name in CASES}}
        with Service(tmp_path_factory.mktemp("reported"), config) as service:
            yield service


@pytest.mark.parametrize("name", CASES)
def test_a_reported_reply_gets_the_right_result(service, name):
    right = CASES[name]["right"]
    reply = service.evaluate(CASES[name]["request"] | {"panel": name}).json()
    (ballot,) = reply["ballots"]
    if "error" in right:
        assert (reply["code"], ballot["error"]) == (right["code"], right["error"])
    else:
        assert (reply["status"], reply["verdict"], reply["confidence"]) == ("decided", "fail", 0.9)
        assert ballot["justification"] == right["justification"]
