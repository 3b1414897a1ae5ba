"""Reads `VENIRE_API_KEYS`. No error quotes any part of it."""

import re

from venire._errors import ConfigError

_ENTRY = re.compile(r"(?P<tenant>[\w.@-]{1,128})\s*:\s*(?P<key>[!-~]+)")


def read_api_keys(text: str) -> dict[str, str]:
    """Return each key's tenant. A tenant may have several keys, so that they can be rotated."""
    tenant_of_key: dict[str, str] = {}
    entries = [entry.strip() for entry in text.split(",") if entry.strip()]
    if text and not entries:
        raise _mistake("is set, but holds no key")
    for number, entry in enumerate(entries, start=1):
        if not (match := _ENTRY.fullmatch(entry)):
            raise _mistake(f"entry {number} is not a tenant's name, a colon and a key")
        if tenant_of_key.setdefault(match["key"], match["tenant"]) != match["tenant"]:
            raise _mistake(f"entry {number} has the key of another tenant")
    return tenant_of_key


def _mistake(fault: str) -> ConfigError:
    mend = "Write it like acme:KEY,globex:KEY, with keys of visible ASCII characters."
    return ConfigError("VENIRE_API_KEYS", fault, mend=mend)
