"""One browser and one service for a module of tests.

Every test also fails on a script error, a breach of the content security policy, or a request to
another origin.
"""

import pytest

from tests.http.console.browser import Tab, chromium
from tests.http.console.court import TENANTS, Caller, court, script

pytest.register_assert_rewrite("tests.http.console.views")

_unused_tenants = iter(TENANTS)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with court(tmp_path_factory.mktemp("console")) as service:
        yield service


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_tab(browser, service):
    return Tab(browser, service.url)


@pytest.fixture
def caller(service):
    service.vendor.script = script
    with Caller(service.url, next(_unused_tenants)) as caller:
        yield caller


@pytest.fixture
def tab(shared_tab):
    yield shared_tab
    assert shared_tab.leave() == []


@pytest.fixture
def visit(tab, caller):
    return lambda address: tab.open(address, key=caller.key)
