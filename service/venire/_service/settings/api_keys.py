"""Reads `VENIRE_API_KEYS`. No error quotes any part of it."""

import re
from collections.abc import Mapping

from venire._schema.errors import ConfigError

_USUAL_TENANT = "default"
_ENTRY = re.compile(r"(?P<tenant>[\w.@-]{1,128})\s*:\s*(?P<key>[!-~]+)")


def read_api_keys(text: str) -> dict[str, str]:
    """Return each key's tenant. A tenant may have several keys, so that they can be rotated."""
    tenant_of_key: dict[str, str] = {}
    entries = [entry.strip() for entry in text.split(",") if entry.strip()]
    if text and not entries:
        raise _error("is set, but holds no key")
    for number, entry in enumerate(entries, start=1):
        if not (match := _ENTRY.fullmatch(entry)):
            raise _error(f"entry {number} is not a tenant's name, a colon and a key")
        if tenant_of_key.setdefault(match["key"], match["tenant"]) != match["tenant"]:
            raise _error(f"entry {number} has the key of another tenant")
    return tenant_of_key


def own_tenant(environ: Mapping[str, str]) -> str:
    """The user's tenant at their own `venire serve`, so that both see the same calibrations."""
    try:
        tenant_of_key = read_api_keys(environ.get("VENIRE_API_KEYS", ""))
    except ConfigError:
        return _USUAL_TENANT
    tenants = set(tenant_of_key.values())
    usual = tenants.pop() if len(tenants) == 1 else _USUAL_TENANT
    return tenant_of_key.get(environ.get("VENIRE_API_KEY", "").strip(), usual)


def _error(fault: str) -> ConfigError:
    hint = "Write it like acme:KEY,globex:KEY, with keys of visible ASCII characters."
    return ConfigError("VENIRE_API_KEYS", fault, hint=hint)
