"""Fields that a judge's table adds to each request."""

from collections.abc import Mapping
from typing import Any

import msgspec

from venire._schema.errors import ConfigError

# With another prompt or model the verdict would be on something else. A stream cannot be read.
_RESERVED = ("model", "messages", "input", "contents", "questions", "system", "systemInstruction")


def check_extra_body(extra_body: Mapping[str, Any]) -> None:
    for name in extra_body:
        if name in _RESERVED or (name == "stream" and extra_body[name]):
            raise ConfigError(f"extra_body.{name}", "is Venire's to set", hint="Remove it.")
    try:
        msgspec.json.encode(extra_body, order="sorted")
    except TypeError:
        raise ConfigError("extra_body", "is not JSON", hint="Use plain values.") from None


def merged(fields: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge at every depth. Any other value of `extra` replaces the one in `fields`."""
    result = dict(fields)
    for name, value in extra.items():
        both_tables = isinstance(value, dict) and isinstance(result.get(name), dict)
        result[name] = merged(result[name], value) if both_tables else value
    return result
