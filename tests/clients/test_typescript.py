"""The TypeScript client, packed, installed in a project of its own, and run against the service."""

import json
import shutil
from pathlib import Path

import pytest

from scripts.write_openapi import openapi_yaml
from tests.clients.manual import examples
from tests.clients.panel import DOUBTFUL, REFUSED, RIGHT, WRONG, labelled
from tests.clients.tools import (
    TYPESCRIPT,
    confined,
    copy_of_typescript_client,
    node_modules_of,
    project_with_typescript_client,
    run,
)

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = project_with_typescript_client(tmp_path_factory.mktemp("typescript"))
    shutil.copytree(Path(__file__).with_name("typescript"), project, dirs_exist_ok=True)
    return project


def test_the_generated_types_are_current(tmp_path):
    copy = copy_of_typescript_client(tmp_path)
    (tmp_path / "openapi.yaml").write_text(openapi_yaml())

    run("npm", "run", "generate", cwd=copy)

    current, committed = (folder / "src" / "openapi.ts" for folder in (copy, TYPESCRIPT))
    is_current = current.read_text() == committed.read_text()
    assert is_current, "run `make openapi`, then `npm ci && npm run generate` in clients/typescript"


def test_it_brings_no_dependency(project):
    assert [path.name for path in project.glob("node_modules/[!.]*")] == ["venire-client"]


def test_it_keeps_its_promises(project, service):
    texts = {"RIGHT": RIGHT, "WRONG": WRONG, "DOUBTFUL": DOUBTFUL, "REFUSED": REFUSED}
    env = confined(project, VENIRE_URL=service.url, LABELS=json.dumps(labelled(40)), **texts)

    report = run("node", "--test-reporter=tap", "client.test.js", cwd=project, env=env)

    assert "# fail 0" in report
    assert "# pass 0" not in report


def test_the_docs_examples_compile_and_run_and_slips_do_not_compile(project, service):
    (project / "examples.ts").write_text("\n".join(examples("reference/clients.md", "ts")))
    tsc = node_modules_of(TYPESCRIPT) / ".bin" / "tsc"

    flags = ["--strict", "--module", "nodenext", "--target", "es2022"]
    run(tsc, *flags, "examples.ts", "slips.ts", cwd=project)

    said = run("node", "examples.js", cwd=project, env=confined(project, VENIRE_URL=service.url))
    assert said.startswith("true 0.9\n")
