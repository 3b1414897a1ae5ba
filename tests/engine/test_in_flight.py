from contextlib import suppress

from venire._engine.limits.in_flight import InFlightLimit
from venire._schema.errors import ProblemError


def fill(limit, tenant):
    before = limit.total
    with suppress(ProblemError):
        while True:
            limit.require_room(tenant, 1)
            limit.add(tenant, 1)
    return limit.total - before


def test_the_first_tenant_gets_the_whole_limit_and_each_later_one_half_of_the_reserve_left():
    limit = InFlightLimit("max_in_flight", 1024)
    assert [fill(limit, tenant) for tenant in "abcd"] == [1024, 128, 64, 32]


def test_no_number_of_tenants_passes_the_reserve():
    limit = InFlightLimit("max_in_flight", 1024)
    assert sum(fill(limit, str(tenant)) for tenant in range(2000)) == 1280
