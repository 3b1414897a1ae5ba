"""Reads the config file. A mistake names the file, the key and the mend."""

import tomllib
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec
from msgspec import structs

from venire._config.schema import ConfigFile
from venire._errors import ConfigError
from venire._mistakes import mistake_in

_KEY_IN_FILE = "Keys never stand in the file: name their variable in `api_key_env`."


def read_config_file(path: Path) -> ConfigFile:
    try:
        return _convert(_parse(path))
    except ConfigError as error:
        raise error.within("", source=str(path)) from None


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        mend = "Check the path in --config or VENIRE_CONFIG."
        raise ConfigError("", f"cannot be read ({error.strerror})", mend=mend) from None
    except UnicodeError:
        raise ConfigError("", "is not UTF-8", mend="Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError("", "is not valid TOML", mend=f"{error}.") from None


def _convert(document: dict[str, Any]) -> ConfigFile:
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
        mistake = mistake_in(kind, error)
        mend = _KEY_IN_FILE if mistake.field in ("api_key", "key", "token") else mistake.mend
        raise ConfigError(mistake.field, mistake.fault, mend=mend).within(place) from None
