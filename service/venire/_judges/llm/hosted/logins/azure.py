"""Microsoft Entra tokens for Azure OpenAI, from azure-identity."""

import re
import time
from collections.abc import Mapping
from typing import Self

from azure.core.credentials import AccessToken, TokenCredential
from azure.core.exceptions import AzureError, ClientAuthenticationError
from azure.identity import AzureAuthorityHosts, ClientSecretCredential, DefaultAzureCredential

from venire._judges.llm.hosted.logins.refresh import Refresh
from venire._schema.errors import ConfigError, JudgeError

_SCOPE = "https://cognitiveservices.azure.com/.default"
_ENTRA_CODE = re.compile(r"AADSTS\d{1,9}")
_RENEW_SECONDS = 120  # before a token expires
# The library would wait and retry for minutes, and every call of the judge with it.
_BRIEF = {"connection_timeout": 10, "read_timeout": 10, "retry_total": 0}


class AzureLogin:
    project: str | None = None

    def __init__(self, credential: TokenCredential | None, *, variable: str | None = None) -> None:
        """With no `credential`, the library looks for the machine's at the first call."""
        self.variable = variable
        self._credential = credential
        self._token = AccessToken("", 0)
        self._refresh = Refresh(self._fetch_token)

    @classmethod
    def from_client_secret(cls, environ: Mapping[str, str]) -> Self:
        try:
            credential = ClientSecretCredential(
                environ["AZURE_TENANT_ID"],
                environ["AZURE_CLIENT_ID"],
                environ["AZURE_CLIENT_SECRET"],
                authority=environ.get("AZURE_AUTHORITY_HOST")
                or AzureAuthorityHosts.AZURE_PUBLIC_CLOUD,
                **_BRIEF,
            )
        except ValueError:
            fault = "AZURE_TENANT_ID or AZURE_AUTHORITY_HOST is malformed"
            raise ConfigError("api_key_env", fault, hint="Set it again.") from None
        return cls(credential, variable="AZURE_CLIENT_SECRET")

    async def headers(self, url: str, content: bytes) -> Mapping[str, str]:
        if time.time() > self._token.expires_on - _RENEW_SECONDS:
            self._token = await self._refresh()
        return {"Authorization": f"Bearer {self._token.token}"}

    def rejected(self) -> None:
        self._token = AccessToken(self._token.token, 0)

    def secrets(self) -> list[str]:
        return [self._token.token]

    def _fetch_token(self) -> AccessToken:
        try:
            self._credential = self._credential or DefaultAzureCredential(**_BRIEF)
            return self._credential.get_token(_SCOPE)
        except (AzureError, ValueError) as error:
            raise _judge_error(error) from None


def _judge_error(error: Exception) -> JudgeError:
    """The library raises one error for a wrong secret and for an outage. Entra's codes differ."""
    if isinstance(error, ClientAuthenticationError) and (code := _ENTRA_CODE.search(str(error))):
        return JudgeError("unauthorized", f"Entra gave no token ({code[0]})")
    advice = "Check this machine's identity, the AZURE_ variables and the network."
    detail = f"Entra gave no token ({type(error).__name__})"
    return JudgeError("unavailable", detail, retry="later", advice=advice)
