"""A digest of a judge's code, so that a changed judge keeps neither its ballots nor a guarantee.

It covers the source of the function's module, and the plain values that the function was built
with. It cannot see other modules, files or weights: `version` is for those.
"""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from numbers import Number
from pathlib import PurePath
from types import CodeType
from typing import Any

_MAX_DEPTH = 8


def code_digest(function: Callable[..., Any]) -> str:
    digest = hashlib.sha256()
    for part in _parts(function, _MAX_DEPTH):
        digest.update(part.encode(errors="replace") + b"\0")
    return digest.hexdigest()


def _parts(value: object, depth: int) -> Iterator[str]:
    if depth == 0:
        return
    if isinstance(value, str | bytes | Number | PurePath | None):
        yield repr(value)
    elif isinstance(value, Enum):
        yield from _parts((value.name, value.value), depth)
    elif isinstance(value, re.Pattern):
        yield repr((value.pattern, value.flags))
    elif isinstance(value, set | frozenset):
        yield from sorted("\0".join(_parts(each, depth - 1)) for each in value)
    elif isinstance(value, list | tuple | dict):
        yield str(len(value))  # or [[1, 2], [3]] would equal [[1], [2, 3]]
        for each in value.items() if isinstance(value, dict) else value:
            yield from _parts(each, depth - 1)
    elif is_dataclass(value) and not isinstance(value, type):
        yield from _parts({f.name: getattr(value, f.name, None) for f in fields(value)}, depth)
    else:
        yield from _code_parts(value, depth)


def _code_parts(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, partial):
        yield from _parts((value.func, value.args, value.keywords), depth)
    elif inspect.ismethod(value):
        owner = value.__self__
        yield _source(type(owner))
        slots = [getattr(owner, name, None) for name in getattr(owner, "__slots__", ())]
        yield from _parts((value.__func__, getattr(owner, "__dict__", None), slots), depth)
    elif inspect.isfunction(value):
        yield from (value.__qualname__, _source(value), _source(value, whole_module=False))
        built_with = (value.__defaults__, value.__kwdefaults__, list(_closed_over(value)))
        yield from _parts(built_with, depth)
    elif hasattr(value, "__wrapped__"):  # as `functools.cache` leaves it
        yield from _parts(value.__wrapped__, depth - 1)


def _closed_over(function: Any) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not yet assigned
            yield cell.cell_contents


def _source(defined: Any, *, whole_module: bool = True) -> str:
    """A notebook has no module's source, and a prompt not even a function's."""
    with suppress(OSError, TypeError):
        return inspect.getsource((whole_module and inspect.getmodule(defined)) or defined)
    return _compiled(defined.__code__) if inspect.isfunction(defined) else ""


def _compiled(code: CodeType) -> str:
    constants = [
        _compiled(each) if isinstance(each, CodeType) else list(_parts(each, _MAX_DEPTH))
        for each in code.co_consts
    ]
    return repr((code.co_code, code.co_names, constants))
