"""Which judges there are: the config file's, else those of the keys that are set, else local."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from msgspec import structs

from venire._config.schema import JudgeConfig, Price, ProfileConfig
from venire._errors import ConfigError
from venire._exchange import Abilities
from venire._judging.families import families_of
from venire._judging.panel import Judge
from venire._local import DEFAULT_JUDGES, LOCAL_ABILITIES, check_config, missing_packages
from venire._settings.specialists import specialist_of
from venire._vendors import Endpoint, check_profiles, judges_from_environment, resolve_endpoint

_FREE = Price(input=0, output=0)
_PLAIN_NAME = re.compile(r"\w[\w.:/-]{0,63}")
_INSTALL_LOCAL = (
    "Install the `local` extra: pip install '.[local]' in a checkout, "
    "or pip install 'venire[local] @ SOURCE' with the wheel or git URL that you used."
)


@dataclass(frozen=True)
class JudgeSetup:
    judge: Judge
    config: JudgeConfig
    endpoint: Endpoint | None  # None for a local judge

    @property
    def price(self) -> Price | None:
        return self.endpoint.price if self.endpoint else self.config.price or _FREE

    @property
    def gives_perplexity(self) -> bool:
        return self.endpoint.preset.gives_perplexity if self.endpoint else True

    @property
    def abilities(self) -> Abilities:
        return self.endpoint.abilities if self.endpoint else LOCAL_ABILITIES


def set_up_judges(
    configured: Mapping[str, JudgeConfig],
    environ: Mapping[str, str],
    profiles: Mapping[str, ProfileConfig],
) -> dict[str, JudgeSetup]:
    check_profiles(profiles)
    configs = configured or judges_from_environment(environ)
    if not configs and missing_packages():
        raise ConfigError(
            "judges",
            "there are none: no vendor key is set, and the local judges are not installed",
            mend=f"Set a key such as OPENAI_API_KEY. Or: {_INSTALL_LOCAL}",
        )
    judges = {}
    for name, config in (configs or DEFAULT_JUDGES).items():
        try:
            judges[name] = _set_up(name, config, environ, profiles.values())
        except ConfigError as error:
            raise error.within(f"judges.{name}") from None
    return judges


def _set_up(
    name: str, config: JudgeConfig, environ: Mapping[str, str], profiles: Collection[ProfileConfig]
) -> JudgeSetup:
    if not _PLAIN_NAME.fullmatch(name):
        mend = "Use up to 64 letters, digits and _ . : / -."
        raise ConfigError("", "is not a plain name", mend=mend)
    is_local = config.provider == "local"
    if is_local:
        check_config(config)
        if missing_packages():
            raise ConfigError("provider", "needs packages that are missing", mend=_INSTALL_LOCAL)
    endpoint = None if is_local else _endpoint(config, environ, profiles)
    abilities = endpoint.abilities if endpoint else LOCAL_ABILITIES
    _check_manner(config, abilities)
    judge = Judge(
        name=name,
        model=config.model,
        families=_families(config),
        self_bias=config.self_bias,
        local=is_local,
        sees=abilities.sees_images,
        only_chooses=not abilities.takes_free_text,
        weighs_tokens=config.token_probabilities and abilities.token_probabilities,
        specialist=specialist_of(config.specialist) if config.specialist else None,
        samples=config.samples,
    )
    return JudgeSetup(judge, config, endpoint)


def _endpoint(
    config: JudgeConfig, environ: Mapping[str, str], profiles: Collection[ProfileConfig]
) -> Endpoint:
    endpoint = resolve_endpoint(config, environ, profiles)
    if config.samples == 1:
        return endpoint
    # At a temperature of 0, samples would agree and say nothing of the judge's doubt.
    return replace(endpoint, parameters=structs.replace(endpoint.parameters, temperature=None))


def _check_manner(config: JudgeConfig, abilities: Abilities) -> None:
    if config.samples > 1 and (config.provider == "local" or not abilities.takes_free_text):
        fault = "is of no use: this judge gives the same odds every time"
        raise ConfigError("samples", fault, mend="Remove it.")
    if config.specialist and not abilities.takes_free_text:
        fault = "needs a judge that writes its reply"
        raise ConfigError("specialist", fault, mend="Use another provider.")
    if config.specialist and config.token_probabilities:
        fault = "is not supported for a specialist"
        raise ConfigError("token_probabilities", fault, mend="Remove it.")


def _families(config: JudgeConfig) -> frozenset[str]:
    """A declared family is spelled as authors' are, so that `llama` recuses for `meta`."""
    if not config.family:
        return families_of(config.model)
    declared = [config.family] if isinstance(config.family, str) else config.family
    return frozenset().union(*(families_of(each) or {each.strip().lower()} for each in declared))
