import json

import pytest

from tests.support.service import environment, write_config
from tests.workflows.calibrations.labelling import config
from venire._schema.errors import ConfigError
from venire._service.settings import load_settings


@pytest.mark.parametrize(
    ("content", "fault"),
    [(None, "cannot be read"), (b"\xff", "is not JSON"), (b'{"format": 2}', "`format`")],
)
def test_a_mount_that_cannot_be_read_stops_start_up(tmp_path, vendor, content, fault):
    if content:
        (tmp_path / "v.json").write_bytes(content)
    path = write_config(tmp_path, config(vendor, calibrations={"held": {"file": "v.json"}}))

    with pytest.raises(ConfigError, match=rf"calibrations\.held\.file: .*{fault}"):
        load_settings(path, environment(tmp_path))


def test_an_edited_export_cannot_be_mounted(tmp_path, vendor, fitted):
    (tmp_path / "v.json").write_text(json.dumps(fitted.export() | {"materials": [["input"]]}))
    path = write_config(tmp_path, config(vendor, calibrations={"held": {"file": "v.json"}}))

    with pytest.raises(ConfigError, match="has changed since it was exported"):
        load_settings(path, environment(tmp_path))


def test_a_stand_in_must_give_perplexities(tmp_path, vendor):
    tables = config(vendor)
    tables["judges"]["gpt"]["familiarity_from"] = "claude"

    with pytest.raises(ConfigError, match=r"judges\.gpt\.familiarity_from"):
        load_settings(write_config(tmp_path, tables), environment(tmp_path))
