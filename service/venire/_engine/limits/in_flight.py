"""A replica's room for requests, or for their bytes, shared among tenants."""

from math import ceil

from venire._schema.errors import ProblemError

_RESERVE = 0.25


class InFlightLimit:
    """Any tenant may fill the limit, so one that is alone loses nothing.

    A reserve on top serves the others meanwhile. It is open only to a tenant that holds less than
    is left of it, so one tenant takes half of it at most, and the next half of the rest.
    """

    def __init__(self, name: str, limit: int) -> None:
        self.total = 0
        self._name, self._limit = name, limit
        self._ceiling = limit + ceil(limit * _RESERVE)
        self._of_tenant: dict[str, int] = {}

    def require_room(self, tenant: str, amount: int) -> None:
        if self.total + amount <= self._limit:
            return
        if self._of_tenant.get(tenant, 0) + amount > self._ceiling - self.total:
            detail = (
                f"This replica is at its {self._name} of {self._limit:,}, "
                "and this tenant has had its share."
            )
            raise ProblemError("overloaded", detail, limit=self._name)

    def add(self, tenant: str, amount: int) -> None:
        self.total += amount
        if held := self._of_tenant.pop(tenant, 0) + amount:
            self._of_tenant[tenant] = held


class Place:
    """What one admitted request holds, until `leave`."""

    __slots__ = ("_bodies", "_bytes", "_requests", "_tenant")

    def __init__(self, tenant: str, *, requests: InFlightLimit, bodies: InFlightLimit) -> None:
        requests.require_room(tenant, 1)
        requests.add(tenant, 1)
        self._tenant, self._requests, self._bodies = tenant, requests, bodies
        self._bytes = 0

    def expect(self, size: int) -> None:
        """Refuse a body that would not fit now. Bytes that are only promised hold no room."""
        if self._bodies.total:
            self._bodies.require_room(self._tenant, size)

    def hold(self, size: int) -> None:
        """Note that `size` bytes of the body are in memory at once."""
        if size > self._bytes:
            # A body that is alone may be as large as its route allows.
            if self._bodies.total > self._bytes:
                self._bodies.require_room(self._tenant, size - self._bytes)
            self._bodies.add(self._tenant, size - self._bytes)
            self._bytes = size

    def leave(self) -> None:
        self._requests.add(self._tenant, -1)
        self._bodies.add(self._tenant, -self._bytes)
