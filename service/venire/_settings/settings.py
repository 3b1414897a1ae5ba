"""Every setting, checked before anything starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from venire._config.file import read_config_file
from venire._config.schema import ConfigFile
from venire._errors import ConfigError
from venire._judging.panel import Panel
from venire._rubrics import Library
from venire._settings.api_keys import read_api_keys
from venire._settings.judges import JudgeSetup, set_up_judges
from venire._settings.mounts import Mount, read_mounts
from venire._settings.panels import set_up_panels


@dataclass(frozen=True, kw_only=True)
class Settings:
    config: ConfigFile
    judges: dict[str, JudgeSetup]
    panels: dict[str, Panel]
    rubrics: Library
    mounts: dict[str, Mount]
    data_dir: Path
    models_dir: Path
    tenant_of_key: dict[str, str] = field(repr=False)
    redis_url: str | None = field(repr=False)
    environ: Mapping[str, str] = field(repr=False)


def load_settings(path: Path | None, environ: Mapping[str, str]) -> Settings:
    """Raise `ConfigError` for every mistake that shows without the network."""
    config = read_config_file(path) if path else ConfigFile()
    try:
        judges = set_up_judges(config.judges, environ, config.profiles)
        rubrics = Library(config.rubrics)
        pool = {name: setup.judge for name, setup in judges.items()}
        panels = set_up_panels(config.panels, pool, rubrics)
        mounts = read_mounts(config.calibrations, path.parent if path else Path())
        _check_stand_ins(judges)
        _check_spend_caps(config, judges)
    except ConfigError as error:
        raise error.within("", source=str(path) if path else None) from None
    return Settings(
        config=config,
        judges=judges,
        panels=panels,
        rubrics=rubrics,
        mounts=mounts,
        data_dir=_folder(environ.get("VENIRE_DATA_DIR"), platformdirs.user_data_path("venire")),
        models_dir=_folder(
            environ.get("VENIRE_MODELS_DIR"), platformdirs.user_cache_path("venire") / "models"
        ),
        tenant_of_key=read_api_keys(environ.get("VENIRE_API_KEYS", "")),
        redis_url=environ.get("REDIS_URL", "").strip() or None,
        environ=environ,
    )


def _check_spend_caps(config: ConfigFile, judges: Mapping[str, JudgeSetup]) -> None:
    capped = [name for name, terms in config.tenants.items() if terms.daily_spend_usd is not None]
    unpriced = [name for name, setup in judges.items() if setup.price is None]
    if capped and unpriced:
        raise ConfigError(
            f"judges.{unpriced[0]}.price",
            f"is unknown, so tenants.{capped[0]}.daily_spend_usd could not hold",
            mend="Add price = { input = …, output = … }, in USD per million tokens.",
        )


def _check_stand_ins(judges: Mapping[str, JudgeSetup]) -> None:
    able = [name for name, setup in judges.items() if setup.gives_perplexity]
    for name, setup in judges.items():
        if setup.config.familiarity_from not in (None, *able):
            raise ConfigError(
                f"judges.{name}.familiarity_from",
                "names no judge that gives perplexities",
                mend=f"Name a `vllm` or local judge. There are: {', '.join(able) or 'none'}.",
            )


def _folder(given: str | None, usual: Path) -> Path:
    return Path(given).expanduser().absolute() if given else usual
