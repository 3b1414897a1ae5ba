"""A judge that is Python code: a function, or an object with an `ask` method."""

import inspect
import pkgutil
import sys
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from venire._judges.base import USUAL_CONCURRENCY, JudgeSetup, SetupSources
from venire._judges.custom.code_digest import code_digest
from venire._judges.custom.function_caller import FunctionCaller
from venire._judges.custom.judge import CustomJudge, custom_setup
from venire._judges.tables import refuse_keys
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

_THREADS = 8  # each busy thread takes turns at the interpreter from the event loop


@runtime_checkable
class Judge(Protocol):
    """A judge of your own. A function with the signature of `ask` works too.

    class ExactMatch:
        def ask(self, item):
            same = item["candidates"][0]["output"] == item["reference"]
            return {"verdict": "pass" if same else "fail", "confidence": 100}
    """

    def ask(self, item: dict[str, Any], /) -> Mapping[str, Any] | Awaitable[Mapping[str, Any]]:
        """Return `verdict` or `score`, `confidence` and, if you like, `justification`.

        It may be `async`. If it is not, it runs in a thread, and must be safe to.
        """


def set_up_python(name: str, config: JudgeConfig, sources: SetupSources) -> JudgeSetup:
    refuse_keys(config, ("base_url", "api_key_env", "headers"))
    given = sources.objects[name] if name in sources.objects else _load(config, sources.folder)
    function = _function_of(given)
    # The name counts too: two objects may differ in ways that no digest can see.
    shape = (name, config.model, config.version, code_digest(function))
    is_async = inspect.iscoroutinefunction(function)
    concurrency = config.max_concurrency or (USUAL_CONCURRENCY if is_async else _THREADS)
    judge = CustomJudge(name, FunctionCaller(function, threads=concurrency), *shape)
    return custom_setup(name, config, lambda _: judge, concurrency=concurrency)


def table_for(name: str) -> JudgeConfig:
    """The table of a judge that was given as an object, with no table of its own."""
    return JudgeConfig(provider="python", model=name)


def _load(config: JudgeConfig, folder: Path | None) -> object:
    if ":" not in config.model:
        raise ConfigError("model", "names no function", hint="Write it like package.module:name.")
    if folder and (beside := str(folder.absolute())) not in sys.path:
        sys.path.append(beside)  # last, so that no file there can replace an installed module
    try:
        return pkgutil.resolve_name(config.model)
    except (Exception, SystemExit) as error:
        fault = f"cannot be imported ({type(error).__name__}: {error})"
        hint = "The module must be installed, on PYTHONPATH, or beside the config file."
        raise ConfigError("model", fault, hint=hint) from error


def _function_of(given: object) -> Callable[[dict[str, Any]], Any]:
    if inspect.isclass(given):
        try:
            given = given()
        except Exception as error:
            fault = f"is a class that cannot be created ({type(error).__name__}: {error})"
            raise ConfigError("model", fault, hint="Name an instance of it.") from error
    if isinstance(given, Judge):
        return given.ask
    if not callable(given):
        hint = "Give a function, or an object with an `ask` method."
        raise ConfigError("model", f"is a {type(given).__name__}, not a judge", hint=hint)
    is_plain = inspect.isroutine(given) or isinstance(given, partial)
    return given if is_plain else given.__call__
