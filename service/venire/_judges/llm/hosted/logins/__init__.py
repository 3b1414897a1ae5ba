"""Cloud credentials, for judges that have no plain key. Their libraries load only when needed.

Only `machine_identity` lets a library search for credentials, since that search calls the
machine's metadata server.
"""

from collections.abc import Mapping
from typing import Protocol

from venire._judges.llm.hosted.address import missing_region
from venire._judges.llm.hosted.presets import Preset
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

_GOOGLE_FILE = "GOOGLE_APPLICATION_CREDENTIALS"
_AZURE_CLIENT = ("AZURE_TENANT_ID", "AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET")
_AWS_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")


class Login(Protocol):
    variable: str | None  # where the credentials came from
    project: str | None  # the one that they name

    async def headers(self, url: str, content: bytes) -> Mapping[str, str]:
        """Raise `JudgeError` where no credentials can be had."""

    def rejected(self) -> None:
        """Note that the vendor answered 401."""

    def secrets(self) -> list[str]:
        """Return what goes out in headers, and so could be echoed."""


def login_of(
    config: JudgeConfig, preset: Preset, environ: Mapping[str, str], *, region: str
) -> Login | None:
    try:
        if preset.cloud == "google":
            return _google_login(config, environ)
        if preset.cloud == "aws":
            return _aws_login(config, preset, environ, region=region)
        if preset.cloud == "azure":
            return _azure_login(config, preset, environ)
    except ImportError:
        extra = config.provider
        raise ConfigError(
            "provider",
            "needs packages that are missing, to log in without an API key",
            hint=f"Install the `{extra}` extra: pip install '.[{extra}]' in a checkout, or "
            f"pip install 'venire[{extra}] @ SOURCE' with the wheel or git URL that you used.",
        ) from None
    return None


def _google_login(config: JudgeConfig, environ: Mapping[str, str]) -> Login:
    if not (config.machine_identity or environ.get(_GOOGLE_FILE)):
        raise _no_credentials(f"{_GOOGLE_FILE} to a service account's key file")
    from venire._judges.llm.hosted.logins.google import GoogleLogin

    if config.machine_identity:
        return GoogleLogin(None)
    return GoogleLogin.from_file(environ[_GOOGLE_FILE], variable=_GOOGLE_FILE)


def _aws_login(
    config: JudgeConfig, preset: Preset, environ: Mapping[str, str], *, region: str
) -> Login:
    if not (config.machine_identity or all(map(environ.get, _AWS_KEYS))):
        raise _no_credentials(f"{preset.key_variables[0]}, or {' and '.join(_AWS_KEYS)}")
    if not region:
        raise missing_region(preset)
    from venire._judges.llm.hosted.logins.aws import AwsLogin

    return AwsLogin(None if config.machine_identity else environ, region=region)


def _azure_login(config: JudgeConfig, preset: Preset, environ: Mapping[str, str]) -> Login:
    if not (config.machine_identity or all(map(environ.get, _AZURE_CLIENT))):
        raise _no_credentials(
            f"{' or '.join(preset.key_variables)}, or all of {', '.join(_AZURE_CLIENT)}"
        )
    from venire._judges.llm.hosted.logins.azure import AzureLogin

    return AzureLogin(None) if config.machine_identity else AzureLogin.from_client_secret(environ)


def _no_credentials(variables: str) -> ConfigError:
    hint = f"Set {variables}; or set machine_identity = true, to use this machine's own."
    return ConfigError("api_key_env", "there are no credentials", hint=hint)
