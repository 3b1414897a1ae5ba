"""The package installs outside the checkout, and serves from there."""

import json
import os
import re
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, check, environment, fair, judges

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_package(wheel):
    source = ROOT / "service"
    files = {
        path.relative_to(source).as_posix()
        for path in (source / "venire").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name} == files


@pytest.mark.parametrize(
    "extra", ["base", "azure", "bedrock", "encoder", "local", "otel", "parquet", "vertex"]
)
def test_the_locks_meet_the_project_and_name_no_host(extra):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lock = (ROOT / "requirements" / f"{extra}.txt").read_text()
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", lock, re.MULTILINE))

    assert "://" not in lock
    for line in project["dependencies"] + project["optional-dependencies"].get(extra, []):
        wanted = Requirement(line)
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier, "run scripts/lock"


@pytest.mark.heavy
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_plain_install_serves_with_vendors_and_names_the_extra_without(source, wheel, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    python = tmp_path / "venv" / "bin" / "python"
    target = os.fspath(wheel) if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([python, "-m", "pip", "install", "--quiet", target], check=True)

    command = [python.with_name("venire"), "serve"]
    keyless = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
    assert keyless.returncode == 2
    assert "pip install" in keyless.stderr

    with (
        ScriptedVendor(fair) as vendor,
        Service(tmp_path, judges(vendor), python=python) as service,
    ):
        assert service.evaluate(check()).json()["verdict"] == "pass"
        assert service.client.get("/docs").is_success


SCRIPT = """\
import asyncio, json, sys
from venire import Venire
def has_good(item):
    is_good = "GOOD" in item["candidates"][0]["output"]
    return {"verdict": "pass" if is_good else "fail", "confidence": 95}
async def main():
    async with Venire(judges={"mine": has_good, "gpt": json.loads(sys.argv[1])}) as venire:
        for row in await venire.evaluate_many([{"output": "GOOD"}, {"output": "poor"}]):
            print(row.verdict, *sorted(ballot.judge for ballot in row.evaluation.ballots))
asyncio.run(main())
"""


@pytest.mark.heavy
def test_a_short_script_judges_with_a_function_and_a_vendor_on_one_panel(wheel, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", wheel], check=True)
    (tmp_path / "script.py").write_text(SCRIPT)

    with ScriptedVendor(fair) as vendor:
        command = [python, "script.py", json.dumps(judges(vendor)["judges"]["gpt"])]
        variables = environment(tmp_path, PATH="")  # so there is no Redis to find
        run = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    assert (run.stdout, run.stderr) == ("pass gpt mine\nfail gpt mine\n", "")
    assert not (tmp_path / "data").exists()
