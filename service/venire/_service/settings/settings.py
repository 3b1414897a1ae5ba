"""Every setting, checked before anything starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs
from msgspec import structs

from venire._judges.base import JudgeSetup
from venire._panel.panel import Panel
from venire._panel.rubrics import Library
from venire._schema.config.tables import ConfigFile
from venire._schema.errors import ConfigError
from venire._service.settings.api_keys import read_api_keys
from venire._service.settings.file import read_config, read_config_file
from venire._service.settings.judges import set_up_judges
from venire._service.settings.panels import set_up_panels
from venire._workflows.calibrations.mounts import Mount, read_mounts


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
    database_url: str | None = field(repr=False)
    environ: Mapping[str, str] = field(repr=False)


def load_settings(
    source: Path | Mapping[str, Any] | None,
    environ: Mapping[str, str],
    *,
    more_judges: Mapping[str, Any] | None = None,
    needs_judges: bool = True,
) -> Settings:
    """Raise `ConfigError` for every mistake that shows without the network.

    `source` is a config file, or its tables. `more_judges` replace its judges of the same name.
    Rules alone do not need judges, so for them no local ones are fetched by default.
    """
    path = source if isinstance(source, Path) else None
    config = read_config_file(source) if isinstance(source, Path) else read_config(source or {})
    config, objects = _with_judges(config, {} if more_judges is None else more_judges)
    try:
        judges = set_up_judges(
            config.judges,
            environ,
            config.profiles,
            objects=objects,
            folder=path and path.parent,
            needs_judges=needs_judges,
        )
        rubrics = Library(config.rubrics)
        pool = {name: setup.info for name, setup in judges.items()}
        self_assembled = not (config.judges or objects)
        panels = set_up_panels(config.panels, pool, rubrics, self_assembled=self_assembled)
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
        models_dir=models_dir_in(environ),
        tenant_of_key=read_api_keys(environ.get("VENIRE_API_KEYS", "")),
        redis_url=environ.get("REDIS_URL", "").strip() or None,
        database_url=environ.get("DATABASE_URL", "").strip() or None,
        environ=environ,
    )


def _with_judges(
    config: ConfigFile, given: Mapping[str, Any]
) -> tuple[ConfigFile, dict[str, object]]:
    """Add the judges to the config. Return apart the functions and `Judge`s, which are no text."""
    if not isinstance(given, Mapping):
        hint = 'Give each judge a name, as in judges={"exact": exact}.'
        raise ConfigError("judges", f"is a {type(given).__name__}, not a dict", hint=hint)
    tables, objects = {}, {}
    for name, judge in given.items():
        if not isinstance(judge, Mapping):
            objects[name] = judge
            if name in config.judges and config.judges[name].provider != "python":
                tables[name] = {"provider": "python", "model": name}
        elif judge.get("provider") == "python" and not isinstance(judge.get("model", ""), str):
            objects[name], tables[name] = judge["model"], {**judge, "model": name}
        else:
            tables[name] = dict(judge)
    added = read_config({"judges": tables}).judges
    return structs.replace(config, judges=config.judges | added), objects


def _check_spend_caps(config: ConfigFile, judges: Mapping[str, JudgeSetup]) -> None:
    capped = [name for name, terms in config.tenants.items() if terms.daily_spend_usd is not None]
    unpriced = [name for name, setup in judges.items() if setup.price is None]
    if capped and unpriced:
        raise ConfigError(
            f"judges.{unpriced[0]}.price",
            f"is unknown, so tenants.{capped[0]}.daily_spend_usd cannot be enforced",
            hint="Add price = { input = …, output = … }, in USD per million tokens.",
        )


def _check_stand_ins(judges: Mapping[str, JudgeSetup]) -> None:
    able = [name for name, setup in judges.items() if setup.gives_perplexity]
    for name, setup in judges.items():
        if setup.config.familiarity_from not in (None, *able):
            raise ConfigError(
                f"judges.{name}.familiarity_from",
                "names no judge that gives perplexities",
                hint=f"Name a `vllm` or local judge. There are: {', '.join(able) or 'none'}.",
            )


def models_dir_in(environ: Mapping[str, str]) -> Path:
    usual = platformdirs.user_cache_path("venire") / "models"
    return _folder(environ.get("VENIRE_MODELS_DIR"), usual)


def _folder(given: str | None, usual: Path) -> Path:
    return Path(given).expanduser().absolute() if given else usual
