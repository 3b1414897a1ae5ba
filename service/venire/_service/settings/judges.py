"""Which judges there are: those configured, else those of the keys that are set, else local."""

import re
from collections.abc import Mapping
from pathlib import Path

from venire._judges.base import JudgeSetup, SetupSources
from venire._judges.custom.python import table_for
from venire._judges.kinds import set_up_judge
from venire._judges.llm.hosted import check_profiles, judges_from_environment
from venire._judges.llm.local import DEFAULT_JUDGES, missing_packages
from venire._judges.llm.setup import INSTALL_LOCAL
from venire._schema.config.tables import JudgeConfig, ProfileConfig
from venire._schema.errors import ConfigError

_PLAIN_NAME = re.compile(r"\w[\w.:/-]{0,63}")


def set_up_judges(
    configured: Mapping[str, JudgeConfig],
    environ: Mapping[str, str],
    profiles: Mapping[str, ProfileConfig],
    *,
    objects: Mapping[str, object] | None = None,
    folder: Path | None = None,
    needs_judges: bool = True,
) -> dict[str, JudgeSetup]:
    """`objects` are functions and `Judge`s by name, which need no table. `folder` is the file's."""
    check_profiles(profiles)
    sources = SetupSources(environ=environ, profiles=profiles, objects=objects or {}, folder=folder)
    tables = {name: table_for(name) for name in sources.objects if name not in configured}
    configs = {**configured, **tables} or judges_from_environment(environ)
    if not (configs or needs_judges):
        return {}
    if not configs and missing_packages():
        raise ConfigError(
            "judges",
            "there are none: no vendor key is set, and the local judges are not installed",
            hint=f"Set a key such as OPENAI_API_KEY. Or: {INSTALL_LOCAL}",
        )
    judges = {}
    for name, config in (configs or DEFAULT_JUDGES).items():
        try:
            if not _PLAIN_NAME.fullmatch(name):
                hint = "Use up to 64 letters, digits and _ . : / -."
                raise ConfigError("", "is not a plain name", hint=hint)
            judges[name] = set_up_judge(name, config, sources)
        except ConfigError as error:
            raise error.within(f"judges.{name}") from error.__cause__
    return judges
