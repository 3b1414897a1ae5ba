"""No live vendor is called, so each vendor's own SDK types stand witness for its format."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

import pytest
from pydantic import TypeAdapter

from tests.support.scripted_vendor import Reply, wire_body

REQUEST_TYPES = {
    "openai": "openai.types.chat.completion_create_params:CompletionCreateParamsNonStreaming",
    "groq": "groq.types.chat.completion_create_params:CompletionCreateParams",
    "anthropic": "anthropic.types.message_create_params:MessageCreateParamsNonStreaming",
    "mistral": "mistralai.client.models.chatcompletionrequest:ChatCompletionRequest",
    "gemini": "google.genai.types:CountTokensConfig",  # the REST body less its `contents`
}
REPLY_TYPES = {
    "openai": "openai.types.chat:ChatCompletion",
    "anthropic": "anthropic.types:Message",
    "gemini": "google.genai.types:GenerateContentResponse",
}
MODELS = [
    ("openai", "gpt-6-luna"),
    ("openai", "gpt-6.3-astra"),
    ("groq", "openai/gpt-oss-120b"),
    ("anthropic", "claude-haiku-5-5"),
    ("mistral", "mistral-small-latest"),
    ("gemini", "gemini-3.8-flash"),
]


@cache
def adapter(path):
    module, name = path.split(":")  # imported late: the SDKs take seconds to load
    return TypeAdapter(getattr(import_module(module), name))


def drain(value):
    """Pydantic checks an `Iterable` field only as it is read."""
    if isinstance(value, dict | list | Iterator):
        for inner in value.values() if isinstance(value, dict) else value:
            drain(inner)


def check_request(provider, body):
    if provider == "gemini":
        body = dict(body)
        for content in body.pop("contents"):
            adapter("google.genai.types:Content").validate_python(content, extra="forbid")
    drain(adapter(REQUEST_TYPES[provider]).validate_python(body, extra="forbid"))


@pytest.mark.filterwarnings("error:.*is not a valid")  # how Google's enums meet a wrong value
@pytest.mark.parametrize(("provider", "model"), MODELS)
async def test_requests_fit_the_sdk_and_a_stray_key_would_not(judge, vendor, provider, model):
    await judge(provider, model).ask()
    body = vendor.calls[0].body
    check_request(provider, body)

    turns = "contents" if provider == "gemini" else "messages"
    options = next(k for k in ("response_format", "output_config", "generationConfig") if k in body)
    for spoiled in (
        body | {"stray": 1},
        body | {options: body[options] | {"stray": 1}},
        body | {turns: [body[turns][-1] | {"stray": 1}]},
    ):
        with pytest.raises(ValueError, match="stray"):
            check_request(provider, spoiled)


@pytest.mark.filterwarnings("error:.*is not a valid")
@pytest.mark.parametrize("finish", ["stop", "length", "refusal"])
@pytest.mark.parametrize("wire", REPLY_TYPES)
def test_scripted_replies_fit_the_sdk(wire, finish):
    body = wire_body(wire, "m", Reply("the answer", finish=finish))
    assert "the answer" in repr(adapter(REPLY_TYPES[wire]).validate_python(body, extra="forbid"))
