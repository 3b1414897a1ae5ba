"""The Python client installs alone, and is typed where it is installed."""

import json
import re
import sys
import tomllib
import venv

import pytest
from packaging.requirements import Requirement

from tests.clients.tools import ROOT, TYPESCRIPT, confined, pip, run

CLIENT = ROOT / "clients" / "python"
LOCKS = ROOT / "tests" / "integrations" / "tools"
USE = "import venire_client as v; print(v.Client().check('Jupiter.').verdict, v.__file__)"
TYPED_USE = """
from typing import Literal, assert_type

from venire_client import AsyncClient, Client, Evaluation


async def use(blocking: Client, awaiting: AsyncClient) -> Evaluation:
    assert_type(blocking.check("text", criteria="Short.").verdict, Literal["pass", "fail"])
    assert_type((await awaiting.score("text", scale=(0, 10))).verdict, float)
    assert_type(blocking.run_batch([]).results[0].evaluation.passed, bool)
    blocking.check("text", criterion="Short.")  # type: ignore[call-arg]
    blocking.check("text", scale=(0, 10))  # type: ignore[call-arg]
    awaiting.check("text")  # type: ignore[unused-coroutine]
    print(blocking.compare("a", "b").verdict == "A")  # type: ignore[comparison-overlap]
    return blocking.compare("a", "b")
"""


def test_the_tools_that_are_tested_are_those_that_the_extras_allow():
    extras = tomllib.loads((CLIENT / "pyproject.toml").read_text())["project"]
    for extra in ("inspect", "deepeval", "langfuse"):
        wanted = Requirement(extras["optional-dependencies"][extra][0])
        pins = dict(
            re.findall(r"^(\S+)==(\S+)", (LOCKS / f"{extra}.txt").read_text(), re.MULTILINE)
        )
        assert pins[wanted.name] in wanted.specifier


@pytest.mark.parametrize("project", [TYPESCRIPT, LOCKS / "promptfoo"], ids=lambda path: path.name)
def test_npms_locks_name_no_registry(project):
    packages = json.loads((project / "package-lock.json").read_text())["packages"]

    assert [name for name, package in packages.items() if "resolved" in package] == []


@pytest.mark.heavy
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_without_the_service(source, service, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv" / "bin" / "python"
    target = f"git+{ROOT.as_uri()}#subdirectory=clients/python"
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=CLIENT)
        target = next(tmp_path.glob("*.whl"))
    pip(python, "install", "--no-compile", "-c", _pins(tmp_path), target)

    said = run(python, "-I", "-c", USE, env=confined(tmp_path, VENIRE_URL=service.url))
    assert said.startswith(f"pass {tmp_path}")
    assert "Requires: httpx, msgspec\n" in pip(python, "show", "venire-client")
    if source == "wheel":
        mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", python]
        assert "Success" in run(*mypy, "-c", TYPED_USE, cwd=tmp_path)


def _pins(folder):
    """The service's versions, without the hashes that a wheel of our own could not have."""
    pins = re.findall(
        r"^[\w.-]+==[^\\\n]+", (ROOT / "requirements" / "base.txt").read_text(), re.MULTILINE
    )
    (folder / "pins.txt").write_text("\n".join(pins))
    return folder / "pins.txt"
