"""Exits 0 where `venire serve` would seat a local judge, so `make run` must install the extra."""

import os
import sys
from pathlib import Path

from venire._judges.llm.hosted import judges_from_environment
from venire._schema.errors import ConfigError
from venire._service.settings.file import read_config_file


def needs_local_judges() -> bool:
    path = os.environ.get("VENIRE_CONFIG")
    try:
        configured = read_config_file(Path(path)).judges if path else {}
    except ConfigError:
        return False  # `venire serve` reports it
    judges = configured or judges_from_environment(os.environ)
    return not judges or any(judge.provider == "local" for judge in judges.values())


if __name__ == "__main__":
    sys.exit(not needs_local_judges())
