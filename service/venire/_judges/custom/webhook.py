"""A judge behind a URL of one's own."""

from functools import partial

import httpx

from venire._judges.base import USUAL_CONCURRENCY, JudgeSetup, SetupSources, SharedResources
from venire._judges.custom.judge import CustomJudge, custom_setup
from venire._judges.llm.hosted.address import checked_url
from venire._judges.llm.hosted.credentials import named_headers, named_key, without_secrets
from venire._judges.llm.hosted.error_body import VendorErrorBody, vendors_message
from venire._judges.llm.hosted.faults import status_error
from venire._judges.llm.hosted.transport import USUAL_HEADERS, exchange
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError, JudgeError

_EXTENSIONS = {"timeout": {"connect": 10.0}}  # the request's deadline bounds the rest


def set_up_webhook(name: str, config: JudgeConfig, sources: SetupSources) -> JudgeSetup:
    if config.base_url is None:
        raise ConfigError("base_url", "is needed", hint="Set it to the webhook's whole URL.")
    url = checked_url(config.base_url.strip(), subject="the URL")
    key = named_key(config.api_key_env, sources.environ) if config.api_key_env else None
    own = named_headers(config.headers or {}, sources.environ)
    headers = httpx.Headers(USUAL_HEADERS | ({"Authorization": f"Bearer {key}"} if key else {}))
    headers.update(own)

    def open_judge(shared: SharedResources) -> CustomJudge:
        send = partial(_post, shared.transport, url, headers, [key or "", *own.values()])
        return CustomJudge(name, send, str(url), config.model, config.version)

    concurrency = config.max_concurrency or USUAL_CONCURRENCY
    return custom_setup(name, config, open_judge, concurrency=concurrency)


async def _post(
    transport: httpx.AsyncBaseTransport,
    url: httpx.URL,
    headers: httpx.Headers,
    secrets: list[str],
    body: bytes,
) -> str:
    request = httpx.Request("POST", url, headers=headers, content=body, extensions=_EXTENSIONS)
    response, reply = await exchange(transport, request)
    if not response.is_success:
        # By its status alone: the body has no form that we know, and may echo the item.
        unread = VendorErrorBody(None, private="")
        error = status_error(response.status_code, response.headers, unread, tokens=None)
        error.said = vendors_message(reply, secrets)
        raise error
    try:
        text = reply.decode("utf-8-sig")
    except UnicodeError:
        raise JudgeError("unreadable", "the reply is not UTF-8", retry="later") from None
    return without_secrets(text, secrets)
