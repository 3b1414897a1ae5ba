import os

import pytest

from tests.support.scripted_vendor import ScriptedVendor
from venire._config.schema import JudgeConfig
from venire._errors import JudgeError
from venire._exchange import Prompt
from venire._vendors import VendorModel, open_transport, resolve_endpoint

SCHEMA = {
    "type": "object",
    "properties": {"score": {"anyOf": [{"type": "number"}, {"type": "null"}]}},
    "required": ["score"],
    "additionalProperties": False,
}


class Judge:
    key = "sk-test-1234"
    schema = SCHEMA

    def __init__(self, transport, **config):
        endpoint = resolve_endpoint(JudgeConfig(api_key_env="KEY", **config), {"KEY": self.key})
        self.model = VendorModel(endpoint, transport)

    async def ask(self, user="17 \u00d7 3 = 51, 对吗?"):
        return await self.model.complete(Prompt(system="Reply in JSON.", user=user, schema=SCHEMA))

    async def failure(self, *user):
        with pytest.raises(JudgeError) as caught:
            await self.ask(*user)
        return caught.value


@pytest.fixture(autouse=True)
def _no_proxy_of_the_host(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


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
