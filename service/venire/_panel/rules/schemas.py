"""A caller's JSON Schema. It fetches nothing, and stops when its budget is spent."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

import attrs
import jsonschema
import msgspec
from jsonschema.validators import extend, validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import specification_with

from venire._panel.rules.budget import WorkBudget
from venire._panel.rules.faults import BadRuleError, TooMuchWorkError
from venire._panel.rules.patterns import compiled
from venire._panel.rules.schema_keywords import KEYWORDS, only_on_few

_MAX_BYTES = 100_000
_MAX_CAUSE_CHARACTERS = 300
_SPARE_FRAMES = 250  # to compare or print the deepest value allowed
_DRAFTS = (
    jsonschema.Draft202012Validator,
    jsonschema.Draft201909Validator,
    jsonschema.Draft7Validator,
    jsonschema.Draft6Validator,
    jsonschema.Draft4Validator,
)
_budget: ContextVar[WorkBudget] = ContextVar("budget")


def check_schema(schema: dict[str, Any], budget: WorkBudget) -> None:
    with _spending(budget):
        _validator(msgspec.json.encode(schema))


def first_mismatch(schema: dict[str, Any], value: Any, budget: WorkBudget) -> str | None:
    """Say where and how the value departs from the schema. None if it does not."""
    with _spending(budget):
        error = next(_validator(msgspec.json.encode(schema)).iter_errors(value), None)
    if error is None:
        return None
    cause = f"At {error.json_path}: {error.message}"
    if len(cause) > _MAX_CAUSE_CHARACTERS:  # the middle is the value, and the end says why
        cause = f"{cause[: _MAX_CAUSE_CHARACTERS // 2]}…{cause[-_MAX_CAUSE_CHARACTERS // 2 :]}"
    return f"{cause}."


@contextmanager
def _spending(budget: WorkBudget) -> Iterator[None]:
    token = _budget.set(budget)
    try:
        yield
    except Unresolvable:
        detail = "A `$ref` leads to nothing within the schema. Nothing is fetched: use `$defs`."
        raise BadRuleError(detail) from None
    finally:
        _budget.reset(token)


@lru_cache(maxsize=64)
def _validator(source: bytes) -> Any:
    if len(source) > _MAX_BYTES:
        raise BadRuleError(f"A schema may have up to {_MAX_BYTES:,} bytes.")
    schema = msgspec.json.decode(source)
    draft = _draft_of(schema)
    try:
        keywords = {keyword for each in _checked_subschemas(schema, draft) for keyword in each}
    except (ValueError, TypeError, AttributeError):  # how `referencing` meets a malformed one
        raise BadRuleError("The schema has an `$id` or a `$ref` that cannot be read.") from None
    if {"unevaluatedProperties", "patternProperties"} <= keywords:
        # `jsonschema` would then run the patterns by itself, with a backtracking engine.
        raise BadRuleError(
            "`unevaluatedProperties` is not supported in a schema with `patternProperties`. "
            "Use `additionalProperties`."
        )
    return _bounded(draft)(schema, registry=Registry())


def _draft_of(schema: dict[str, Any]) -> Any:
    if "$schema" not in schema:
        return _DRAFTS[0]
    with suppress(ValueError):
        name = str(schema["$schema"])
        # People write either scheme, whichever their draft has.
        for uri in (name, name.replace("https:", "http:"), name.replace("http:", "https:")):
            draft = validator_for({"$schema": uri}, default=jsonschema.Draft3Validator)
            if draft in _DRAFTS:
                return draft
    raise BadRuleError("`$schema` must name draft 4, 6, 7, 2019-09 or 2020-12, or be left out.")


def _checked_subschemas(schema: dict[str, Any], draft: Any) -> Iterator[dict[str, Any]]:
    """Find every fault now, and not only when some output reaches that branch."""
    metaschema = _bounded(draft)(draft.META_SCHEMA, registry=Registry())
    specification = specification_with(draft.ID_OF(draft.META_SCHEMA))
    _check_form(schema, metaschema)
    root = specification.create_resource(schema)
    waiting: list[tuple[Resource[Any], Any]] = [(root, Registry().resolver_with_root(root))]
    references: list[tuple[str, Any]] = []
    seen = set()
    while waiting or references:
        _check_limits()
        if not waiting:  # a reference may lead to a place that the metaschema has not checked
            reference, resolver = references.pop()
            target = resolver.lookup(reference)
            if id(target.contents) in seen:
                continue
            _check_form(target.contents, metaschema)
            waiting.append((specification.create_resource(target.contents), target.resolver))
        resource, resolver = waiting.pop()
        if not isinstance(each := resource.contents, dict) or id(each) in seen:
            continue
        seen.add(id(each))
        for pattern in (each.get("pattern", ""), *each.get("patternProperties", ())):
            _check_limits()
            compiled(pattern)
        references += [(each[key], resolver) for key in ("$ref", "$dynamicRef") if key in each]
        within = (sub for sub in specification.subresources_of(each) if isinstance(sub, dict))
        children = map(specification.create_resource, within)
        waiting += [(child, resolver.in_subresource(child)) for child in children]
        yield each


def _check_form(schema: Any, metaschema: Any) -> None:
    if error := next(metaschema.iter_errors(schema), None):
        # The rest of its path is the caller's own names.
        keyword = next((step for step in reversed(error.path) if step in metaschema.VALIDATORS), "")
        place = f"a `{keyword}` in it has" if keyword else "it has"
        raise BadRuleError(f"The schema is not valid JSON Schema: {place} the wrong form.")


@cache
def _bounded(draft: Any) -> Any:
    """Every step into a subschema goes through one of three methods, so those check the limits."""
    quadratic = {k: only_on_few(v) for k, v in draft.VALIDATORS.items() if "unevaluated" in k}
    bounded: Any = extend(draft, KEYWORDS | quadratic)  # type: ignore[no-untyped-call]  # untyped
    # The stock `evolve` goes back to an unbounded class at any subschema with a `$schema`.
    bounded.evolve = _limited(attrs.evolve)
    bounded.descend, bounded.iter_errors = map(_limited, (bounded.descend, bounded.iter_errors))
    bounded.check_limits = staticmethod(_check_limits)
    return bounded


def _limited(method: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*args: Any, **kwargs: Any) -> Any:
        _check_limits()
        return method(*args, **kwargs)

    return checked


def _check_limits() -> None:
    _budget.get().check()
    # Stop short of a RecursionError, which the Rust code under `referencing` turns into a panic.
    with suppress(ValueError):
        sys._getframe(sys.getrecursionlimit() - _SPARE_FRAMES)
        raise TooMuchWorkError("The schema refers to itself without end, or nests too deeply.")
