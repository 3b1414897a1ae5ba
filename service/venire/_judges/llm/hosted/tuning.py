"""The parameters for one judge: what its table asks for, in terms that its model accepts."""

from typing import Any, get_args

from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._schema.config.tables import Effort, JudgeConfig, ProfileConfig, When
from venire._schema.errors import ConfigError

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
    effort_fields = next(
        (f for part, f in preset.effort_fields.items() if part in config.model), {}
    )
    if effort_fields and config.reasoning_effort == "none" and not profile.default_effort:
        effort = None  # it thinks only when asked to
    json_mode = config.json_mode or profile.json_mode or preset.json_mode
    temperature = profile.temperature or ("always" if preset.takes_temperature else "never")
    if config.token_probabilities:
        _check_token_probabilities(preset, profile, effort)
    return Parameters(
        max_output_tokens=config.max_output_tokens
        or _OUTPUT_TOKENS.get(effort, _USUAL_OUTPUT_TOKENS),
        limit_field=preset.limit_field,
        json_mode=None if json_mode == "none" else json_mode,
        temperature=0 if _holds(temperature, effort) else None,
        effort=effort,
        effort_is_chosen=config.reasoning_effort is not None,
        thinking=profile.thinking,
        token_probabilities=config.token_probabilities,
        cache_marks=config.prompt_caching
        and preset.takes_cache_marks
        and bool(profile.takes_cache_marks),
        extras=preset.extras,
        system_role=config.system_role,
        extra_body=config.extra_body or {},
        beside_temperature=preset.beside_temperature,
        effort_fields=_filled_in(effort_fields, effort),
    )


def _filled_in(value: Any, effort: Effort | None) -> Any:
    if isinstance(value, dict):
        return {name: _filled_in(inner, effort) for name, inner in value.items()}
    return effort if value == "{effort}" else value


def _effort(config: JudgeConfig, preset: Preset, profile: ProfileConfig) -> Effort | None:
    """Return the nearest level that this model accepts. A tie goes to the higher one."""
    wanted = config.reasoning_effort or profile.default_effort
    own = (levels for part, levels in preset.efforts_of_models.items() if part in config.model)
    offered = next(own, preset.efforts)
    accepted_levels = set(_EFFORTS if offered is None else offered)
    if profile.thinking:
        accepted_levels.add("none")  # by Claude's own switch
    levels = accepted_levels.intersection(_EFFORTS if profile.efforts is None else profile.efforts)
    if not levels and config.reasoning_effort not in (None, "none"):
        raise ConfigError(
            "reasoning_effort",
            f"is not supported by {config.model} at {config.provider}",
            hint="Remove it. If it is supported, list the `efforts` in a [profiles.NAME] table.",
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
        fault, hint = "this provider returns no token probabilities", "Remove it."
    elif when == "never":
        fault = "this model returns no token probabilities"
        hint = 'Remove it, or state token_probabilities = "always" in a [profiles.NAME] table.'
    elif not _holds(when, effort):
        fault = "this model returns no token probabilities while it reasons"
        hint = 'Remove it, or set reasoning_effort = "none".'
    else:
        return
    raise ConfigError("token_probabilities", fault, hint=hint)
