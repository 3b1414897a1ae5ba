"""Where calibrations lie in Redis, and the scripts that change them.

Every key has the same hash tag, so that each change is one atomic script, on a cluster too. No key
has an expiry, and no key holds a name.
"""

import asyncio
import hashlib
import secrets
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, Self

from venire._engine.tenants import Tenant
from venire._schema.api.labels import CALIBRATION_NAME
from venire._schema.errors import ProblemError
from venire._store import Argument, Store

_PREFIX = "venire:{calibrations}:"
LISTING, STAMPS, DUE = _SHARED = tuple(_PREFIX + name for name in ("listing", "stamps", "due"))
# In the order in which prelude.lua names them. Deleting a calibration deletes all of these.
_PARTS = (
    *("head", "labels", "claims", "order", "versions", "notes", "arrivals", "watches"),
    *("waiting", "line", "random", "targeted", "answers", "settled"),
    *("counts", "skipped", "hands", "judged", "overlap", "disputes"),
)


class Address(NamedTuple):
    tenant_key: str
    name: str

    @classmethod
    def of(cls, tenant: Tenant, name: str) -> Self:
        if not CALIBRATION_NAME.fullmatch(name):
            detail = "A calibration's name is up to 128 letters, digits and _ . -."
            raise ProblemError("invalid_request", detail, field="name")
        return cls(tenant.key, name)

    @classmethod
    def of_entry(cls, entry: bytes) -> Self:
        return cls(*entry.decode().split(":", 1))

    @property
    def entry(self) -> str:
        return f"{self.tenant_key}:{self.name}"

    @property
    def keys(self) -> list[str]:
        return [self.key(part) for part in _PARTS]

    def key(self, part: str) -> str:
        return f"{_PREFIX}{hashlib.sha256(self.entry.encode()).hexdigest()[:32]}:{part}"


def run_script(
    store: Store, name: str, address: Address, *arguments: Argument
) -> asyncio.Future[Any]:
    keys = [*_SHARED, *address.keys]
    common = (address.entry, secrets.token_hex(8))
    return store.run_durable("EVAL", _source(name), len(keys), *keys, *common, *arguments)


@cache
def _source(name: str) -> bytes:
    folder, (family, _, _) = files(__package__) / "scripts", name.rpartition("/")
    parts = ("prelude", f"{family}/prelude", name) if family else ("prelude", name)
    return b"".join((folder / f"{each}.lua").read_bytes() for each in parts)
