"""A judge's table, its provider's preset and its model's profile, resolved into one endpoint."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from venire._judges.llm.hosted.address import base_url_of, region_of, vertex_path
from venire._judges.llm.hosted.credentials import key_in, key_variable_of, named_headers
from venire._judges.llm.hosted.extra_body import check_extra_body
from venire._judges.llm.hosted.formats import WIRES
from venire._judges.llm.hosted.logins import Login, login_of
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset, WireName, presets
from venire._judges.llm.hosted.prices import list_price
from venire._judges.llm.hosted.profiles import profile_of
from venire._judges.llm.hosted.tuning import parameters_of
from venire._schema.completion import Abilities
from venire._schema.config.tables import JudgeConfig, Price, ProfileConfig
from venire._schema.errors import ConfigError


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
    headers: dict[str, str] = field(repr=False)  # from the environment, so perhaps secret
    login: Login | None = field(repr=False)  # a cloud's credentials, where there is no key


def resolve_endpoint(
    config: JudgeConfig, environ: Mapping[str, str], profiles: Iterable[ProfileConfig] = ()
) -> Endpoint:
    """Raise `ConfigError`, with its key relative to the judge's table, for what cannot work."""
    preset = presets()[config.provider]
    if config.model != config.model.strip() or not config.model.isprintable():
        raise ConfigError("model", "holds stray spaces or control characters", hint="Remove them.")
    _check_cloud_keys(config, preset)
    check_extra_body(config.extra_body or {})
    region = region_of(config, preset, environ)
    base_url = base_url_of(config, preset, environ, region=region)
    key_variable = (
        None if config.machine_identity else key_variable_of(config.api_key_env, environ, preset)
    )
    login = None if key_variable else login_of(config, preset, environ, region=region)
    if preset.cloud == "google":
        own_project = login.project if login else None
        path = vertex_path(config, environ, region=region, own_project=own_project)
        base_url = base_url.removesuffix("/v1") + path
    wire = _wire(config.model, preset)
    profile = profile_of(config.model, profiles)
    parameters = parameters_of(config, preset, profile)
    usual_headers = {h: name for h, name in preset.header_variables.items() if environ.get(name)}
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
        key=key_in(key_variable, environ) if key_variable else None,
        headers=named_headers(usual_headers | (config.headers or {}), environ),
        login=login,
    )


def _wire(model: str, preset: Preset) -> WireName:
    special = (wire for start, wire in preset.wire_of_models.items() if model.startswith(start))
    return next(special, preset.wire)


def _check_cloud_keys(config: JudgeConfig, preset: Preset) -> None:
    applies = {
        "region": bool(preset.region_variables),
        "machine_identity": preset.cloud is not None,
        "project": preset.cloud == "google",
    }
    for key in applies:
        if getattr(config, key) and not applies[key]:
            raise ConfigError(key, f"does not apply to {config.provider}", hint="Remove it.")
    if config.machine_identity and config.api_key_env:
        raise ConfigError(
            "machine_identity", "cannot be used with api_key_env", hint="Remove one of them."
        )
