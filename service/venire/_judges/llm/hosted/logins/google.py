"""OAuth tokens for Vertex, from Google's auth library."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import google.auth
from google.auth import exceptions
from google.auth.transport.requests import Request
from google.oauth2 import credentials as user_account
from google.oauth2 import service_account

from venire._judges.llm.hosted.logins.refresh import Refresh
from venire._schema.errors import ConfigError, JudgeError

_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_TIMEOUT_SECONDS = 10
# Files of other types say where to fetch a token or what program to run, so they need opting in.
_LOADERS: dict[str, Any] = {
    "service_account": service_account.Credentials.from_service_account_info,
    "authorized_user": user_account.Credentials.from_authorized_user_info,
}


class _BriefRequest(Request):
    """The library would wait two minutes, and every call of the judge with it."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault("timeout", _TIMEOUT_SECONDS)
        return super().__call__(*arguments, **options)  # type: ignore[no-untyped-call]  # untyped


class GoogleLogin:
    def __init__(self, credentials: Any, *, variable: str | None = None) -> None:
        """With no `credentials`, the library looks for the machine's at the first call."""
        self.variable = variable
        self.project: str | None = getattr(credentials, "project_id", None)
        self._credentials = credentials
        self._token: str | None = None
        self._was_rejected = False
        self._refresh = Refresh(self._fetch_token)

    @classmethod
    def from_file(cls, path: str, *, variable: str) -> Self:
        """Neither the path nor an error's words are quoted: either may hold the key itself."""
        try:
            info = json.loads(Path(path).expanduser().read_bytes())
            return cls(_LOADERS[info["type"]](info, scopes=_SCOPES), variable=variable)
        except OSError as error:
            fault = f"cannot be read ({error.strerror})"
        except (ValueError, LookupError, TypeError, AttributeError, exceptions.GoogleAuthError):
            fault = "is neither a service account's key nor a user's login"
        raise ConfigError(
            "api_key_env",
            f"the file that {variable} names {fault}",
            hint="Give the path of a key file. For federation, set machine_identity = true.",
        )

    async def headers(self, url: str, content: bytes) -> Mapping[str, str]:
        if self._token is None or self._was_rejected or not self._credentials.valid:
            self._token = await self._refresh()
            self._was_rejected = False
        headers = {"Authorization": f"Bearer {self._token}"}
        if billed_project := self._credentials.quota_project_id:
            headers["x-goog-user-project"] = billed_project
        return headers

    def rejected(self) -> None:
        self._was_rejected = True

    def secrets(self) -> list[str]:
        return [self._token or ""]

    def _fetch_token(self) -> str:
        request = _BriefRequest()
        try:
            if self._credentials is None:
                self._credentials, _ = google.auth.default(_SCOPES, request)
            self._credentials.refresh(request)
        except exceptions.GoogleAuthError as error:
            raise _judge_error(error) from None
        except (ValueError, TypeError, AttributeError):
            detail = "Google's token server gave a malformed answer"
            raise JudgeError("unavailable", detail, retry="later") from None
        finally:
            request.session.close()
        return str(self._credentials.token)


def _judge_error(error: exceptions.GoogleAuthError) -> JudgeError:
    causes = (error, error.__cause__)
    if error.retryable or any(isinstance(cause, exceptions.TransportError) for cause in causes):
        return JudgeError("unavailable", "Google's token server gave no answer", retry="later")
    return JudgeError("unauthorized", f"Google gave no token ({type(error).__name__})")
