"""The parameters for one judge: what its table asks for, in terms that its model accepts."""

from typing import get_args

from venire._config.schema import Effort, JudgeConfig, ProfileConfig, When
from venire._errors import ConfigError
from venire._vendors.parameters import Parameters
from venire._vendors.presets import Preset

_EFFORTS: tuple[Effort, ...] = get_args(Effort)
# A ballot takes about a hundred tokens; the rest is room to think. Many models allow no more.
_USUAL_OUTPUT_TOKENS = 4096
_OUTPUT_TOKENS: dict[Effort | None, int] = {
    "medium": 8192,
    "high": 16_384,
    "xhigh": 32_768,
    "max": 32_768,
}


def parameters_of(config: JudgeConfig, preset: Preset, profile: ProfileConfig) -> Parameters:
    effort = _effort(config, preset, profile)
    temperature = profile.temperature or ("always" if preset.takes_temperature else "never")
    if config.token_probabilities:
        _check_token_probabilities(preset, profile, effort)
    return Parameters(
        max_output_tokens=config.max_output_tokens
        or _OUTPUT_TOKENS.get(effort, _USUAL_OUTPUT_TOKENS),
        limit_field=preset.limit_field,
        json_mode=profile.json_mode or preset.json_mode,
        temperature=0 if _holds(temperature, effort) else None,
        effort=effort,
        effort_is_chosen=config.reasoning_effort is not None,
        thinking=profile.thinking,
        token_probabilities=config.token_probabilities,
        cache_marks=config.prompt_caching
        and preset.takes_cache_marks
        and bool(profile.takes_cache_marks),
        extras=preset.extras,
    )


def _effort(config: JudgeConfig, preset: Preset, profile: ProfileConfig) -> Effort | None:
    """Return the nearest level that can be said to this model; of two as near, the higher."""
    wanted = config.reasoning_effort or profile.default_effort
    sayable = set(_EFFORTS if preset.efforts is None else preset.efforts)
    if profile.thinking:
        sayable.add("none")  # by Claude's own switch
    levels = sayable.intersection(_EFFORTS if profile.efforts is None else profile.efforts)
    if not levels and config.reasoning_effort not in (None, "none"):
        raise ConfigError(
            "reasoning_effort",
            f"{config.model} takes none at {config.provider}",
            mend="Remove it. If the model does, list its `efforts` in a [profiles.NAME] table.",
        )
    if wanted is None or not levels:
        return None
    rank = _EFFORTS.index
    return min(levels, key=lambda level: (abs(rank(level) - rank(wanted)), -rank(level)))


def _holds(when: When, effort: Effort | None) -> bool:
    return when == "always" or (when == "without_reasoning" and effort in (None, "none"))


def _check_token_probabilities(
    preset: Preset, profile: ProfileConfig, effort: Effort | None
) -> None:
    when = profile.token_probabilities or "always"
    if not preset.gives_token_probabilities:
        fault, mend = "this provider gives none", "Remove it."
    elif when == "never":
        fault = "this model gives none"
        mend = 'Remove it, or state token_probabilities = "always" in a [profiles.NAME] table.'
    elif not _holds(when, effort):
        fault = "this model gives none while it reasons"
        mend = 'Remove it, or set reasoning_effort = "none".'
    else:
        return
    raise ConfigError("token_probabilities", fault, mend=mend)
