"""What can be wrong with Redis, in our own words: its messages may echo a command's arguments."""

import ssl
from typing import NamedTuple

from redis import exceptions

from venire._errors import StoreError


class Fault(NamedTuple):
    fault: str
    mend: str


UNREACHABLE = Fault("Redis cannot be reached", "Check that it runs, and that REDIS_URL names it.")
SILENT = Fault("Redis does not answer", "Check its host, and the network between.")
SLOW = Fault("Redis is too slow to help requests", "Check its load, or move it nearer.")
STARTING = Fault("Redis has not answered yet", "Wait a moment.")
CLOSED = Fault("The connection to Redis was closed", "Try again.")
LOADING = Fault("Redis is loading its data", "Wait until it has.")
LOGIN_REFUSED = Fault("Redis refused the login", "Check the user and password in REDIS_URL.")
UNTRUSTED = Fault(
    "Redis's certificate is not trusted",
    "Check the host name in REDIS_URL, or name the issuer with ?ssl_ca_certs=FILE.",
)
TLS_FAILED = Fault("The TLS handshake with Redis failed", "Check REDIS_URL's scheme and options.")
NOT_REDIS = Fault("The server does not answer as Redis does", "Check the port in REDIS_URL.")
NO_CONNECTIONS = Fault("Redis takes no more connections", "Raise its maxclients.")
NO_SUCH_DATABASE = Fault("Redis has no such database", "Check the number that ends REDIS_URL.")
NO_SUCH_MASTER = Fault("No sentinel knows the master", "Check the master's name in REDIS_URL.")
NOT_A_CLUSTER = Fault("Redis does not answer as a cluster", "Use redis://, or allow CLUSTER SLOTS.")
CLUSTER_DOWN = Fault("The cluster has slots without a master", "Run redis-cli --cluster check.")

WRITE_REFUSALS = {
    "OOM": Fault("Redis is full", "Raise maxmemory, and set maxmemory-policy to volatile-lru."),
    "READONLY": Fault("Redis is read-only", "Point REDIS_URL at the master."),
    "MISCONF": Fault("Redis cannot write to its disk", "Free some space, and read its log."),
    "NOREPLICAS": Fault("Redis has too few replicas to take writes", "Bring its replicas back."),
}
_REFUSALS = {
    **WRITE_REFUSALS,
    "CLUSTERDOWN": CLUSTER_DOWN,
    "NOPERM": Fault("Redis's user lacks a permission", "Grant it ~* +@all -@dangerous."),
}
_FAULT_OF_ERROR: dict[type[BaseException], Fault] = {
    exceptions.AuthenticationError: LOGIN_REFUSED,
    exceptions.BusyLoadingError: LOADING,
    exceptions.InvalidResponse: NOT_REDIS,
    exceptions.MaxClientsReachedError: NO_CONNECTIONS,
    ssl.SSLCertVerificationError: UNTRUSTED,
    ssl.SSLError: TLS_FAILED,
}


class FaultError(StoreError):
    """`code` is the first word of Redis's error reply, where there was one."""

    def __init__(self, fault: Fault, *, code: str | None = None) -> None:
        super().__init__(f"{fault.fault} ({code})" if code else fault.fault)
        self.fault, self.code = fault, code


def refusal(error: exceptions.ResponseError) -> FaultError:
    code = error.status_code or "ERR"
    fault = _REFUSALS.get(code) or Fault("Redis refused a command", "Read its log.")
    translated = FaultError(fault, code=code)
    translated.__cause__ = error
    return translated


def connection_fault(error: BaseException) -> Fault:
    if isinstance(error, exceptions.ResponseError):  # only AUTH and SELECT are sent on connecting
        return LOGIN_REFUSED if "auth" in str(error).lower() else NO_SUCH_DATABASE
    for kind, fault in _FAULT_OF_ERROR.items():
        if isinstance(error, kind) or isinstance(error.__cause__, kind):
            return fault
    return UNREACHABLE
