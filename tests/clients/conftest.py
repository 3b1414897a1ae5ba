import pytest

from tests.clients.panel import judge, plain_client, running_service


@pytest.fixture(scope="session")
def shared_service(tmp_path_factory):
    with running_service(
        tmp_path_factory.mktemp("clients"), review={"enabled": True, "sample_rate": 1}
    ) as service:
        yield service


@pytest.fixture
def service(shared_service, monkeypatch):
    """A client that is given no URL finds this service, and none of the developer's."""
    monkeypatch.setenv("VENIRE_URL", shared_service.url)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("VENIRE_API_KEY", raising=False)
    shared_service.vendor.script = judge
    shared_service.vendor.calls.clear()
    return shared_service


@pytest.fixture
def client(service):
    with plain_client() as client:
        yield client
