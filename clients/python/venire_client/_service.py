"""The methods that ask what the service offers and how it is, and their replies."""

from msgspec import field

from venire_client._connection import Connection
from venire_client._evidence import Reply, Usage
from venire_client._plans import Plan, operation


class JudgeHealth(Reply, frozen=True, kw_only=True):
    """As one replica sees it."""

    breaker: str
    last_error: str | None
    cooldown_seconds: float
    p95_latency_seconds: float | None


class JudgePrice(Reply, frozen=True, kw_only=True):
    """USD per million tokens."""

    input: float
    output: float


class JudgeInfo(Reply, frozen=True, kw_only=True):
    name: str
    provider: str
    model: str
    families: list[str]
    health: JudgeHealth
    price: JudgePrice | None
    usage: Usage


class JudgeList(Reply, frozen=True, kw_only=True):
    judges: list[JudgeInfo]


class PanelInfo(Reply, frozen=True, kw_only=True):
    name: str
    judges: list[str]
    seats: int
    quorum: int


class PanelList(Reply, frozen=True, kw_only=True):
    panels: list[PanelInfo]


class Rubric(Reply, frozen=True, kw_only=True):
    name: str
    version: int
    built_in: bool
    criteria: str
    levels: list[str] = field(default_factory=list)
    passes: str | None = None
    needs: list[str] = field(default_factory=list)


class RubricList(Reply, frozen=True, kw_only=True):
    rubrics: list[Rubric]


class Health(Reply, frozen=True, kw_only=True):
    status: str
    version: str


class Service:
    _connection: Connection

    @operation
    def list_judges(self) -> Plan[JudgeList]:
        return self._connection.get("/v1/judges", JudgeList)

    @operation
    def list_panels(self) -> Plan[PanelList]:
        return self._connection.get("/v1/panels", PanelList)

    @operation
    def list_rubrics(self) -> Plan[RubricList]:
        return self._connection.get("/v1/rubrics", RubricList)

    @operation
    def get_health(self) -> Plan[Health]:
        return self._connection.get("/healthz", Health)

    @operation
    def get_readiness(self) -> Plan[Health]:
        """Raise `UnavailableError` while the replica loads its local judges, or drains."""
        return self._connection.get("/readyz", Health)

    @operation
    def get_metrics(self) -> Plan[str]:
        """Return Prometheus's text."""
        return (yield from self._connection.call("GET", "/metrics")).text
