"""Judges that run on this machine's CPU. Only child processes import the `local` extra."""

from venire._local.catalog import DEFAULT_JUDGES, LOCAL_ABILITIES, missing_packages
from venire._local.errors import LoadError
from venire._local.models import LocalModels
from venire._local.source import check_config

__all__ = [
    "DEFAULT_JUDGES",
    "LOCAL_ABILITIES",
    "LoadError",
    "LocalModels",
    "check_config",
    "missing_packages",
]
