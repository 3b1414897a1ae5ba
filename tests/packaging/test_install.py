"""The package installs outside the checkout, and serves from there."""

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


@pytest.mark.parametrize("extra", ["base", "bedrock", "local", "otel", "vertex"])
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
