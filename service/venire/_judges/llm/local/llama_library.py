"""llama.cpp's Python package, for child processes."""

from importlib import import_module
from typing import Any

from venire._judges.llm.local.errors import LoadError


def import_llama() -> Any:
    try:
        return import_module("xllamacpp")
    except ImportError as error:
        if "libgomp" not in str(error):
            raise
        raise LoadError(
            "The local judges need OpenMP's library, libgomp.so.1. Install it with "
            "`apt-get install libgomp1`, or `dnf install libgomp`."
        ) from error


def gpu_name() -> str | None:
    devices = import_llama().get_device_info()
    return next((d["description"] for d in devices if d["type"].name.endswith("GPU")), None)
