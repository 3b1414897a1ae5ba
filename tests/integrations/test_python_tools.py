"""The adapters for Inspect, DeepEval and Langfuse, each in the real tool."""

import json
from pathlib import Path

import pytest

from tests.clients.manual import examples
from tests.clients.panel import DOUBTFUL, REFUSED, RIGHT, WRONG
from tests.clients.relay import Relay
from tests.clients.tools import confined, python_with, run

pytestmark = pytest.mark.heavy

TOOLS = Path(__file__).with_name("tools")
OUTPUTS = (RIGHT, WRONG, DOUBTFUL, REFUSED)


@pytest.fixture
def langfuse_server():
    """Stands in for Langfuse's server: it accepts whatever the SDK sends."""
    with Relay(service=None) as server:
        server.faults = [(200, {}, b'{"data": []}')] * 1000
        yield server


@pytest.fixture
def run_in(service, langfuse_server, tmp_path):
    keys = {"LANGFUSE_PUBLIC_KEY": "pk", "LANGFUSE_SECRET_KEY": "sk"}
    env = confined(tmp_path, VENIRE_URL=service.url, LANGFUSE_BASE_URL=langfuse_server.url, **keys)
    return lambda tool, *arguments: run(
        python_with(TOOLS / f"{tool}.txt"), *arguments, cwd=tmp_path, env=env
    )


@pytest.fixture
def drive(run_in):
    return lambda tool: json.loads(
        run_in(tool, TOOLS / f"drive_{tool}.py", *OUTPUTS).splitlines()[-1]
    )


def was_shown(service, *texts):
    return any(all(t in call.system + call.user for t in texts) for call in service.vendor.calls)


def test_inspect_leaves_abstentions_and_failures_unscored(drive, service):
    found = drive("inspect")

    assert [(score["value"], score["reason"]) for score in found["checks"]] == [
        (1, None),
        (0, None),
        (None, "abstained"),
        (None, "grader_failed"),
        (None, "scoring_failed"),
    ]
    assert [score["value"] for score in found["scores"]] == [5, 1, None, None, None]
    assert found["mean"] == 0.5
    assert [score["value"] for score in found["claims"][:2]] == [1, 0]
    assert "gpt: fail, 90% sure. As shown." in found["checks"][1]["explanation"]
    assert was_shown(service, "THE-INPUT", "GOLD-1", "GOLD-2")
    assert was_shown(service, "THE_TOOL", "CITY-a", "CITY-b", "#2 THE-RESULT", "THE-ERROR")
    assert all(call.images for call in service.vendor.calls)


def test_deepeval_gets_an_error_and_no_score_without_a_verdict(drive, service):
    found = drive("deepeval")

    for way, (top, bottom) in {"async": (1, 0), "sync": (1, 0), "scores": (5, 1)}.items():
        successes, scores, errors = zip(*found[way], strict=True)
        assert successes == (True, False, False, False)
        assert scores == (top, bottom, None, None)
        assert [e and e.split()[0] for e in errors] == [None, None, "Abstained", "Failed:"]
    assert found["asserted"] == [True, False, False, False]
    assert was_shown(service, "THE-CRITERIA", "THE-INPUT", "THE-GOLD", "SOURCE")
    assert found["cached"] == [True, False]
    assert found["images"] == [None, None]
    assert [error.split()[0] for error in found["unseen"]] == ["Failed:"] * 3
    for word in ("SEE", "DRAWN"):
        images = [call.images for call in service.vendor.calls if word in call.user]
        assert images == [(("image/png", "iVBORw0KGgo="),)] * 3
    assert not was_shown(service, "DEEPEVAL")


def test_langfuse_media_is_a_failure_and_not_judged_as_text(run_in, service):
    printed = run_in("langfuse", TOOLS / "drive_langfuse.py", "@@@langfuseMedia:id=1@@@")

    assert set(json.loads(printed.splitlines()[-1])[0].values()) == {"failed"}
    assert service.vendor.calls == []


def test_langfuse_gets_a_status_always_and_a_score_only_with_a_verdict(
    drive, service, langfuse_server
):
    found = drive("langfuse")

    assert [item["venire_status"] for item in found] == ["decided"] * 2 + ["abstained", "failed"]
    assert [item.get("venire") for item in found] == [True, False, None, None]
    assert [item.get("stars") for item in found] == [5, 1, None, None]
    assert [item["claims"] for item in found[:2]] == [True, False]
    assert {item["broken_status"] for item in found} == {"failed"}
    assert was_shown(service, "THE-INPUT", "THE-GOLD")
    posts = [each for each in langfuse_server.requests if each.path.endswith("/api/public/scores")]
    scores = [score for each in posts for score in json.loads(each.body)]
    assert sorted(score["value"] for score in scores if score["name"] == "venire") == [0, 1]


@pytest.mark.parametrize("heading", ["Inspect", "DeepEval", "Langfuse"])
def test_the_docs_example_is_judged(run_in, service, heading):
    (example,) = examples("how-to/integrations.md", "python", heading)
    before = len(service.logs("request"))

    run_in(heading.lower(), "-c", example)

    assert [each.get("outcome") for each in service.logs("request")[before:]] == ["decided"]
