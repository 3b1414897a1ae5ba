import os

import pytest

from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import environment, fair


@pytest.fixture(autouse=True)
def _own_environment(tmp_path, monkeypatch):
    """The library reads `os.environ`, where a developer may have vendor keys and a REDIS_URL."""
    monkeypatch.setattr(os, "environ", environment(tmp_path))


@pytest.fixture(scope="package")
def _vendor():
    with ScriptedVendor() as vendor:
        yield vendor


@pytest.fixture
def vendor(_vendor):
    _vendor.script = fair
    _vendor.calls.clear()
    return _vendor
