"""When two JSON values are the same."""

from collections.abc import Hashable
from typing import Any


def identity_of(value: Any) -> Hashable:
    """1 is 1.0, but not true. Numbers become text, whose hashes nobody can make collide."""
    match value:
        case dict():
            return frozenset((name, identity_of(each)) for name, each in value.items())
        case list():
            return tuple(map(identity_of, value))
        case str():
            return value
        case float() if value.is_integer():
            return repr(int(value)).encode()
    return repr(value).encode()
