"""Builds panels from their tables, with the default seats and quorum."""

from collections.abc import Mapping

from venire._config.schema import PanelConfig
from venire._errors import ConfigError
from venire._judging.panel import Judge, Panel
from venire._mistakes import suggestion
from venire._rubrics import Library

_USUAL_SEATS = 3


def set_up_panels(
    configured: Mapping[str, PanelConfig], judges: Mapping[str, Judge], rubrics: Library
) -> dict[str, Panel]:
    """Unless it is configured, `default` draws on every judge."""
    panels = {}
    for name, config in {"default": PanelConfig(judges=list(judges)), **configured}.items():
        try:
            panels[name] = _set_up(name, config, judges, rubrics)
        except ConfigError as error:
            raise error.within(f"panels.{name}") from None
    return panels


def _set_up(name: str, config: PanelConfig, judges: Mapping[str, Judge], rubrics: Library) -> Panel:
    for member in config.judges:
        if member not in judges:
            fault = f"names `{member}`, which is no judge"
            raise ConfigError("judges", fault, mend=suggestion(member, list(judges)))
        if config.judges.count(member) > 1:
            raise ConfigError("judges", f"names `{member}` twice", mend="Name it once.")
    pool = tuple(judges[member] for member in config.judges)
    seats = config.seats or min(_USUAL_SEATS, len(pool))
    quorum = config.quorum or seats // 2 + 1
    if seats > len(pool):
        mend = f"Add judges, or set it to {len(pool)} or less."
        raise ConfigError("seats", f"is more than the {len(pool)} in the pool", mend=mend)
    if quorum > seats:
        mend = f"Add seats, or set it to {seats} or less."
        raise ConfigError("quorum", f"is more than the {seats} seats", mend=mend)
    return Panel(name=name, pool=pool, seats=seats, quorum=quorum, rubrics=rubrics)
