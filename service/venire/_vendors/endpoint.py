"""A judge's table, its provider's preset and its model's profile, resolved into one endpoint."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from venire._config.schema import JudgeConfig, Price, ProfileConfig
from venire._errors import ConfigError
from venire._exchange import Abilities
from venire._vendors.address import base_url_of, first_set, region_of, vertex_path
from venire._vendors.logins import Login, login_of
from venire._vendors.parameters import Parameters
from venire._vendors.presets import Preset, WireName, presets
from venire._vendors.prices import list_price
from venire._vendors.profiles import profile_of
from venire._vendors.tuning import parameters_of
from venire._vendors.wires import WIRES

# Some keys are valid variable names, so only what reads as a few capital words is ever quoted.
_PLAIN_VARIABLE_NAME = re.compile(r"[A-Z]{1,16}\d{0,3}(_[A-Z0-9]{1,16})*")
_VISIBLE_ASCII = re.compile(r"[!-~]+")


@dataclass(frozen=True, kw_only=True, slots=True)
class Endpoint:
    preset: Preset = field(repr=False)
    wire: WireName
    url: str
    model: str
    parameters: Parameters
    abilities: Abilities
    context_tokens: int | None
    price: Price | None
    key_variable: str | None
    key: str | None = field(repr=False)
    login: Login | None = field(repr=False)  # a cloud's credentials, where there is no key


def resolve_endpoint(
    config: JudgeConfig, environ: Mapping[str, str], profiles: Iterable[ProfileConfig] = ()
) -> Endpoint:
    """Raise `ConfigError`, with its key relative to the judge's table, for what cannot work."""
    preset = _preset(config.provider)
    if config.model != config.model.strip() or not config.model.isprintable():
        raise ConfigError("model", "holds stray spaces or control characters", mend="Remove them.")
    _check_cloud_keys(config, preset)
    region = region_of(config, preset, environ)
    base_url = base_url_of(config, preset, environ, region=region)
    key_variable = None if config.machine_identity else _key_variable(config, preset, environ)
    login = None if key_variable else login_of(config, preset, environ, region=region)
    if preset.cloud == "google":
        own_project = login.project if login else None
        path = vertex_path(config, environ, region=region, own_project=own_project)
        base_url = base_url.removesuffix("/v1") + path
    wire = _wire(config.model, preset)
    profile = profile_of(config.model, profiles)
    parameters = parameters_of(config, preset, profile)
    only_choices = wire == "decisions"
    sees_images = profile.sees_images if config.sees_images is None else config.sees_images
    return Endpoint(
        preset=preset,
        wire=wire,
        url=WIRES[wire].url(base_url, config.model),
        model=config.model,
        parameters=parameters,
        abilities=Abilities(
            sees_images=bool(sees_images),
            takes_schema=not only_choices,
            takes_free_text=not only_choices,
            takes_choices=only_choices,
            token_probabilities=parameters.token_probabilities and not only_choices,
        ),
        context_tokens=config.context_tokens or profile.context_tokens or preset.context_tokens,
        price=config.price or list_price(preset.prices or config.provider, config.model, region),
        key_variable=key_variable or (login.variable if login else None),
        key=_key(key_variable, environ) if key_variable else None,
        login=login,
    )


def _wire(model: str, preset: Preset) -> WireName:
    special = (wire for start, wire in preset.wire_of_models.items() if model.startswith(start))
    return next(special, preset.wire)


def _check_cloud_keys(config: JudgeConfig, preset: Preset) -> None:
    applies = {
        "region": preset.cloud is not None,
        "machine_identity": preset.cloud is not None,
        "project": preset.cloud == "google",
    }
    for key in applies:
        if getattr(config, key) and not applies[key]:
            raise ConfigError(key, f"means nothing to {config.provider}", mend="Remove it.")
    if config.machine_identity and config.api_key_env:
        raise ConfigError("machine_identity", "excludes api_key_env", mend="Remove one of them.")


def _preset(provider: str) -> Preset:
    if provider in presets():
        return presets()[provider]
    known = sorted([*presets(), "local"])
    guesses = get_close_matches(provider.lower(), known, n=1)
    guess = f'Did you mean "{guesses[0]}"? ' if guesses else ""
    raise ConfigError(
        "provider", "is not a known provider", mend=f"{guess}Use one of: {', '.join(known)}."
    )


def _key_variable(config: JudgeConfig, preset: Preset, environ: Mapping[str, str]) -> str | None:
    named = config.api_key_env
    if named and named not in environ and not _PLAIN_VARIABLE_NAME.fullmatch(named):
        raise ConfigError(
            "api_key_env",
            "names no variable that is set, and may be the key itself",
            mend="Put the key in an environment variable, and give that variable's name here.",
        )
    candidates = (named,) if named else preset.key_variables
    variable = first_set(candidates, environ)
    if variable is None and (named or preset.needs_key):
        raise ConfigError(
            "api_key_env",
            f"there is no key in {' or '.join(candidates)}",
            mend=f"Set {candidates[0]}, or name another variable in api_key_env.",
        )
    return variable


def _key(variable: str, environ: Mapping[str, str]) -> str:
    if not _VISIBLE_ASCII.fullmatch(environ[variable]):
        raise ConfigError(
            "api_key_env",
            f"the key in {variable} holds whitespace, a control character or a non-ASCII one",
            mend="Set it again; a line break at its end is the usual cause.",
        )
    return environ[variable]
