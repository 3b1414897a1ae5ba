"""The reference pages keep up with the code."""

import re
from pathlib import Path

import pytest
import yaml

from scripts.write_cli_reference import cli_reference

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def schemas():
    return yaml.safe_load((ROOT / "openapi.yaml").read_text())["components"]["schemas"]


def test_the_command_reference_is_current():
    page = (ROOT / "docs/reference/cli.md").read_text()
    assert page == cli_reference(), "Run `make cli-reference`."


@pytest.mark.parametrize(
    ("heading", "schema", "field"),
    [
        ("Abstention reasons", "Abstention", "reason"),
        ("Ballot failures", "FailureBallot", "error"),
        ("Evaluation warnings", "PanelWarning", "code"),
        ("Report notes", "Note", "code"),
        ("Calibration warnings", "CalibrationWarning", "code"),
        ("Calibration advice", "Advice", "code"),
    ],
)
def test_the_errors_page_has_a_row_for_each_code_and_no_other(schemas, heading, schema, field):
    page = (ROOT / "docs/reference/errors.md").read_text()
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|", section.partition("|---|")[2], re.MULTILINE)
    assert sorted(rows) == sorted(schemas[schema]["properties"][field]["enum"])
