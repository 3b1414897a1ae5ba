"""No live vendor is called, so each vendor's own SDK types stand witness for its format."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

import botocore.session
import pytest
from botocore.validate import validate_parameters
from pydantic import TypeAdapter

from tests.support.scripted_vendor import Reply, wire_body
from venire._schema.completion import Field, Image

REQUEST_TYPES = {
    "openai": "openai.types.chat.completion_create_params:CompletionCreateParamsNonStreaming",
    "openai-responses": (
        "openai.types.responses.response_create_params:ResponseCreateParamsNonStreaming"
    ),
    "openai-decisions": "openai.types.decision_create_params:DecisionCreateParams",
    "groq": "groq.types.chat.completion_create_params:CompletionCreateParams",
    "anthropic": "anthropic.types.message_create_params:MessageCreateParamsNonStreaming",
    "mistral": "mistralai.client.models.chatcompletionrequest:ChatCompletionRequest",
    "gemini": "google.genai.types:CountTokensConfig",  # the REST body less its `contents`
}
REPLY_TYPES = {
    "openai": "openai.types.chat:ChatCompletion",
    "responses": "openai.types.responses:Response",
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


@cache
def converse():
    return (
        botocore.session.Session().get_service_model("bedrock-runtime").operation_model("Converse")
    )


def check_request(provider, body):
    if provider == "bedrock":
        return validate_parameters(body | {"modelId": "m"}, converse().input_shape)
    if provider == "vertex":
        provider = "gemini" if "contents" in body else "anthropic"
        if provider == "anthropic":
            body = body | {"model": "m"}
            assert (
                body.pop("anthropic_version")
                == import_module("anthropic._constants").ANTHROPIC_API_VERSION
            )
    if provider == "gemini":
        body = dict(body)
        for content in body.pop("contents"):
            adapter("google.genai.types:Content").validate_python(content, extra="forbid")
    return drain(adapter(REQUEST_TYPES[provider]).validate_python(body, extra="forbid"))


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


@pytest.mark.filterwarnings("error:.*is not a valid")
@pytest.mark.parametrize(
    ("provider", "model", "config"),
    [
        ("openai", "gpt-6-luna", {"token_probabilities": True}),
        ("openai-responses", "gpt-6-luna", {"token_probabilities": True}),
        ("openai-responses", "gpt-6.3-astra", {"reasoning_effort": "max"}),
        ("openai-decisions", "gpt-6-luna", {}),
        ("anthropic", "claude-haiku-4-5", {"reasoning_effort": "high"}),
        ("anthropic", "claude-haiku-5-5", {"reasoning_effort": "none"}),
        ("mistral", "mistral-small-latest", {"reasoning_effort": "high"}),
        ("vertex", "claude-opus-4-8", {"reasoning_effort": "high"}),
        ("vertex", "gemini-helium", {"reasoning_effort": "max", "token_probabilities": True}),
        ("bedrock", "us.anthropic.claude-opus-4-8", {"reasoning_effort": "high"}),
        ("bedrock", "us.amazon.nova-2-lite-v1:0", {}),
    ],
)
async def test_a_request_with_every_option_fits_the_sdk(judge, vendor, provider, model, config):
    await judge(provider, model, **config).ask_with(
        system="Long enough to be cached. " * 200,
        images=(Image(media_type="image/png", base64="AAAA", caption="Image 1:"),),
        odds_of=Field(key="score", values=("1", "2")),
    )
    body = vendor.calls[0].body
    check_request(provider, body)
    with pytest.raises(Exception, match="stray"):
        check_request(provider, body | {"stray": 1})


@pytest.mark.parametrize("wire", ["openai", "responses", "gemini"])
def test_scripted_token_probabilities_fit_the_sdk(wire):
    body = wire_body(wire, "m", Reply(weighed=[{"said": 0.5, "unsaid": 0.25}]))
    reply = adapter(REPLY_TYPES[wire]).validate_python(body, extra="forbid")
    assert "unsaid" in reply.model_dump_json()


@pytest.mark.parametrize("finish", ["stop", "length", "refusal"])
def test_scripted_decisions_and_converse_replies_fit_the_sdks(finish):
    decision = wire_body("decisions", "m", Reply(finish=finish))
    adapter("openai.types:Decision").validate_python(decision, extra="forbid")
    reply = wire_body("bedrock", "m", Reply(finish=finish))
    validate_parameters(reply, converse().output_shape)
    assert reply["stopReason"] in converse().output_shape.members["stopReason"].enum
