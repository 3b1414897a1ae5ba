from itertools import count

import pytest

from tests.support.redis_servers import RedisServer
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service
from tests.workflows.calibrations.labelling import Calibration, config, labels, skilled

_numbers = count()


@pytest.fixture(scope="package")
def vendor():
    with ScriptedVendor(skilled) as vendor:
        yield vendor


@pytest.fixture(autouse=True)
def _usual_script(vendor):
    vendor.script = skilled


@pytest.fixture(scope="package")
def redis():
    with RedisServer("--appendonly", "yes", "--maxmemory-policy", "volatile-lru") as server:
        yield server


@pytest.fixture(scope="package")
def service(tmp_path_factory, vendor, redis):
    rubrics = {"tone": {"criteria": "It is kind."}}
    folder = tmp_path_factory.mktemp("calibrations")
    with Service(folder, config(vendor, rubrics=rubrics), redis_url=redis.url) as service:
        yield service


@pytest.fixture
def new(service):
    """A name that no other test has used."""
    return Calibration(service, f"new-{next(_numbers)}")


@pytest.fixture(scope="package")
def fitted(service):
    """Leave it as it is: other tests read it."""
    calibration = Calibration(service, "fitted").define()
    calibration.add(labels(120))
    assert calibration.fit()["state"] == "ready"
    return calibration
