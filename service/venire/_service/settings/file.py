"""Reads the config, from a file or a dict. An error names the file, the key and the fix."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec
from msgspec import structs

from venire._schema.config.tables import ConfigFile
from venire._schema.errors import ConfigError
from venire._schema.validation import issue_in

_KEY_IN_FILE = "Do not put a key in the config. Name its variable in `api_key_env`."


def read_config_file(path: Path) -> ConfigFile:
    try:
        return read_config(_parse(path))
    except ConfigError as error:
        raise error.within("", source=str(path)) from None


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        hint = "Check the path in --config or VENIRE_CONFIG."
        raise ConfigError("", f"cannot be read ({error.strerror})", hint=hint) from None
    except UnicodeError:
        raise ConfigError("", "is not UTF-8", hint="Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError("", "is not valid TOML", hint=f"{error}.") from None


def read_config(document: Mapping[str, Any]) -> ConfigFile:
    # Named tables go one by one, since msgspec's errors leave a dict's keys out of the path.
    for field in structs.fields(ConfigFile):
        tables = document.get(field.name)
        if get_origin(field.type) is dict and isinstance(tables, dict):
            for name, table in tables.items():
                _convert_table(table, get_args(field.type)[1], place=f"{field.name}.{name}")
    config: ConfigFile = _convert_table(document, ConfigFile, place="")
    return config


def _convert_table(table: object, kind: Any, *, place: str) -> Any:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        issue = issue_in(kind, error)
        hint = _KEY_IN_FILE if issue.field in ("api_key", "key", "token") else issue.hint
        raise ConfigError(issue.field, issue.fault, hint=hint).within(place) from None
