"""Reads the exported calibrations that the config file mounts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import structs

from venire._config.schema import MountConfig
from venire._contract.calibration import Calibration
from venire._contract.labels import CALIBRATION_NAME
from venire._contract.seal import is_intact
from venire._errors import ConfigError
from venire._mistakes import mistake_in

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
        mend = "Use up to 128 letters, digits and _ . -."
        raise ConfigError("", "is not a calibration's name", mend=mend)
    try:
        version = msgspec.json.decode(path.read_bytes(), type=Calibration)
    except OSError as error:
        mend = "A relative path starts at the config file's folder."
        raise ConfigError("file", f"cannot be read ({error.strerror})", mend=mend) from None
    except msgspec.ValidationError as error:
        mistake = mistake_in(Calibration, error)
        fault = f"is not an exported calibration: `{mistake.field}` {mistake.fault}"
        raise ConfigError("file", fault, mend=_EXPORT_AGAIN) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ConfigError("file", "is not JSON in UTF-8", mend=_EXPORT_AGAIN) from None
    if not is_intact(version):
        raise ConfigError("file", "has changed since it was exported", mend=_EXPORT_AGAIN)
    return structs.replace(version, name=name)
