"""Venire judges model output with a panel of models, and abstains when it is not sure.

    async with Venire() as venire:
        evaluation = await venire.evaluate({"task": "check", "candidates": [{"output": "51"}]})

The names in `__all__` are public, as are the `venire` command and the HTTP API. Every module in
here is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Candidate",
    "ConfigError",
    "Evaluation",
    "EvaluationRequest",
    "Judge",
    "ProblemError",
    "Results",
    "RowResult",
    "Venire",
    "VenireError",
    "__version__",
]

if TYPE_CHECKING:
    from venire._judges.custom.python import Judge
    from venire._schema.api.evaluation import Evaluation
    from venire._schema.api.request import Candidate, EvaluationRequest
    from venire._schema.errors import ConfigError, ProblemError, VenireError
    from venire._service.results import Results, RowResult
    from venire._service.venire import Venire
else:
    # Each name is imported on first use, so that the command and its child processes start quickly.
    _MODULE_OF = {
        "Candidate": "_schema.api.request",
        "ConfigError": "_schema.errors",
        "Evaluation": "_schema.api.evaluation",
        "EvaluationRequest": "_schema.api.request",
        "Judge": "_judges.custom.python",
        "ProblemError": "_schema.errors",
        "Results": "_service.results",
        "RowResult": "_service.results",
        "Venire": "_service.venire",
        "VenireError": "_schema.errors",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
