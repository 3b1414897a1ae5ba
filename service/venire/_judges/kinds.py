"""Which kind of judge a table's `provider` names. A new kind is one line here."""

from collections.abc import Callable
from difflib import get_close_matches

from venire._judges.base import JudgeSetup, SetupSources
from venire._judges.custom.python import set_up_python
from venire._judges.custom.webhook import set_up_webhook
from venire._judges.encoder.judge import set_up_encoder
from venire._judges.llm.hosted.presets import presets
from venire._judges.llm.setup import set_up_hosted, set_up_local
from venire._judges.trained.judge import set_up_trained
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

# Every vendor's preset is a hosted chat model.
_KINDS: dict[str, Callable[[str, JudgeConfig, SetupSources], JudgeSetup]] = {
    "encoder": set_up_encoder,
    "local": set_up_local,
    "python": set_up_python,
    "trained": set_up_trained,
    "webhook": set_up_webhook,
}


def set_up_judge(name: str, config: JudgeConfig, sources: SetupSources) -> JudgeSetup:
    """Raise `ConfigError`, with its key relative to the judge's table, for what cannot work."""
    kinds = dict.fromkeys(presets(), set_up_hosted) | _KINDS
    if config.provider not in kinds:
        guesses = get_close_matches(config.provider.lower(), kinds, n=1)
        guess = f'Did you mean "{guesses[0]}"? ' if guesses else ""
        hint = f"{guess}Use one of: {', '.join(sorted(kinds))}."
        raise ConfigError("provider", "is not a known provider", hint=hint)
    return kinds[config.provider](name, config, sources)
