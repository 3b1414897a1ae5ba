"""What can be wrong with Redis. Its own messages are never shown: they may quote a command."""

import ssl
from typing import NamedTuple

from redis import exceptions

from venire._schema.errors import StoreError


class StoreFault(NamedTuple):
    """What is wrong, and how to fix it."""

    fault: str
    hint: str


UNREACHABLE = StoreFault(
    "Redis cannot be reached", "Check that it runs, and that REDIS_URL names it."
)
SILENT = StoreFault("Redis does not answer", "Check its host, and the network to it.")
SLOW = StoreFault(
    "Redis is too slow to use for requests", "Check its load, or move it closer to the service."
)
STARTING = StoreFault("Redis has not answered yet", "Wait a moment.")
CLOSED = StoreFault("The connection to Redis was closed", "Try again.")
NOT_ASKED_FOR = StoreFault(
    "This Venire has no Redis: pass `redis_url`, or `private_redis=True` for what `venire "
    "calibrate` stored, or mount the calibration's file",
    "Open it again with one.",
)
LOADING = StoreFault("Redis is loading its data", "Wait until it has finished.")
LOGIN_REFUSED = StoreFault("Redis refused the login", "Check the user and password in REDIS_URL.")
UNTRUSTED = StoreFault(
    "Redis's certificate is not trusted",
    "Check the host name in REDIS_URL, or name the issuer with ?ssl_ca_certs=FILE.",
)
TLS_FAILED = StoreFault(
    "The TLS handshake with Redis failed", "Check REDIS_URL's scheme and options."
)
NOT_REDIS = StoreFault("The server does not answer as Redis does", "Check the port in REDIS_URL.")
NO_CONNECTIONS = StoreFault("Redis takes no more connections", "Raise its maxclients.")
NO_SUCH_DATABASE = StoreFault(
    "Redis has no such database", "Check the number at the end of REDIS_URL."
)
NO_SUCH_MASTER = StoreFault("No sentinel knows the master", "Check the master's name in REDIS_URL.")
NOT_A_CLUSTER = StoreFault(
    "Redis does not answer as a cluster", "Use redis://, or allow CLUSTER SLOTS."
)
CLUSTER_DOWN = StoreFault(
    "The cluster has slots without a master", "Run redis-cli --cluster check."
)

WRITE_REFUSALS = {
    "OOM": StoreFault(
        "Redis is full", "Raise maxmemory, and set maxmemory-policy to volatile-lru."
    ),
    "READONLY": StoreFault("Redis is read-only", "Point REDIS_URL at the master."),
    "MISCONF": StoreFault("Redis cannot write to its disk", "Free some space, and read its log."),
    "NOREPLICAS": StoreFault(
        "Redis has too few replicas to take writes", "Bring its replicas back."
    ),
}
_REFUSALS = {
    **WRITE_REFUSALS,
    "CLUSTERDOWN": CLUSTER_DOWN,
    "NOPERM": StoreFault("Redis's user lacks a permission", "Grant it ~* +@all -@dangerous."),
}
_FAULT_OF_ERROR: dict[type[BaseException], StoreFault] = {
    exceptions.AuthenticationError: LOGIN_REFUSED,
    exceptions.BusyLoadingError: LOADING,
    exceptions.InvalidResponse: NOT_REDIS,
    exceptions.MaxClientsReachedError: NO_CONNECTIONS,
    ssl.SSLCertVerificationError: UNTRUSTED,
    ssl.SSLError: TLS_FAILED,
    TimeoutError: SILENT,
}


class FaultError(StoreError):
    """`code` is the first word of Redis's error reply, where there was one."""

    def __init__(self, fault: StoreFault, *, code: str | None = None) -> None:
        super().__init__(f"{fault.fault} ({code})" if code else fault.fault)
        self.fault, self.code = fault, code


def refusal(error: exceptions.ResponseError) -> FaultError:
    code = error.status_code or "ERR"
    fault = _REFUSALS.get(code) or StoreFault("Redis refused a command", "Read its log.")
    translated = FaultError(fault, code=code)
    translated.__cause__ = error
    return translated


def connection_fault(error: BaseException) -> StoreFault:
    if isinstance(error, (exceptions.ClusterError, exceptions.SlotNotCoveredError)):
        return CLUSTER_DOWN
    if isinstance(error, exceptions.ResponseError):  # only AUTH and SELECT are sent on connecting
        return LOGIN_REFUSED if "auth" in str(error).lower() else NO_SUCH_DATABASE
    for kind, fault in _FAULT_OF_ERROR.items():
        if isinstance(error, kind) or isinstance(error.__cause__, kind):
            return fault
    return UNREACHABLE
