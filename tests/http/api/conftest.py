import pytest

from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import JUDGES, Service, fair, judges


@pytest.fixture(scope="session")
def shared_vendor():
    with ScriptedVendor() as vendor:
        yield vendor


@pytest.fixture
def vendor(shared_vendor):
    shared_vendor.script = fair
    shared_vendor.calls.clear()
    return shared_vendor


@pytest.fixture(scope="session")
def shared_service(shared_vendor, tmp_path_factory):
    panels = {
        "default": {"judges": ["gpt", "claude", "gemini"]},
        "five": {"judges": list(JUDGES)},
        "one": {"judges": ["gpt"]},
    }
    config = judges(shared_vendor, JUDGES) | {"panels": panels}
    with Service(tmp_path_factory.mktemp("http"), config) as service:
        yield service


@pytest.fixture
def service(shared_service, vendor):
    return shared_service
