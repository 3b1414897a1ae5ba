"""The OpenAI and Anthropic formats, spoken to a server that we did not script: llama.cpp's."""

import json

import pytest

from venire._judges.llm.hosted import VendorModel, open_transport, resolve_endpoint
from venire._schema.completion import Field, Prompt
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import JudgeError

pytestmark = pytest.mark.asyncio(loop_scope="module")

SCHEMA = {
    "type": "object",
    "properties": {"verdict": {"type": "string", "enum": ["pass", "fail"]}},
    "required": ["verdict"],
    "additionalProperties": False,
}


@pytest.fixture(
    params=[("openai", "/v1"), ("llama.cpp", ""), ("anthropic", "")], ids=lambda p: p[0]
)
def ask(request, on_llama):
    provider, root = request.param

    async def ask(user, *, key=on_llama.server._args.key, max_output_tokens=64):
        config = JudgeConfig(
            provider=provider,
            model="smollm2",
            base_url=on_llama.server.info.llama_url + root,
            api_key_env="KEY",
            max_output_tokens=max_output_tokens,
            extra_body={"temperature": 0},  # a sampled greeting can run past the limit
        )
        async with open_transport() as transport:
            model = VendorModel(resolve_endpoint(config, {"KEY": key}), transport)
            return await model.complete(Prompt(system="Be brief.", user=user, schema=SCHEMA))

    ask.provider = provider
    return ask


async def failure_of(call):
    with pytest.raises(JudgeError) as raised:
        await call
    return raised.value


async def test_a_real_reply_comes_with_its_usage(ask):
    completion = await ask("Say hello.")
    assert completion.text
    assert completion.tokens.input > 10
    assert completion.tokens.output > 0
    if ask.provider != "anthropic":  # llama.cpp applies no schema on that route
        assert json.loads(completion.text)["verdict"] in ("pass", "fail")


async def test_a_reply_that_is_cut_off_is_truncated_and_still_billed(ask):
    error = await failure_of(ask("Tell a long story.", max_output_tokens=2))
    assert (error.kind, error.tokens.output) == ("truncated", 2)


async def test_an_overflowing_context_is_too_long(ask):
    assert (await failure_of(ask("word " * 3000))).kind == "too_long"


async def test_a_bad_key_is_unauthorized(ask):
    assert (await failure_of(ask("Say hello.", key="wrong-key"))).kind == "unauthorized"


async def test_a_real_servers_tokens_give_the_odds_of_a_keys_values(on_llama):
    config = JudgeConfig(
        provider="llama.cpp",
        model="smollm2",
        base_url=on_llama.server.info.llama_url,
        api_key_env="KEY",
        token_probabilities=True,
    )
    prompt = Prompt(
        system='Reply with {"verdict": "pass"} or {"verdict": "fail"}.',
        user="Does 2 + 2 = 4 pass or fail?",
        schema=SCHEMA,
        odds_of=Field(key="verdict", values=("pass", "fail")),
    )
    async with open_transport() as transport:
        model = VendorModel(resolve_endpoint(config, {"KEY": on_llama.server._args.key}), transport)
        completion = await model.complete(prompt)
    odds = completion.probabilities
    assert max(odds, key=odds.get) == json.loads(completion.text)["verdict"]
    assert min(odds.values()) > 0
    assert 0.5 < sum(odds.values()) <= 1
