"""Reads the exported calibrations that the config file mounts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import structs

from venire._schema.api.calibration import Calibration
from venire._schema.api.labels import CALIBRATION_NAME
from venire._schema.api.seal import is_intact
from venire._schema.config.tables import MountConfig
from venire._schema.errors import ConfigError
from venire._schema.validation import issue_in

_EXPORT_AGAIN = "Export the version again, with this version of Venire."


@dataclass(frozen=True)
class Mount:
    calibration: Calibration
    tenants: list[str] | None

    def is_for(self, tenant: str) -> bool:
        return self.tenants is None or tenant in self.tenants


def read_mounts(configured: Mapping[str, MountConfig], folder: Path) -> dict[str, Mount]:
    mounts = {}
    for name, config in configured.items():
        try:
            calibration = _read(name, folder / Path(config.file).expanduser())
        except ConfigError as error:
            raise error.within(f"calibrations.{name}") from None
        mounts[name] = Mount(calibration, config.tenants)
    return mounts


def _read(name: str, path: Path) -> Calibration:
    if not CALIBRATION_NAME.fullmatch(name):
        hint = "Use up to 128 letters, digits and _ . -."
        raise ConfigError("", "is not a calibration's name", hint=hint)
    try:
        version = msgspec.json.decode(path.read_bytes(), type=Calibration)
    except OSError as error:
        hint = "A relative path starts at the config file's folder."
        raise ConfigError("file", f"cannot be read ({error.strerror})", hint=hint) from None
    except msgspec.ValidationError as error:
        issue = issue_in(Calibration, error)
        fault = f"is not an exported calibration: `{issue.field}` {issue.fault}"
        raise ConfigError("file", fault, hint=_EXPORT_AGAIN) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ConfigError("file", "is not JSON in UTF-8", hint=_EXPORT_AGAIN) from None
    if not is_intact(version):
        raise ConfigError("file", "has changed since it was exported", hint=_EXPORT_AGAIN)
    return structs.replace(version, name=name)
