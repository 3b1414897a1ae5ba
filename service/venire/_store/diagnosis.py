"""What `venire doctor` says about Redis."""

import contextlib

from msgspec import Struct

from venire._store.faults import FaultError, StoreFault
from venire._store.location import Topology
from venire._store.pipelined_client import PipelinedClient

_SCRATCH_KEY = "venire:doctor"
_EVICTS_ANYTHING = StoreFault(
    "Redis may evict data that must be kept", "Set maxmemory-policy to volatile-lru."
)
_EVICTS_NOTHING = StoreFault(
    "Redis will refuse writes once caches fill it", "Set maxmemory-policy to volatile-lru."
)
_LOSES_WRITES = StoreFault("Redis loses recent writes when it restarts", "Set appendonly to yes.")


class StoreDiagnosis(Struct, frozen=True, kw_only=True):
    """None means unknown. With `writable=True` the service works, and `fault` is only advice.

    `fault` and `hint` are whole sentences.
    """

    reachable: bool
    writable: bool = False
    version: str | None = None
    topology: Topology | None = None
    eviction_policy: str | None = None
    append_only: bool | None = None
    fault: str | None = None
    hint: str | None = None


def unreachable(fault: StoreFault) -> StoreDiagnosis:
    return StoreDiagnosis(reachable=False, fault=f"{fault.fault}.", hint=fault.hint)


async def examine(
    client: PipelinedClient, *, topology: Topology, known: StoreFault | None
) -> StoreDiagnosis:
    refused = None
    try:
        await client.ask("SET", _SCRATCH_KEY, 1, "PX", 1000)
    except FaultError as error:
        if error.code is None:
            return unreachable(error.fault)
        refused = error.fault
    info = await _read_info(client)
    policy = info.get("maxmemory_policy")
    append_only = info["aof_enabled"] == "1" if "aof_enabled" in info else None
    fault = refused or known or _advice(policy, append_only=append_only)
    return StoreDiagnosis(
        reachable=True,
        writable=refused is None,
        version=info.get("valkey_version") or info.get("redis_version"),
        topology=topology,
        eviction_policy=policy,
        append_only=append_only,
        fault=f"{fault.fault}." if fault else None,
        hint=fault.hint if fault else None,
    )


async def _read_info(client: PipelinedClient) -> dict[str, str]:
    """Read INFO, because managed services forbid CONFIG. An ACL may forbid INFO as well."""
    with contextlib.suppress(FaultError):
        lines = (await client.ask("INFO")).decode(errors="replace").splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)
    return {}


def _advice(policy: str | None, *, append_only: bool | None) -> StoreFault | None:
    if policy and policy.startswith("allkeys"):
        return _EVICTS_ANYTHING
    if policy == "noeviction":
        return _EVICTS_NOTHING
    return _LOSES_WRITES if append_only is False else None
