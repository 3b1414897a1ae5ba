"""The manual's examples work, its links lead somewhere, and it names every key and code."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from msgspec import inspect

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, judges
from venire._config.file import read_config_file
from venire._config.schema import ConfigFile
from venire._errors import STATUS_OF_CODE

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
MANUAL = "\n".join(PAGES.values())
_TEXT = {"type": "string"}


def blocks(language, having=""):
    return [
        pytest.param(block, id=f"{path.stem}-{number}")
        for path, text in PAGES.items()
        for number, block in enumerate(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))
        if re.search(having, block) and '"calibration"' not in block
    ]


def first_on_offer(schema):
    """Fill in whatever form of reply a prompt asks for."""
    schema = schema.get("anyOf", [schema])[0]
    if "properties" in schema:
        return {key: first_on_offer(its) for key, its in schema["properties"].items()}
    return schema.get("enum", [{"integer": 90, "number": 1}.get(schema["type"], "Because.")])[0]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with ScriptedVendor(lambda call: Reply(first_on_offer(call.schema or _TEXT))) as vendor:
        config = judges(vendor, ["gpt", "claude"])
        with Service(tmp_path_factory.mktemp("manual"), config) as running:
            yield running


@pytest.mark.parametrize("block", blocks("json", having='"task".*"candidates"'))
def test_each_request_is_judged(service, block):
    response = service.evaluate(json.loads(block))
    assert response.status_code == 200, response.text


@pytest.mark.parametrize("block", blocks("sh", having=r"\Acurl \S+/v1/(evaluations|rates) "))
def test_each_curl_line_works(service, block):
    command = re.sub(r"curl \S+:8000", f"curl --fail-with-body --noproxy '*' {service.url}", block)
    ended = subprocess.run(["sh", "-ec", command], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout


@pytest.mark.parametrize("block", blocks("toml"))
def test_each_config_is_valid(block, tmp_path):
    (tmp_path / "venire.toml").write_text(block)
    assert isinstance(read_config_file(tmp_path / "venire.toml"), ConfigFile)  # a mistake raises


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_each_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
        anchors = {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
        assert anchor in {"", *anchors}, f"{target}#{anchor}"


def test_the_readme_links_every_page():
    unlinked = [path.name for path in PAGES if f"docs/{path.name}" not in PAGES[ROOT / "README.md"]]
    assert unlinked == ["README.md"]


def test_every_error_code_is_explained():
    assert [code for code in STATUS_OF_CODE if f"`{code}`" not in PAGES[ROOT / "docs/api.md"]] == []


def test_every_config_key_is_explained():
    def keys_in(kind):
        for field in getattr(kind, "fields", ()):
            yield field.name
            yield from keys_in(field.type)
        for inner in ("type", "value_type"):
            yield from keys_in(getattr(kind, inner)) if hasattr(kind, inner) else ()
        for member in getattr(kind, "types", ()):
            yield from keys_in(member)

    keys = set(keys_in(inspect.type_info(ConfigFile)))
    assert "max_in_flight" in keys
    assert {key for key in keys if not re.search(rf"[`.\[\n ]{key}[`.\] ]", MANUAL)} == set()
