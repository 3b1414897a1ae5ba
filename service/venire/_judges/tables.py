"""What every kind of judge reads from its table in the same way."""

from collections.abc import Iterable

from msgspec import structs

from venire._panel.families import families_of
from venire._panel.item.item import Item
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

FOR_CHAT_MODELS = (
    *("region", "project", "machine_identity", "reasoning_effort", "token_probabilities"),
    *("samples", "specialist", "prompt_caching", "max_output_tokens", "price"),
    *("extra_body", "json_mode", "system_role"),
)


def families_in(config: JudgeConfig) -> frozenset[str]:
    """A declared family is spelled as authors' are, so that `llama` recuses for `meta`."""
    if not config.family:
        return families_of(config.model)
    declared = [config.family] if isinstance(config.family, str) else config.family
    return frozenset().union(*(families_of(each) or {each.strip().lower()} for each in declared))


def lacks_task(item: Item, *, config: JudgeConfig) -> str | None:
    if config.tasks and (task := item.task.name) not in config.tasks:
        return f"does not have `{task}` among its `tasks`"
    return None


def refuse_keys(config: JudgeConfig, keys: Iterable[str]) -> None:
    """A key that would be ignored is a mistake."""
    defaults = {field.name: field.default for field in structs.fields(config)}
    for key in keys:
        if getattr(config, key) != defaults[key]:
            raise ConfigError(key, f"means nothing to {config.provider}", hint="Remove it.")
