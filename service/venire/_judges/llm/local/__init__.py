"""Judges that run on this machine. Only child processes import the `local` extra."""

from venire._judges.llm.local.catalog import (
    DEFAULT_JUDGES,
    LOCAL_ABILITIES,
    concurrency_of,
    missing_packages,
)
from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.models import LocalModels
from venire._judges.llm.local.source import check_config

__all__ = [
    "DEFAULT_JUDGES",
    "LOCAL_ABILITIES",
    "LoadError",
    "LocalModels",
    "check_config",
    "concurrency_of",
    "missing_packages",
]
