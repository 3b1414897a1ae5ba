"""Keys, gateways and tenants."""

import pytest

from tests.support.service import Service, check, judges

KEYS = "acme:acme-secret, acme:acme:next,globex:globex-secret"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture(scope="module")
def keyed(shared_vendor, tmp_path_factory):
    config = judges(shared_vendor) | {"server": {"tenant_header": "X-Tenant"}}
    with Service(tmp_path_factory.mktemp("keyed"), config, env={"VENIRE_API_KEYS": KEYS}) as each:
        yield each


@pytest.fixture(scope="module")
def behind_gateway(shared_vendor, tmp_path_factory):
    config = judges(shared_vendor) | {"server": {"tenant_header": "X-Tenant"}}
    with Service(tmp_path_factory.mktemp("gateway"), config, arguments=["--trust-gateway"]) as each:
        yield each


@pytest.mark.parametrize(
    "headers",
    [
        {},
        bearer("acme-secre"),
        bearer("acme:acme-secret"),
        {"Authorization": "Basic acme-secret"},
        {"Authorization": "Bearer"},
        {"Authorization": b"Bearer \xff"},
        {"X-Tenant": "acme"},
    ],
)
def test_a_request_without_a_valid_key_is_refused(keyed, vendor, headers):
    response = keyed.evaluate(check(), headers=headers)

    assert (response.status_code, response.json()["code"]) == (401, "unauthorized")
    assert (response.headers["www-authenticate"], vendor.calls) == ("Bearer", [])


def test_every_route_under_v1_needs_a_key_and_the_others_do_not(keyed):
    paths = keyed.client.get("/openapi.json").json()["paths"]
    guarded = [(m, path) for path, methods in paths.items() for m in methods if "/v1/" in path]

    assert {keyed.client.request(*each).status_code for each in guarded} == {401}
    for path in ("/healthz", "/readyz", "/metrics", "/docs"):
        assert keyed.client.get(path).status_code == 200


def test_each_tenant_has_its_own_cache_whichever_key_it_uses(keyed, vendor):
    asked = check()
    callers = [
        bearer("acme-secret"),
        bearer("acme:next"),
        bearer("globex-secret") | {"X-Tenant": "acme"},
    ]
    replies = [keyed.evaluate(asked, headers=headers).json() for headers in callers]

    assert [reply["cached"] for reply in replies] == [False, True, False]
    assert "secret" not in keyed.output
    [judge, *_] = keyed.client.get("/v1/judges", headers=bearer("acme:next")).json()["judges"]
    assert (judge["usage"]["calls"], judge["usage"]["cost_usd"]) == (1, 0.0002)


def test_a_trusted_gateway_names_the_tenant(behind_gateway, vendor):
    asked = check()
    names = ["acme", "acme", "globex"]
    replies = [behind_gateway.evaluate(asked, headers={"X-Tenant": n}).json() for n in names]

    assert [reply["cached"] for reply in replies] == [False, True, False]


@pytest.mark.parametrize("names", [[], [""], ["acme", "globex"], ["acme, globex"]])
def test_a_gateway_must_name_exactly_one_tenant(behind_gateway, names):
    response = behind_gateway.evaluate(check(), headers=[("X-Tenant", name) for name in names])

    assert response.status_code == 401
    assert "X-Tenant" in response.json()["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Origin": "https://other.example"},
        {"Origin": "http://other.example", "Host": "other.example"},
    ],
)
def test_another_sites_page_cannot_spend_a_keyless_services_credit(service, vendor, headers):
    assert (service.evaluate(check(), headers=headers).status_code, vendor.calls) == (403, [])
    assert service.evaluate(check(), headers={"Origin": service.url}).is_success
