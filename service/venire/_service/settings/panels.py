"""Builds panels from their tables, with the default seats and quorum."""

from collections.abc import Mapping

from msgspec import structs

from venire._panel.panel import JudgeInfo, Panel
from venire._panel.rubrics import Library
from venire._schema.config.tables import PanelConfig
from venire._schema.errors import ConfigError
from venire._schema.validation import suggestion

_USUAL_SEATS = 3


def set_up_panels(
    configured: Mapping[str, PanelConfig],
    judges: Mapping[str, JudgeInfo],
    rubrics: Library,
    *,
    self_assembled: bool = False,
) -> dict[str, Panel]:
    """Unless it is configured, `default` draws on every judge."""
    panels = {}
    for name, config in {"default": PanelConfig(judges=list(judges)), **configured}.items():
        try:
            panels[name] = _set_up(name, config, judges, rubrics)
        except ConfigError as error:
            raise error.within(f"panels.{name}") from None
    if self_assembled and "default" not in configured:
        panels["default"] = structs.replace(panels["default"], self_assembled=True)
    return panels


def _set_up(
    name: str, config: PanelConfig, judges: Mapping[str, JudgeInfo], rubrics: Library
) -> Panel:
    for member in config.judges:
        if member not in judges:
            fault = f"names `{member}`, which is no judge"
            raise ConfigError("judges", fault, hint=suggestion(member, list(judges)))
        if config.judges.count(member) > 1:
            raise ConfigError("judges", f"names `{member}` twice", hint="Name it once.")
    pool = tuple(judges[member] for member in config.judges)
    seats = config.seats or min(_USUAL_SEATS, len(pool))
    quorum = config.quorum or min(seats, seats // 2 + 1)
    if seats > len(pool):
        hint = f"Add judges, or set it to {len(pool)} or less."
        raise ConfigError("seats", f"is more than the {len(pool)} in the pool", hint=hint)
    if quorum > seats:
        hint = f"Add seats, or set it to {seats} or less."
        raise ConfigError("quorum", f"is more than the {seats} seats", hint=hint)
    return Panel(name=name, pool=pool, seats=seats, quorum=quorum, rubrics=rubrics)
