"""`headers`, `extra_body`, `json_mode` and `system_role`."""

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from tests.support.scripted_vendor import Reply
from venire._judges.base import SetupSources, SharedResources
from venire._judges.kinds import set_up_judge
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError
from venire._service.doctor import check_judge

TOKEN = "gateway token-of-the-gateway"


async def test_a_header_comes_from_its_variable_and_is_never_repeated(judge, vendor):
    vendor.script = lambda call: Reply(status=400, body={"error": "Bad token-of-the-gateway"})
    asked = judge("vllm", "m", headers={"X-Gate": "GATE"}, environ={"GATE": TOKEN})
    assert (await asked.failure()).said == "Bad [key]"
    assert vendor.calls[0].headers["x-gate"] == TOKEN
    assert TOKEN not in repr(asked.endpoint)
    assert asked.model.fingerprint == judge("vllm", "m").model.fingerprint


@pytest.mark.parametrize(
    ("provider", "variable", "header"),
    [
        ("anthropic", "ANTHROPIC_WORKSPACE_ID", "anthropic-workspace-id"),
        ("openai", "OPENAI_ORG_ID", "openai-organization"),
        ("openai-responses", "OPENAI_PROJECT_ID", "openai-project"),
    ],
)
async def test_a_vendors_own_variables_become_its_headers(
    judge, vendor, provider, variable, header
):
    for value in ("ours", ""):
        await judge(provider, api_key_env="KEY", environ={"KEY": "k", variable: value}).ask()
    assert [call.headers.get(header) for call in vendor.calls] == ["ours", None]


async def test_extra_body_merges_at_every_depth_and_has_the_last_word(judge, vendor):
    extra = {"generationConfig": {"seed": 7, "maxOutputTokens": 99}, "labels": {"team": "a"}}
    await judge("gemini", "gemini-3.8-flash", extra_body=extra).ask()
    (call,) = vendor.calls
    assert extra["generationConfig"].items() < call.body["generationConfig"].items()
    assert (call.body["labels"], call.schema is None) == ({"team": "a"}, False)


@pytest.mark.parametrize(
    "provider", ["openai", "openai-responses", "anthropic", "gemini", "bedrock"]
)
async def test_the_schema_and_the_system_role_can_be_switched_off(judge, vendor, provider):
    await judge(provider, json_mode="none", system_role=False).ask("So?")
    (call,) = vendor.calls
    assert (call.schema, call.system, call.user) == (None, "", "Reply in JSON.\n\nSo?")


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"headers": {"X-Gate": "UNSET_NAME"}}, "UNSET_NAME is not set"),
        ({"headers": {"X-Gate": "Bearer secret"}}, "its variable is not set"),
        ({"headers": {"X-Gate": "BROKEN"}}, "control character"),
        ({"headers": {"X-Gate: secret": "GATE"}}, "no header's name"),
        ({"headers": {"Content-Length": "GATE"}}, "set by Venire"),
        ({"extra_body": {"messages": []}}, "extra_body.messages"),
        ({"extra_body": {"stream": True}}, "extra_body.stream"),
        ({"extra_body": {"seed": object()}}, "not JSON"),
        ({"provider": "webhook", "extra_body": {"seed": 1}}, "means nothing to webhook"),
    ],
)
def test_a_mistake_is_named_and_no_value_is_quoted(table, said):
    usual = {"provider": "vllm", "model": "m", "base_url": "http://127.0.0.1:9"}
    sources = SetupSources(environ={"GATE": TOKEN, "BROKEN": "secret\r\nX-Other: 1"})
    with pytest.raises(ConfigError, match=said) as caught:
        set_up_judge("j", JudgeConfig(**usual | table), sources)
    assert "secret" not in str(caught.value)


async def test_a_webhook_takes_headers_too(transport):
    async def refuse(request):
        return web.Response(status=400, text=f"Bad {request.headers['x-gate']}")

    async with RawTestServer(refuse) as server:
        url, headers = str(server.make_url("/judge")), {"X-Gate": "GATE"}
        table = JudgeConfig(provider="webhook", model="m", base_url=url, headers=headers)
        setup = set_up_judge("j", table, SetupSources(environ={"GATE": TOKEN}))
        backend = setup.open(SharedResources(transport=transport, local_models=None))
        assert '"Bad [key]"' in (await check_judge(setup, backend)).detail
