import json
import subprocess
import sys

import msgspec
import pytest
from msgspec import structs

from venire._judges.llm import prompts
from venire._judges.llm.fingerprint import prompt_parts, prompts_have_changed
from venire._panel.calibrated.scope import within_scope
from venire._schema.api.calibration import Calibration, Scope
from venire._schema.api.drift import EvidenceRecord
from venire._schema.api.request import EvaluationRequest
from venire._schema.api.seal import is_intact, sealed
from venire._schema.errors import ProblemError
from venire._workflows.calibrations.standing import JudgesAtHand, standing_of

SCOPE = Scope(task="score", panel="strong", criteria="A secret standard.", scale=(0, 10))


def request(**fields):
    body = {"candidates": [{"output": "51"}], "calibration": "trial", **fields}
    return msgspec.convert(body, EvaluationRequest)


@pytest.mark.parametrize("fitted", ["checks", "pairs", "scores"])
def test_a_version_survives_export_and_holds_no_item(fitted, request):
    calibration = request.getfixturevalue(fitted)[1]
    exported = msgspec.json.encode(calibration)
    assert msgspec.json.decode(exported, type=Calibration) == calibration
    assert b"question" not in exported


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda v: v.update(format=2), "format"),
        (lambda v: v.update(seats=9), "`seats`"),
        (lambda v: v["scope"].update(task="score"), "another task"),
        (lambda v: v["benches"][0]["weights"].update(priors={}), "another task"),
        (lambda v: v["benches"][0]["weights"].update(tie_intercept=9), "another task"),
        (lambda v: v["votes"].update(spread=1e-320), "spread"),
        (lambda v: v["votes"].update(low=2), "`low` is above"),
        (lambda v: v.update(recusals=[["nobody"]]), "unknown judge"),
        (lambda v: v["benches"].reverse(), "first of `benches`"),
        (lambda v: v["benches"][0]["ladder"].reverse(), "out of order"),
        (lambda v: v["benches"][0]["ladder"][-1].update(bound=0), "below its own error"),
        (lambda v: v["benches"][0]["weights"]["judges"].pop("gpt"), "exactly the `judges`"),
        (lambda v: v["benches"][0]["weights"].update(intercept=float("nan")), "intercept"),
        (lambda v: v["report"]["judges"].pop("gpt"), "`report`"),
    ],
)
def test_a_damaged_version_is_refused(checks, damage, fault):
    version = msgspec.json.decode(msgspec.json.encode(checks[1]))
    damage(version)
    with pytest.raises(msgspec.ValidationError, match=fault):
        msgspec.convert(version, Calibration)


@pytest.mark.parametrize("fitted", ["checks", "pairs", "scores"])
def test_a_digest_survives_a_json_tool_and_a_new_optional_field_but_no_edit(fitted, request):
    class Later(Calibration, frozen=True, kw_only=True):
        novelty: list[str] = []  # noqa: RUF012 - msgspec copies it

    def shortest(text):
        return int(number) if (number := float(text)).is_integer() else number

    exported = msgspec.json.encode(sealed(request.getfixturevalue(fitted)[1]))
    version = json.loads(exported, parse_float=shortest) | {"name": "other", "version": 9}
    for kind in (Calibration, Later):
        assert is_intact(msgspec.json.decode(json.dumps(version, sort_keys=True), type=kind))
    version["benches"][0]["ladder"][-1]["threshold"] = 0
    assert not is_intact(msgspec.convert(version, Calibration))


def test_a_calibration_supplies_what_the_request_omits():
    filled = within_scope(request(), SCOPE)
    assert (filled.task, filled.panel, filled.criteria) == ("score", "strong", SCOPE.criteria)
    assert (filled.scale, filled.tolerance) == ((0, 10), 2.5)
    assert within_scope(request(task="score", scale=[0, 10], tolerance=2.5), SCOPE) == filled


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("task", "check"),
        ("panel", "default"),
        ("criteria", "x"),
        ("scale", [1, 5]),
        ("tolerance", 0),
    ],
)
def test_a_request_outside_the_scope_is_refused_with_the_difference_named(field, value):
    with pytest.raises(ProblemError) as refusal:
        within_scope(request(**{field: value}), SCOPE)
    assert refusal.value.problem.field == field
    assert "secret" not in refusal.value.problem.detail


def test_without_a_calibration_the_task_is_still_required():
    with pytest.raises(msgspec.ValidationError, match="missing required field `task`"):
        request(calibration=None)
    assert request(calibration=None, task="check").panel == "default"


def staleness(calibration, panel, prints):
    panels = {calibration.scope.panel: panel} if panel else {}
    judges = JudgesAtHand(panels, lambda judge: prints[judge.name])
    return standing_of(EvidenceRecord(format=1), calibration, judges).stale


def test_staleness_names_its_cause(checks, monkeypatch):
    world, calibration = checks
    panel, prints = world.panel, world.fingerprints
    assert staleness(calibration, panel, prints) is None
    assert "`gpt` has another" in staleness(calibration, panel, prints | {"gpt": "other"})
    assert staleness(calibration, structs.replace(panel, pool=panel.pool[1:]), prints) is None
    assert "`gpt` is retired" in staleness(
        calibration, structs.replace(panel, pool=panel.pool[-1:]), prints
    )
    assert "`seats`" in staleness(calibration, structs.replace(panel, seats=3), prints)
    assert "no longer configured" in staleness(calibration, None, prints)
    monkeypatch.setattr(prompts, "GROUND_RULES", "Be fair.")
    assert "prompt" in staleness(calibration, panel, prints)


@pytest.mark.parametrize(
    ("part", "material"),
    [
        ("_ON_EXAMPLES", "examples:0123"),
        ("ON_IMAGES", "images"),
        ("_ON_OWN_ANSWER", "answer_first"),
        ("_ANSWER_IT", "answer_first"),
    ],
)
def test_a_part_of_the_prompt_makes_stale_only_what_used_it(checks, monkeypatch, part, material):
    _, plain = checks
    released = structs.replace(plain, materials=[[material]])
    today = structs.replace(released, prompt_parts=prompt_parts(released.materials))
    assert not any(map(prompts_have_changed, (plain, released, today)))

    monkeypatch.setattr(prompts, part, "Other words.")

    assert [*map(prompts_have_changed, (plain, released, today))] == [False, True, True]


def test_serving_loads_no_numpy():
    code = "import sys, venire._panel.deliberation; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
