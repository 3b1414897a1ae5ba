from itertools import count

import pytest

from tests.support.postgres_server import PostgresServer
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service
from tests.workflows.history.watching import KEYS, Monitor, config, judge

_numbers = count()


@pytest.fixture(scope="package")
def vendor():
    with ScriptedVendor(judge) as vendor:
        yield vendor


@pytest.fixture(autouse=True)
def _usual_script(vendor):
    vendor.script = judge


@pytest.fixture(scope="package")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def service(request, tmp_path_factory, vendor, postgres):
    url = postgres.new_database() if request.param == "postgresql" else None
    env = {"DATABASE_URL": url, "VENIRE_API_KEYS": ",".join(f"{n}:{k}" for n, k in KEYS.items())}
    with Service(tmp_path_factory.mktemp("history"), config(vendor), env=env) as service:
        service.client.headers["Authorization"] = f"Bearer {KEYS['one']}"
        yield service


@pytest.fixture
def monitor(service):
    """A name that no other test has used."""
    return Monitor(service, f"monitor-{next(_numbers)}")
