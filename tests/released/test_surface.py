"""A program written against a release keeps working, and judges are asked the same."""

import lzma
import sys

import pytest
import yaml

from tests.released import surface
from tests.released.recording import FOLDER, call, differences, outcome, prompts_for

CHECKOUT = FOLDER.parents[1]


def test_prompts_are_the_same_byte_for_byte(release, fresh):
    for name, case in release.read("prompts").items():
        assert prompts_for(fresh, case["request"]) == case["prompts"], name


def test_every_config_key_and_provider_is_still_taken(release, fresh):
    judges = call(fresh, "GET", "/v1/judges")["judges"]
    assert {judge["name"] for judge in judges} == set(release.config_with_every_key()["judges"])


def test_no_route_parameter_field_or_value_is_gone_or_newly_required(release, fresh):
    text = lzma.decompress((release.folder / "openapi.yaml.xz").read_bytes())
    then = surface.http_surface(yaml.load(text, yaml.CSafeLoader))
    assert surface.breaks(then, surface.http_surface(call(fresh, "GET", "/openapi.json"))) == []


def test_no_command_flag_or_choice_is_gone(release):
    then = release.read("surface")["commands"]
    assert surface.breaks(then, surface.command_surface(sys.executable, then["names"])) == []


def test_no_metric_or_log_key_is_gone_and_metrics_keep_their_labels(release, fresh):
    then = release.read("surface")["telemetry"]
    assert surface.breaks(then, surface.telemetry_surface(fresh)) == []


def test_the_python_client_keeps_its_names_and_signatures(release):
    now = surface.python_client_surface(sys.executable, CHECKOUT)
    assert surface.breaks(release.read("surface")["python"], now) == []


def test_the_typescript_client_keeps_its_exports(release):
    now = surface.typescript_client_surface(CHECKOUT)
    assert surface.breaks(release.read("surface")["typescript"], now) == []


@pytest.mark.parametrize("way", ["mounted", "imported"])
def test_exports_give_the_same_verdicts_elsewhere(release, fresh, way):
    verdicts = release.read("verdicts")
    del verdicts["drifted"]  # an alarm belongs to the store, and no export carries it
    for name, cases in verdicts.items():
        path = f"/v1/calibrations/{way}-{name}"
        if way == "imported":
            call(fresh, "POST", f"{path}/versions", content=release.exports[name].read_bytes())
        assert call(fresh, "GET", path)["state"] == "ready"
        for case in cases:
            reply = outcome(fresh, case["request"] | {"calibration": f"{way}-{name}"})
            then = case["reply"]
            if then["guarantee"]:
                then["guarantee"]["calibration"] = f"{way}-{name}"
            assert differences(then, reply, name) == []
