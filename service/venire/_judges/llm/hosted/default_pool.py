"""The default judges, used when there is no config file."""

from collections.abc import Mapping

from venire._judges.llm.hosted.presets import presets
from venire._schema.config.tables import JudgeConfig


def judges_from_environment(environ: Mapping[str, str]) -> dict[str, JudgeConfig]:
    """Seat two cheap models for each vendor key that is set."""
    judges: dict[str, JudgeConfig] = {}
    for provider, preset in presets().items():
        if any(environ.get(variable) for variable in preset.key_variables):
            for name, model in preset.pool.items():
                # Resellers come after makers, so one model never sits twice.
                judges.setdefault(name, JudgeConfig(provider=provider, model=model))
    return judges
