"""The manual's examples work, its links lead somewhere, and it names every key and code."""

import csv
import json
import re
import shutil

import pytest
from msgspec import inspect

from tests.docs.pages import DOCS, PAGES, ROOT, anchors_on, blocks, links_on, name_of
from tests.docs.terminal import open_terminal
from venire._schema.api.problem import STATUS_OF_CODE
from venire._schema.config.tables import ConfigFile
from venire._service.settings.file import read_config_file

MANUAL = "\n".join(PAGES.values())
LABELS = DOCS / "tutorials/labels.csv"


@pytest.fixture(scope="module")
def terminal(tmp_path_factory):
    """It has the files that the examples read, and the calibration that they name, fitted."""
    folder = tmp_path_factory.mktemp("manual")
    for name in ("support.csv", "recent.csv"):
        shutil.copy(LABELS, folder / name)
    rows = [
        {"input": row["input"], "candidates": [{"output": row["output"]}], "label": row["label"]}
        for row in csv.DictReader(LABELS.read_text().splitlines())
    ]
    (folder / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with open_terminal(folder) as opened:
        opened.run('venire calibrate support.csv --criteria "The reply solves the problem."')
        yield opened


def assert_calibrated(reply):
    assert reply["confidence_source"] == "calibrated", reply
    assert reply["guarantee"], reply


@pytest.mark.parametrize("block", blocks("json", having='"task".*"candidates"'))
def test_each_request_is_judged(terminal, block):
    request = json.loads(block)
    request.pop("custom_id", None)  # a batch's row
    response = terminal.service.evaluate(request)
    assert response.status_code == 200, response.text


@pytest.mark.parametrize("block", blocks("json", having='"calibration".*"candidates"'))
def test_each_request_that_names_a_calibration_gets_its_guarantee(terminal, block):
    assert_calibrated(terminal.service.evaluate(json.loads(block)).raise_for_status().json())


@pytest.mark.parametrize(
    "block", blocks("sh", having=r"\Acurl (-\w+ )*\S+/v1/(evaluations|rates) ")
)
def test_each_curl_line_works(terminal, block):
    reply = json.loads(terminal.run(block))
    if '"calibration"' in block:
        assert_calibrated(reply)


@pytest.mark.parametrize("block", blocks("sh", having="/v1/calibrations/support|--name support"))
def test_each_step_on_a_calibration_works_and_leaves_it_serving(terminal, block):
    terminal.run(block)
    state = terminal.service.client.get("/v1/calibrations/support").json()
    assert state["state"] in {"ready", "fitting"}, state


@pytest.mark.parametrize("block", blocks("toml"))
def test_each_config_is_valid(block, tmp_path):
    (tmp_path / "venire.toml").write_text(block)
    assert isinstance(read_config_file(tmp_path / "venire.toml"), ConfigFile)  # a mistake raises


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_on(page)
        if not path.exists() or anchor not in {"", *anchors_on(path)}
    ]
    assert broken == []


def test_the_index_links_every_page():
    index = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - {path for path, _ in links_on(index)} == {index}
    assert (index, "") in links_on(ROOT / "README.md")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_page_installs_venire_from_a_registry(page):
    """Nothing is published, so the name there could be anyone's."""
    install = r"\b(pipx?|npm|pnpm|yarn|uv|poetry) (install|add|i) +(-\S+ +)*"
    by_name = r"""['"]?venire([-_]client)?(\[[\w,]*\])?(?![\w\[./-]| @)"""
    assert not re.search(install + by_name, PAGES[page])


def test_every_error_code_is_explained():
    page = PAGES[DOCS / "reference/errors.md"]
    assert [code for code in STATUS_OF_CODE if f"`{code}`" not in page] == []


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
