import ipaddress
import os
import socket

import pytest

from tests.support.scripted_vendor import ScriptedVendor
from venire._judges.llm.hosted import VendorModel, open_transport, resolve_endpoint
from venire._schema.completion import Prompt
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import JudgeError

SCHEMA = {
    "type": "object",
    "properties": {"score": {"anyOf": [{"type": "number"}, {"type": "null"}]}},
    "required": ["score"],
    "additionalProperties": False,
}
CHOICES = ("Yes", "No")


class Judge:
    key = "sk-test-1234"
    schema = SCHEMA

    def __init__(self, transport, *, environ=None, **config):
        """With an `environ` of its own, it gets no key."""
        if environ is None:
            environ = {"KEY": self.key, "GOOGLE_CLOUD_PROJECT": "acme"}
            config["api_key_env"] = "KEY"
        self.endpoint = resolve_endpoint(JudgeConfig(**config), environ)
        self.model = VendorModel(self.endpoint, transport)

    async def ask(self, user="17 \u00d7 3 = 51, 对吗?"):
        return await self.ask_with(user=user)

    async def ask_with(self, **fields):
        form = {"schema": SCHEMA} if self.endpoint.abilities.takes_schema else {"choices": CHOICES}
        usual = {"system": "Reply in JSON.", "user": "Is it so?", **form}
        return await self.model.complete(Prompt(**usual | fields))

    async def failure(self, *user):
        with pytest.raises(JudgeError) as caught:
            await self.ask(*user)
        return caught.value


@pytest.fixture(autouse=True)
def _no_proxy_of_the_host(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """Cloud libraries have hosts built in. One that tried them would fail here, unsent."""
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if not (host == "localhost" or _is_loopback(host)):
            pytest.fail(f"a test tried to reach {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@pytest.fixture
def vendor():
    with ScriptedVendor() as vendor:
        yield vendor


@pytest.fixture
async def transport():
    async with open_transport() as transport:
        yield transport


@pytest.fixture
def judge(vendor, transport):
    def build(provider="openai", model="gpt-6-luna", *, transport=transport, **config):
        config.setdefault("base_url", vendor.base_url(provider))
        return Judge(transport, provider=provider, model=model, **config)

    return build
