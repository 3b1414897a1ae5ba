import re

import pytest

from venire._judges.llm.hosted import judges_from_environment, resolve_endpoint
from venire._judges.llm.hosted.presets import presets
from venire._panel.families import families_of
from venire._schema.config.tables import JudgeConfig, Price
from venire._schema.errors import ConfigError

KEYS = {name: "hunter2" for preset in presets().values() for name in preset.key_variables}
KEYS |= {"AWS_REGION": "us-east-1", "GOOGLE_CLOUD_PROJECT": "acme"}
CHAT = "/chat/completions"


def resolve(provider="openai", model="m", environ=KEYS, **config):
    return resolve_endpoint(JudgeConfig(provider=provider, model=model, **config), environ)


@pytest.mark.parametrize(
    ("provider", "base_url", "url"),
    [
        ("openai", None, f"https://api.openai.com/v1{CHAT}"),
        ("openai", f"http://h/v1{CHAT}", f"http://h/v1{CHAT}"),
        ("openai", "http://[::1]:9/v1/", f"http://[::1]:9/v1{CHAT}"),
        ("anthropic", None, "https://api.anthropic.com/v1/messages"),
        ("anthropic", "http://h/v1", "http://h/v1/messages"),
        ("gemini", "http://h", "http://h/v1beta/models/m:generateContent"),
        ("azure", "https://r.test/", f"https://r.test/openai/v1{CHAT}"),
        ("openai-responses", None, "https://api.openai.com/v1/responses"),
        ("openai-decisions", None, "https://api.openai.com/v1/decisions"),
        ("bedrock", None, "https://bedrock-runtime.us-east-1.amazonaws.com/model/m/converse"),
        ("groq", None, f"https://api.groq.com/openai/v1{CHAT}"),
        ("openrouter", None, f"https://openrouter.ai/api/v1{CHAT}"),
        ("ollama", "http://gpu_box:11434", f"http://gpu_box:11434/v1{CHAT}"),
    ],
)
def test_a_base_url_leads_to_the_providers_route(provider, base_url, url):
    assert resolve(provider, base_url=base_url).url == url


def vertex(model, **config):
    return resolve("vertex", model, api_key_env="GOOGLE_API_KEY", **config)


@pytest.mark.parametrize(
    ("model", "region", "host", "route"),
    [
        ("gemini-helium", "global", "aiplatform", "google/models/gemini-helium:generateContent"),
        ("claude-x@1", "eu", "aiplatform.eu.rep", "anthropic/models/claude-x@1:rawPredict"),
        ("m", "us-east5", "us-east5-aiplatform", "google/models/m:generateContent"),
    ],
)
def test_vertex_has_a_host_for_each_region_and_a_route_for_each_maker(model, region, host, route):
    place = f"https://{host}.googleapis.com/v1/projects/acme/locations/{region}"
    assert vertex(model, region=region).url == f"{place}/publishers/{route}"


def test_the_config_outranks_the_base_url_variable():
    environ = KEYS | {"OPENAI_BASE_URL": "http://a/v1"}
    assert resolve(environ=environ).url == f"http://a/v1{CHAT}"
    assert resolve(environ=environ, base_url="http://b/v1").url == f"http://b/v1{CHAT}"


@pytest.mark.parametrize(
    ("config", "key", "words"),
    [
        ({"model": "m\n"}, "model", "control characters"),
        ({"environ": {"OPENAI_API_KEY": ""}}, "api_key_env", "Set OPENAI_API_KEY"),
        ({"environ": {"OPENAI_API_KEY": "hunter2\n"}}, "api_key_env", "whitespace"),
        ({"provider": "ollama", "api_key_env": "HOUSE_KEY"}, "api_key_env", "Set HOUSE_KEY"),
        ({"api_key_env": "sk-hunter2"}, "api_key_env", "the key itself"),
        ({"api_key_env": "gsk_hunter2"}, "api_key_env", "the key itself"),
        ({"region": "eu"}, "region", "does not apply to"),
        ({"provider": "bedrock", "region": "x.test/hunter2"}, "region", "malformed"),
        ({"provider": "bedrock", "environ": KEYS | {"AWS_REGION": ""}}, "region", "AWS_REGION"),
        ({"provider": "bedrock", "environ": {"AWS_REGION": "eu"}}, "api_key_env", "AWS_BEARER"),
        ({"provider": "vertex"}, "api_key_env", "GOOGLE_APPLICATION_CREDENTIALS"),
        ({"provider": "vertex", "api_key_env": "XAI_API_KEY", "project": "a/b"}, "project", "ID"),
        (
            {"model": "gpt-4.1", "reasoning_effort": "high"},
            "reasoning_effort",
            "is not supported by",
        ),
        (
            {"provider": "anthropic", "token_probabilities": True},
            "token_probabilities",
            "returns no token probabilities",
        ),
        (
            {"model": "gpt-6.2-sol", "token_probabilities": True},
            "token_probabilities",
            "returns no token probabilities",
        ),
        (
            {"model": "gpt-6-luna", "token_probabilities": True, "reasoning_effort": "low"},
            "token_probabilities",
            "while it reasons",
        ),
        ({"provider": "azure"}, "base_url", "AZURE_OPENAI_ENDPOINT"),
        ({"provider": "openai-compatible"}, "base_url", "is needed"),
        ({"base_url": "https://me:hunter2@h"}, "base_url", "credentials"),
        ({"base_url": "https://h?key=hunter2"}, "base_url", "query"),
        ({"environ": KEYS | {"OPENAI_BASE_URL": "hunter2"}}, "base_url", "OPENAI_BASE_URL"),
        *(
            ({"base_url": url}, "base_url", "malformed")
            for url in ("h:80", "ftp://h", "http://", "http://h:99999", "http://a..b", "http://[")
        ),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_quoted(config, key, words):
    with pytest.raises(ConfigError, match=words) as caught:
        resolve(**config)
    assert caught.value.key == key
    assert "hunter2" not in str(caught.value)


def test_a_key_stays_out_of_reprs_and_away_from_other_servers():
    assert "hunter2" not in repr(resolve())
    assert resolve("gemini").key_variable == "GOOGLE_API_KEY"
    assert resolve("openai-compatible", base_url="http://h").key is None


def test_a_list_price_holds_only_at_the_models_maker():
    own = Price(input=1, output=2)
    assert resolve(model="gpt-6-luna-2026-10-01").price.cache_read == 0.01
    assert resolve("openai-responses", "gpt-6-luna").price.input == 0.1
    assert resolve("openai-decisions", "gpt-6-luna").price is None
    assert resolve("bedrock", "us.anthropic.claude-haiku-5-5").price.input == 0.11
    assert vertex("claude-haiku-5-5").price.input == 0.1
    assert vertex("claude-haiku-5-5", region="eu").price is None
    assert resolve(model="gpt-6-luna", price=own).price == own
    assert resolve("litellm", "gpt-6-luna").price is None
    assert resolve(model="ft:gpt-6-luna:acme::x").price is None


def test_one_key_seats_two_of_its_vendors_models():
    assert judges_from_environment({"OPENAI_API_KEY": ""}) == {}
    assert list(judges_from_environment({"ANTHROPIC_API_KEY": "k"})) == ["haiku", "sonnet"]


def test_every_default_judge_resolves_has_a_family_and_sits_once():
    pool = judges_from_environment(KEYS).values()
    assert all(families_of(resolve_endpoint(config, KEYS).model) for config in pool)
    assert len({re.sub(r".*/|global\.\w+\.", "", each.model) for each in pool}) == len(pool)
