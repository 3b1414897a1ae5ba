"""Checks a specialist's table at start-up, so that no request meets a broken template."""

import regex

from venire._judges.llm.specialist import MATERIALS, PLACEHOLDER, REPLY_FORMS, RESPONSES, Specialist
from venire._panel.reply_text import plain
from venire._schema.config.tables import SpecialistConfig
from venire._schema.errors import ConfigError


def specialist_of(config: SpecialistConfig) -> Specialist:
    for task, template in config.templates.items():
        _check_template(task, template)
    if not config.scale[0] < config.scale[1]:
        raise ConfigError("specialist.scale", "does not rise", hint="Give [worst, best].")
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
            key, f"has the unknown placeholder {{{unknown[0]}}}", hint=f"Use {known}."
        )
    if missing := sorted(needed - found):
        raise ConfigError(key, f"lacks {{{missing[0]}}}", hint="Add it.")


def _pattern(reply: str) -> str:
    pattern = REPLY_FORMS.get(reply, reply)
    hint = f"Give {', '.join(REPLY_FORMS)}, or a regular expression with (?P<verdict>…)."
    try:
        groups = regex.compile(pattern).groupindex
    except regex.error as error:
        raise ConfigError("specialist.reply", f"is no pattern: {error}", hint=hint) from None
    if "verdict" not in groups:
        raise ConfigError("specialist.reply", "has no group named `verdict`", hint=hint)
    return pattern
