"""A judge's table, its provider's preset and its model's profile, resolved into one endpoint."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

import httpx

from venire._config.schema import JudgeConfig, Price
from venire._errors import ConfigError
from venire._vendors.parameters import Parameters
from venire._vendors.presets import Preset, presets
from venire._vendors.profiles import list_price, profile_of
from venire._vendors.wires import WIRES

# A ballot takes about a hundred tokens; the rest is room to think. Many models allow no more.
_MAX_OUTPUT_TOKENS = 4096
# Some keys are valid variable names, so only what reads as a few capital words is ever quoted.
_PLAIN_VARIABLE_NAME = re.compile(r"[A-Z]{1,16}\d{0,3}(_[A-Z0-9]{1,16})*")
_HOST = re.compile(rb"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[\dA-Fa-f]*:[\dA-Fa-f:.]+")
_VISIBLE_ASCII = re.compile(r"[!-~]+")


@dataclass(frozen=True, kw_only=True, slots=True)
class Endpoint:
    preset: Preset = field(repr=False)
    url: str
    model: str
    parameters: Parameters
    context_tokens: int | None
    price: Price | None
    key_variable: str | None
    key: str | None = field(repr=False)


def resolve_endpoint(config: JudgeConfig, environ: Mapping[str, str]) -> Endpoint:
    """Raise `ConfigError`, with its key relative to the judge's table, for what cannot work."""
    preset = _preset(config.provider)
    if config.model != config.model.strip() or not config.model.isprintable():
        raise ConfigError("model", "holds stray spaces or control characters", mend="Remove them.")
    url = WIRES[preset.wire].url(_base_url(config, preset, environ), config.model)
    key_variable = _key_variable(config, preset, environ)
    profile = profile_of(config.model)
    return Endpoint(
        preset=preset,
        url=url,
        model=config.model,
        parameters=Parameters(
            max_output_tokens=config.max_output_tokens or _MAX_OUTPUT_TOKENS,
            limit_field=preset.limit_field,
            json_mode=preset.json_mode,
            temperature=0 if (profile or preset).takes_temperature else None,
            effort=profile.effort if profile else None,
            extras=preset.extras,
        ),
        context_tokens=config.context_tokens or preset.context_tokens,
        price=config.price or list_price(config.provider, config.model),
        key_variable=key_variable,
        key=_key(key_variable, environ) if key_variable else None,
    )


def _preset(provider: str) -> Preset:
    if provider in presets():
        return presets()[provider]
    known = sorted([*presets(), "local"])
    guesses = get_close_matches(provider.lower(), known, n=1)
    guess = f'Did you mean "{guesses[0]}"? ' if guesses else ""
    raise ConfigError(
        "provider", "is not a known provider", mend=f"{guess}Use one of: {', '.join(known)}."
    )


def _base_url(config: JudgeConfig, preset: Preset, environ: Mapping[str, str]) -> str:
    variable = None if config.base_url else _first_set(preset.base_url_variables, environ)
    text = environ[variable] if variable else config.base_url or preset.base_url
    if text is None:
        places = " or ".join(["base_url", *preset.base_url_variables])
        raise ConfigError(
            "base_url",
            f"is needed for the provider {config.provider}",
            mend=f"Set {places} to the server's address.",
        )
    url = _checked_url(text.strip(), subject=f"the URL in {variable}" if variable else "the URL")
    if preset.root and f"{preset.root}/".startswith(f"{url.path.rstrip('/')}/"):
        url = url.copy_with(path=preset.root)
    return str(url).rstrip("/")


def _checked_url(text: str, *, subject: str) -> httpx.URL:
    """The URL is never quoted: it may hold a password."""
    try:
        url = httpx.URL(text)
        well_formed = (
            url.scheme in {"http", "https"}
            and _HOST.fullmatch(url.raw_host)
            and (url.port is None or 0 < url.port < 2**16)
            and " " not in text
        )
    except (httpx.InvalidURL, UnicodeError):
        well_formed = False
    if not well_formed:
        raise ConfigError(
            "base_url", f"{subject} is malformed", mend="Write it like https://host:8000/v1."
        )
    if url.userinfo or "?" in text or "#" in text:
        raise ConfigError(
            "base_url",
            f"{subject} holds credentials, a query or a fragment",
            mend="Remove that part. A key belongs in the variable that api_key_env names.",
        )
    return url


def _key_variable(config: JudgeConfig, preset: Preset, environ: Mapping[str, str]) -> str | None:
    named = config.api_key_env
    if named and named not in environ and not _PLAIN_VARIABLE_NAME.fullmatch(named):
        raise ConfigError(
            "api_key_env",
            "names no variable that is set, and may be the key itself",
            mend="Put the key in an environment variable, and give that variable's name here.",
        )
    candidates = (named,) if named else preset.key_variables
    variable = _first_set(candidates, environ)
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


def _first_set(variables: tuple[str, ...], environ: Mapping[str, str]) -> str | None:
    return next((variable for variable in variables if environ.get(variable)), None)
