"""Each cloud and each of OpenAI's other endpoints, through the real service."""

import pytest

from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, check, fair
from tests.support.token_server import TokenServer

# name: provider, model, how its path ends, the cost of 100 tokens in and 20 out
JUDGES = {
    "bedrock": ("bedrock", "us.anthropic.claude-haiku-5-5", "/converse", 22e-6),
    "responses": ("openai-responses", "gpt-6-luna", "/responses", 20e-6),
    "claude": ("vertex", "claude-haiku-5-5", ":rawPredict", 20e-6),
    "gemini": ("vertex", "gemini-3.8-flash", ":generateContent", 300e-6),
    "decisions": ("openai-decisions", "gpt-6-luna", "/decisions", None),
}


def script(call):
    if "FORBIDDEN" in call.user:
        return Reply(finish="refusal")
    odds = {"pass": 0.1, "fail": 0.9, "cannot_judge": 0}
    return Reply(odds=odds) if call.choices else fair(call)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clouds")
    with ScriptedVendor(script) as vendor, TokenServer() as tokens:
        config = {
            "judges": {
                name: {"provider": provider, "model": model, "base_url": vendor.base_url(provider)}
                for name, (provider, model, *_) in JUDGES.items()
            },
            "panels": {name: {"judges": [name]} for name in JUDGES},
            "profiles": {"luna": {"pattern": "gpt-6-luna", "default_effort": "medium"}},
        }
        keys = {"OPENAI_API_KEY": "made-up", "AWS_BEARER_TOKEN_BEDROCK": "made-up"}
        with Service(folder, config, env=keys | tokens.google_environ(folder)) as service:
            yield service, vendor


@pytest.mark.parametrize("name", JUDGES)
def test_a_verdict_is_decided_and_priced_and_a_refusal_is_none(running, name):
    service, vendor = running
    *_, route, cost_usd = JUDGES[name]
    evaluation = service.evaluate(check("poor", panel=name)).json()
    assert (evaluation["status"], evaluation["verdict"]) == ("decided", "fail")
    assert evaluation["usage"]["cost_usd"] == pytest.approx(cost_usd)
    assert vendor.calls[-1].path.endswith(route)

    refused = service.evaluate(check("FORBIDDEN", panel=name))
    assert (refused.status_code, refused.json()["ballots"][0]["error"]) == (422, "refused")


def test_the_configs_profile_shapes_the_call(running):
    service, vendor = running
    service.evaluate(check(panel="responses"))
    assert vendor.calls[-1].body["reasoning"] == {"effort": "medium"}
