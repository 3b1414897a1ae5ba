"""Checks a specialist's table at start-up, so that no request meets a broken template."""

import re

from venire._config.schema import SpecialistConfig
from venire._errors import ConfigError
from venire._judging.reply_text import plain
from venire._judging.specialist import MATERIALS, PLACEHOLDER, REPLY_FORMS, RESPONSES, Specialist


def specialist_of(config: SpecialistConfig) -> Specialist:
    for task, template in config.templates.items():
        _check_template(task, template)
    if not config.scale[0] < config.scale[1]:
        raise ConfigError("specialist.scale", "does not rise", mend="Give [worst, best].")
    return Specialist(
        system=config.system,
        templates=tuple(sorted(config.templates.items())),
        pattern=_pattern(config.reply),
        scale=config.scale,
        words=tuple(sorted((plain(word), meaning) for word, meaning in config.words.items())),
        confidence=config.confidence,
    )


def _check_template(task: str, template: str) -> None:
    key, needed = f"specialist.templates.{task}", RESPONSES[task] | {"criteria"}
    found = set(PLACEHOLDER.findall(template))
    if unknown := sorted(found - needed - MATERIALS):
        known = ", ".join(f"{{{name}}}" for name in sorted(needed | MATERIALS))
        raise ConfigError(
            key, f"has the unknown placeholder {{{unknown[0]}}}", mend=f"Use {known}."
        )
    if missing := sorted(needed - found):
        raise ConfigError(key, f"lacks {{{missing[0]}}}", mend="Add it.")


def _pattern(reply: str) -> str:
    pattern = REPLY_FORMS.get(reply, reply)
    mend = f"Give {', '.join(REPLY_FORMS)}, or a regular expression with (?P<verdict>…)."
    try:
        groups = re.compile(pattern).groupindex
    except re.error as error:
        raise ConfigError("specialist.reply", f"is no pattern: {error}", mend=mend) from None
    if "verdict" not in groups:
        raise ConfigError("specialist.reply", "has no group named `verdict`", mend=mend)
    return pattern
