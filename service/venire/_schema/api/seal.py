"""A version's digest, which tells an export that is as it was fitted from one that was edited.

It is taken of the values, so a JSON tool may reformat the file. Fields at their defaults are left
out, so a later release may add optional ones. It has no key, and so is no proof against a forger.
"""

import hashlib
import json
from functools import cache

from msgspec import NODEFAULT, Struct, structs

from venire._schema.api.calibration import Calibration


def sealed(version: Calibration) -> Calibration:
    return structs.replace(version, digest=_digest_of(version))


def is_intact(version: Calibration) -> bool:
    return version.digest == _digest_of(version)


def _digest_of(version: Calibration) -> str:
    """The name and the number are where a version is kept, and the evidence is what befell it."""
    content = _canonical(structs.replace(version, name="_", version=1, digest="", evidence=None))
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]


def _canonical(value: object) -> object:
    match value:
        case int() | float():
            return (value + 0.0).hex()  # 1 is 1.0, and -0.0 is 0
        case list() | tuple():
            return [_canonical(each) for each in value]
        case dict():
            return {key: _canonical(each) for key, each in value.items()}
        case Struct():
            fields, defaults = structs.asdict(value), _defaults(type(value))
            return {name: _canonical(v) for name, v in fields.items() if v != defaults[name]}
        case _:
            return value


@cache
def _defaults(kind: type[Struct]) -> dict[str, object]:
    return {
        field.name: field.default if field.default_factory is NODEFAULT else field.default_factory()
        for field in structs.fields(kind)
    }
