"""Print the surface of the `venire_client` that this Python imports, as JSON."""

import ast
import dataclasses
import inspect
import json
import sys
import typing
from pathlib import Path

import venire_client
import venire_client.types

offers, demands = set(), {}


def describe_call(name, positional, keywords, required):
    offers.update(f"{name} takes {each} at place {n}" for n, each in enumerate(positional))
    offers.update(f"{name} takes {each}" for each in keywords)
    demands[name] = sorted(required)


def describe_function(name, function):
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    keywords = [p.name for p in named]
    for each in parameters:
        if typing.get_origin(each.annotation) is typing.Unpack:
            keywords += typing.get_args(each.annotation)[0].__annotations__
    positional = [p.name for p in named if p.kind is p.POSITIONAL_OR_KEYWORD]
    describe_call(name, positional, keywords, [p.name for p in named if p.default is p.empty])


def describe_class(name, kind):
    offers.update(f"{name} is a {base.__name__}" for base in kind.__mro__ if _is_public(base))
    fields = [field for base in kind.__mro__ for field in vars(base).get("__annotations__", {})]
    offers.update(f"{name}.{field}" for field in fields if not field.startswith("_"))
    for member, value in inspect.getmembers(kind):
        is_built_by_callers = kind is venire_client.Retries or not dataclasses.is_dataclass(kind)
        if not member.startswith("_") or (member == "__init__" and is_built_by_callers):
            function = getattr(value, "__wrapped__", value)
            if inspect.isfunction(function):
                describe_function(f"{name}.{member}", function)
            if inspect.isfunction(function) or isinstance(value, property):
                offers.add(f"{name}.{member}")


def describe_integration(path):
    """From its source, since it imports a tool that may not be installed."""
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_"):
            name = f"venire_client.integrations.{path.stem}.{node.name}"
            offers.add(name)
            if isinstance(node, ast.ClassDef):
                node = next(each for each in node.body if getattr(each, "name", "") == "__init__")
            positional = [each.arg for each in node.args.args]
            keywords = [each.arg for each in node.args.kwonlyargs]
            required = positional[: len(positional) - len(node.args.defaults)]
            required += [k for k, d in zip(keywords, node.args.kw_defaults, strict=True) if not d]
            describe_call(name, positional, positional + keywords, required)


def _is_public(kind):
    return kind.__name__ in venire_client.__all__ or issubclass(kind, BaseException)


for module in (venire_client, venire_client.types):
    for public in module.__all__:
        offers.add(f"{module.__name__}.{public}")
        if inspect.isclass(value := getattr(module, public)):
            describe_class(f"{module.__name__}.{public}", value)
for source in Path(venire_client.__file__).parent.glob("integrations/[!_]*.py"):
    describe_integration(source)
json.dump({"offers": sorted(offers), "demands": demands}, sys.stdout)
