"""Keys and headers: read from the environment, and kept out of all that is shown."""

import re
from collections.abc import Iterable, Mapping

from venire._judges.llm.hosted.address import first_set
from venire._judges.llm.hosted.presets import Preset
from venire._schema.errors import ConfigError

# Some keys are valid variable names, so only what reads as a few capital words is ever quoted.
_PLAIN_VARIABLE_NAME = re.compile(r"[A-Z]{1,16}\d{0,3}(_[A-Z0-9]{1,16})*")
_VISIBLE_ASCII = re.compile(r"[!-~]+")
_HEADER_NAME = re.compile(r"[\w.-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[!-~]([ -~]*[!-~])?")
_FRAMING_HEADERS = frozenset({"connection", "content-length", "transfer-encoding"})
_SHORTEST_SECRET_CHARS = 16  # shorter keys are placeholders, such as `ollama`, and ordinary words
_SET_IT_AGAIN = "Set it again; a line break at its end is the usual cause."


def named_key(variable: str, environ: Mapping[str, str]) -> str:
    """Return the key in the variable that `api_key_env` names."""
    key_variable_of(variable, environ)
    return key_in(variable, environ)


def key_variable_of(
    named: str | None, environ: Mapping[str, str], preset: Preset | None = None
) -> str | None:
    if named and named not in environ and not _PLAIN_VARIABLE_NAME.fullmatch(named):
        raise ConfigError(
            "api_key_env",
            "names no variable that is set, and may be the key itself",
            hint="Put the key in an environment variable, and give that variable's name here.",
        )
    candidates = (named,) if named else preset.key_variables if preset else ()
    variable = first_set(candidates, environ)
    if variable is None and (named or (preset and preset.needs_key)):
        raise ConfigError(
            "api_key_env",
            f"there is no key in {' or '.join(candidates)}",
            hint=f"Set {candidates[0]}, or name another variable in api_key_env.",
        )
    return variable


def key_in(variable: str, environ: Mapping[str, str]) -> str:
    if not _VISIBLE_ASCII.fullmatch(environ[variable]):
        fault = f"the key in {variable} holds whitespace, a control character or a non-ASCII one"
        raise ConfigError("api_key_env", fault, hint=_SET_IT_AGAIN)
    return environ[variable]


def named_headers(variables: Mapping[str, str], environ: Mapping[str, str]) -> dict[str, str]:
    """Return each header with the value of the variable that is named for it."""
    for header, variable in variables.items():
        if not _HEADER_NAME.fullmatch(header):
            hint = 'Write it like headers = { X-Team = "TEAM_ID" }.'
            raise ConfigError("headers", "holds a key that is no header's name", hint=hint)
        key = f"headers.{header}"
        if header.lower() in _FRAMING_HEADERS:
            raise ConfigError(key, "is set by Venire", hint="Remove it.")
        if not environ.get(variable):
            shown = variable if _PLAIN_VARIABLE_NAME.fullmatch(variable) else "its variable"
            hint = "Put the header's value in an environment variable, and give its name here."
            raise ConfigError(key, f"{shown} is not set", hint=hint)
        if not _HEADER_VALUE.fullmatch(environ[variable]):
            fault = f"{variable} holds stray spaces, a control character or a non-ASCII one"
            raise ConfigError(key, fault, hint=_SET_IT_AGAIN)
    return {header: environ[variable] for header, variable in variables.items()}


def without_secrets(
    text: str, secrets: Iterable[str], *, shortest_chars: int = _SHORTEST_SECRET_CHARS
) -> str:
    """A proxy may return its own error, with the API key in it, as the model's text."""
    # A header's value may be a scheme and a token, of which only the token comes back.
    forms = {form for secret in secrets for form in (secret, secret.rpartition(" ")[2])}
    for form in sorted(forms, key=len, reverse=True):
        if len(form) >= shortest_chars:
            text = text.replace(form, "[key]")
    return text
