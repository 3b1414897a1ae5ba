"""Signature Version 4 for Bedrock, from botocore."""

import re
import time
from collections.abc import Mapping
from typing import Any

from botocore.auth import SigV4Auth  # type: ignore[import-untyped]  # it ships no stubs
from botocore.awsrequest import AWSRequest  # type: ignore[import-untyped]
from botocore.credentials import ReadOnlyCredentials  # type: ignore[import-untyped]
from botocore.exceptions import BotoCoreError, ClientError  # type: ignore[import-untyped]
from botocore.session import Session  # type: ignore[import-untyped]

from venire._judges.llm.hosted.logins.refresh import Refresh
from venire._schema.errors import ConfigError, JudgeError

_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_TRUSTED_SECONDS = 60  # botocore renews a role's keys at least ten minutes before they expire


class AwsLogin:
    project: str | None = None

    def __init__(self, environ: Mapping[str, str] | None, *, region: str) -> None:
        """With no `environ`, botocore looks for the machine's credentials at the first call."""
        self.variable = None if environ is None else _VARIABLES[1]
        self._region = region
        self._keys: Any = None if environ is None else _keys_in(environ)
        self._trusted_until = float("-inf" if environ is None else "inf")
        self._source: Any = None
        self._refresh = Refresh(self._fetch_keys)

    async def headers(self, url: str, content: bytes) -> Mapping[str, str]:
        if time.monotonic() > self._trusted_until:
            self._keys = await self._refresh()
            self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        request = AWSRequest("POST", url, data=content)
        SigV4Auth(self._keys, "bedrock", self._region).add_auth(request)
        return dict(request.headers)

    def rejected(self) -> None:
        """A signature is made anew for each call, so there is nothing to drop."""

    def secrets(self) -> list[str]:
        return [self._keys.access_key, self._keys.token or ""] if self._keys else []

    def _fetch_keys(self) -> Any:
        try:
            self._source = self._source or Session().get_credentials()
            if self._source is None:
                raise JudgeError("unauthorized", "this machine has no AWS credentials")
            return self._source.get_frozen_credentials()
        except (BotoCoreError, ClientError, OSError, RuntimeError, KeyError, ValueError) as error:
            detail = f"AWS gave no credentials ({type(error).__name__})"
            raise JudgeError("unavailable", detail, retry="later") from None


def _keys_in(environ: Mapping[str, str]) -> Any:
    for variable in _VARIABLES:
        if not re.fullmatch("[!-~]*", environ.get(variable, "")):
            raise ConfigError(
                "api_key_env",
                f"{variable} holds whitespace, a control character or a non-ASCII one",
                hint="Set it again; a line break at its end is the usual cause.",
            )
    return ReadOnlyCredentials(*(environ.get(variable) or None for variable in _VARIABLES))
