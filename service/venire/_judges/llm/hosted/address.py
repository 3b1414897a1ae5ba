"""Where a judge is called: its base URL and, in a cloud, its region and project."""

import re
from collections.abc import Mapping

import httpx

from venire._judges.llm.hosted.presets import Preset
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

_HOST = re.compile(rb"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[\dA-Fa-f]*:[\dA-Fa-f:.]+")
_REGION = re.compile(r"[a-z][a-z0-9-]{1,40}")  # it becomes part of a host's name
_PROJECT = re.compile(r"[a-z0-9][a-z0-9.:-]{0,100}")


def region_of(config: JudgeConfig, preset: Preset, environ: Mapping[str, str]) -> str:
    """Return an empty string where there is none."""
    variable = None if config.region else first_set(preset.region_variables, environ)
    region = environ[variable] if variable else config.region or preset.default_region or ""
    if region and not _REGION.fullmatch(region):
        fault = f"the region in {variable} is malformed" if variable else "is malformed"
        raise ConfigError("region", fault, hint="Write it like us-east-1 or europe-west4.")
    return region


def missing_region(preset: Preset) -> ConfigError:
    return ConfigError("region", "is needed", hint=f"Set region or {preset.region_variables[0]}.")


def vertex_path(
    config: JudgeConfig, environ: Mapping[str, str], *, region: str, own_project: str | None
) -> str:
    project = config.project or environ.get("GOOGLE_CLOUD_PROJECT") or own_project
    if not project or not _PROJECT.fullmatch(project):
        raise ConfigError(
            "project",
            "is malformed" if project else "is needed",
            hint="Set project or GOOGLE_CLOUD_PROJECT to the project's ID.",
        )
    return f"/v1/projects/{project}/locations/{region}"


def base_url_of(
    config: JudgeConfig, preset: Preset, environ: Mapping[str, str], *, region: str
) -> str:
    variable = None if config.base_url else first_set(preset.base_url_variables, environ)
    usual = preset.base_url_of_region.get(region, preset.base_url)
    if usual and "{region}" in usual:
        usual = usual.format(region=region) if region else None
    text = environ[variable] if variable else config.base_url or usual
    if text is None and preset.region_variables:
        raise missing_region(preset)
    if text is None:
        places = " or ".join(["base_url", *preset.base_url_variables])
        raise ConfigError(
            "base_url",
            f"is needed for the provider {config.provider}",
            hint=f"Set {places} to the server's address.",
        )
    url = checked_url(text.strip(), subject=f"the URL in {variable}" if variable else "the URL")
    if preset.root and f"{preset.root}/".startswith(f"{url.path.rstrip('/')}/"):
        url = url.copy_with(path=preset.root)
    return str(url).rstrip("/")


def checked_url(text: str, *, subject: str) -> httpx.URL:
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
            "base_url", f"{subject} is malformed", hint="Write it like https://host:8000/v1."
        )
    if url.userinfo or "?" in text or "#" in text:
        raise ConfigError(
            "base_url",
            f"{subject} holds credentials, a query or a fragment",
            hint="Remove that part. A key belongs in the variable that api_key_env names.",
        )
    return url


def first_set(variables: tuple[str, ...], environ: Mapping[str, str]) -> str | None:
    return next((variable for variable in variables if environ.get(variable)), None)
