import re

import pytest

from tests.support.scripted_vendor import Reply
from venire._judges.llm.hosted.presets import presets
from venire._schema.completion import Completion, Image, Tokens
from venire._schema.errors import JudgeError

WIRES = ["openai", "openai-responses", "anthropic", "gemini", "vertex", "bedrock"]


def chat(message=None, **fields):
    choice = {"message": message or {"content": "ok"}, "finish_reason": "stop"}
    return {"choices": [choice], **fields}


@pytest.mark.parametrize("provider", sorted(presets().keys() - {"openai-decisions"}))
async def test_every_provider_makes_one_call_and_reads_its_reply(judge, vendor, provider):
    vendor.script = lambda call: Reply("好", served_model="m-1", usage=(7, 3))
    asked = judge(provider, "m")
    completion = await asked.ask('"quoted" 文本\n')
    served = None if provider == "bedrock" else "m-1"
    assert completion == Completion(
        text="好", tokens=Tokens(input=7, output=3), served_model=served
    )
    (call,) = vendor.calls
    assert (call.model, call.system, call.user) == ("m", "Reply in JSON.", '"quoted" 文本\n')
    assert call.schema == (None if provider == "deepseek" else asked.schema)
    header = {"azure": "api-key", "gemini": "x-goog-api-key", "vertex": "x-goog-api-key"}.get(
        provider, "authorization"
    )
    assert call.headers[header] == ("Bearer " if header == "authorization" else "") + asked.key


@pytest.mark.parametrize(
    ("provider", "model", "options"),
    [
        ("openai", "gpt-6-luna", {"store": False, "reasoning_effort": "none", "temperature": 0}),
        ("openai", "gpt-6.2-sol", {"store": False, "reasoning_effort": "low"}),
        ("openai", "ft:gpt-4.1:acme::x", {"store": False, "temperature": 0}),
        ("openai", "not-yet-released", {"store": False}),
        ("anthropic", "claude-haiku-4-5", {}),
        ("mistral", "mistral-large-4", {"temperature": 0}),
    ],
)
async def test_a_model_gets_only_what_it_accepts(judge, vendor, provider, model, options):
    await judge(provider, model).ask()
    body = vendor.calls[0].body
    assert {
        k: body[k] for k in ("store", "reasoning_effort", "temperature") if k in body
    } == options
    assert body["max_completion_tokens" if provider == "openai" else "max_tokens"] == 4096
    assert "effort" not in body.get("output_config", {})


MISTRAL_PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]},
    {"type": "text", "text": "ok"},
]
CLAUDE_BLOCKS = [
    {"type": "thinking", "thinking": "hm", "signature": "s"},
    {"type": "text", "text": "o"},
    {"type": "not_yet_invented", "text": "hm"},
    {"type": "text", "text": "k"},
]
GEMINI_CANDIDATE = {"content": {"parts": [{"text": "hm", "thought": True}, {"text": "ok"}]}}
CHAT_USAGE = {
    "prompt_tokens": 100,
    "completion_tokens": 20,
    "prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": None},
    "completion_tokens_details": {"reasoning_tokens": 15},
}
CLAUDE_USAGE = {
    "input_tokens": 30,
    "output_tokens": 20,
    "cache_read_input_tokens": 60,
    "cache_creation_input_tokens": 10,
}
CONVERSE = {
    "output": {
        "message": {
            "content": [{"reasoningContent": {"reasoningText": {"text": "hm"}}}, {"text": "ok"}]
        }
    },
    "usage": {
        "inputTokens": 30,
        "outputTokens": 20,
        "cacheReadInputTokens": 60,
        "cacheWriteInputTokens": 10,
    },
}
RESPONSE = {
    "output": [
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "hm"}]},
        {
            "type": "message",
            "phase": "commentary",
            "content": [{"type": "output_text", "text": "hm"}],
        },
        {"type": "message", "content": [{"type": "output_text", "text": "ok"}]},
    ],
    "usage": {
        "input_tokens": 100,
        "output_tokens": 20,
        "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 10},
    },
}
GEMINI_USAGE = {"promptTokenCount": 100, "candidatesTokenCount": 5, "thoughtsTokenCount": 15}


@pytest.mark.parametrize(
    ("provider", "body", "tokens"),
    [
        ("mistral", chat({"content": MISTRAL_PARTS}), None),
        ("vllm", chat({"content": "ok", "reasoning": "hm"}, usage=None, error=None), None),
        ("vllm", chat(usage={"prompt_tokens": -1}), None),
        ("bedrock", CONVERSE, Tokens(input=100, output=20, cache_read=60, cache_write=10)),
        ("openai-responses", RESPONSE, Tokens(input=100, output=20, cache_read=60, cache_write=10)),
        ("openai", chat(usage=CHAT_USAGE), Tokens(input=100, output=20, cache_read=60)),
        ("xai", chat(usage=CHAT_USAGE), Tokens(input=100, output=35, cache_read=60)),
        (
            "deepseek",
            chat(usage={"prompt_tokens": 9, "total_tokens": 12, "prompt_cache_hit_tokens": 4}),
            Tokens(input=9, output=3, cache_read=4),
        ),
        ("openrouter", chat(usage={"prompt_tokens": 9, "cost": 0}), Tokens(input=9, billed_usd=0)),
        ("litellm", chat(usage={"prompt_tokens": 9}), Tokens(input=9, billed_usd=0.25)),
        (
            "anthropic",
            {"content": CLAUDE_BLOCKS, "stop_reason": "brand_new", "usage": CLAUDE_USAGE},
            Tokens(input=100, output=20, cache_read=60, cache_write=10),
        ),
        (
            "gemini",
            {"candidates": [GEMINI_CANDIDATE], "usageMetadata": GEMINI_USAGE},
            Tokens(input=100, output=20),
        ),
    ],
)
async def test_thinking_is_left_out_and_usage_is_normalised(judge, vendor, provider, body, tokens):
    vendor.script = lambda call: Reply(body=body, headers={"x-litellm-response-cost": "0.25"})
    assert await judge(provider).ask() == Completion(text="ok", tokens=tokens)


@pytest.mark.parametrize("wire", WIRES)
@pytest.mark.parametrize(("finish", "kind"), [("length", "truncated"), ("refusal", "refused")])
async def test_an_abnormal_ending_is_a_billed_failure(judge, vendor, wire, finish, kind):
    vendor.script = lambda call: Reply(finish=finish)
    error = await judge(wire).failure()
    assert (error.kind, error.retry, error.tokens) == (kind, "never", Tokens(input=100, output=20))


@pytest.mark.parametrize(
    ("wire", "reply", "kind"),
    [
        ("openai", Reply(body=chat({"content": None, "refusal": "No."})), "refused"),
        ("openai", Reply(body={"error": {"code": 429, "message": "Slow."}}), "rate_limited"),
        ("openai", Reply(body={"choices": [{"error": {"code": 402}}]}), "quota"),
        ("openai", Reply(finish="error"), "unavailable"),
        ("anthropic", Reply(finish="schema_enforcement_failed"), "unreadable"),
        ("anthropic", Reply(body={"error": {"type": "overloaded_error"}}), "unavailable"),
        ("gemini", Reply(body={"promptFeedback": {"blockReason": "OTHER"}}), "refused"),
        ("gemini", Reply(finish="CONTINUATION"), "truncated"),
        ("bedrock", Reply(finish="content_filtered"), "refused"),
        ("bedrock", Reply(finish="malformed_model_output"), "unreadable"),
        ("openai-responses", Reply(finish="content_filter"), "refused"),
        ("openai-responses", Reply(finish="not_yet_invented"), "truncated"),
        ("openai-responses", Reply(body={"status": "cancelled"}), "unavailable"),
        (
            "openai-responses",
            Reply(body={"error": {"code": "rate_limit_exceeded"}}),
            "rate_limited",
        ),
        ("openai-responses", Reply(body={"error": {"code": "invalid_image"}}), "refused"),
        ("openai-decisions", Reply(finish="refusal"), "refused"),
        ("openai-decisions", Reply(odds={"Yes": 7}), "unreadable"),
        ("openai-decisions", Reply(body={"answers": [{"type": "predicate"}]}), "unreadable"),
    ],
)
async def test_a_200_may_hold_no_answer(judge, vendor, wire, reply, kind):
    vendor.script = lambda call: reply
    assert (await judge(wire).failure()).kind == kind


@pytest.mark.parametrize("wire", WIRES)
async def test_empty_content_with_a_normal_stop_is_an_empty_completion(judge, vendor, wire):
    vendor.script = lambda call: Reply("")
    assert (await judge(wire, json_mode="none").ask()).text == ""


@pytest.mark.parametrize("wire", [*WIRES, "openai-decisions"])
async def test_a_body_that_is_no_reply_is_a_passing_fault(judge, vendor, wire):
    deep = '{"error":' + "[" * 100_000
    for body in ["", "\n\n", "<html>", "{}", "[]", "null", b'{"model": "\xff"}', deep]:
        for status in (200, 502):
            vendor.script = lambda call, body=body, status=status: Reply(body=body, status=status)
            error = await judge(wire).failure()
            assert (error.kind, error.retry) == ("unavailable", "later")


async def test_decisions_gives_the_odds_of_each_choice(judge, vendor):
    vendor.script = lambda call: Reply(odds={"Yes": 0.25, "No": 0.75})
    completion = await judge("openai-decisions").ask_with(system="Is it right?", user="2 + 2 = 5")
    assert (completion.text, completion.probabilities) == ("", {"Yes": 0.25, "No": 0.75})
    (call,) = vendor.calls
    assert (call.system, call.user, call.choices) == ("Is it right?", "2 + 2 = 5", ("Yes", "No"))


async def test_decisions_is_never_asked_for_words(judge, vendor):
    with pytest.raises(JudgeError, match="can only choose"):
        await judge("openai-decisions").ask_with(choices=())
    assert vendor.calls == []


@pytest.mark.parametrize(
    ("status", "name", "message", "kind"),
    [
        (400, "ValidationException", "Input is too long for requested model.", "too_long"),
        (400, "ValidationException", "The provided model identifier is invalid.", "retired"),
        (403, "AccessDeniedException", "No.", "unauthorized"),
        (404, "ResourceNotFoundException", "Gone.", "retired"),
        (429, "ThrottlingException", "Slow down.", "rate_limited"),
        (503, "ServiceUnavailableException", "Later.", "unavailable"),
    ],
)
async def test_bedrocks_errors_are_named(judge, vendor, status, name, message, kind):
    headers = {"x-amzn-errortype": f"{name}:namespace", "x-amz-retry-after": "1500"}
    vendor.script = lambda call: Reply(status=status, headers=headers, body={"message": message})
    error = await judge("bedrock").failure()
    assert (error.kind, error.retry_after_seconds) == (kind, 1.5)
    assert name in error.detail


@pytest.mark.parametrize("wire", WIRES)
async def test_a_bare_prompt_asks_for_free_text(judge, vendor, wire):
    vendor.script = lambda call: Reply("Fine. [RESULT] 4")
    completion = await judge(wire).ask_with(system="", schema=None)
    assert completion.text == "Fine. [RESULT] 4"
    assert not re.search("json|system|developer", str(vendor.calls[0].body), re.IGNORECASE)


@pytest.mark.parametrize("wire", [*WIRES, "openai-decisions"])
async def test_images_go_inline_in_order_each_after_its_caption(judge, vendor, wire):
    images = (
        Image(media_type="image/png", base64="AAAA", caption="First:"),
        Image(media_type="image/webp", base64="BBBB", caption="Second:"),
    )
    await judge(wire).ask_with(user="Which?", images=images)
    (call,) = vendor.calls
    assert call.images == (("image/png", "AAAA"), ("image/webp", "BBBB"))
    assert re.search("First:.*AAAA.*Second:.*BBBB.*Which", str(call.body))


@pytest.mark.parametrize(
    ("config", "kind"),
    [({"provider": "vllm"}, "refused"), ({"provider": "ollama", "sees_images": True}, "too_long")],
)
async def test_images_that_a_server_would_drop_are_never_sent(judge, vendor, config, kind):
    images = (Image(media_type="image/png", base64="AAAA"),) * 3
    with pytest.raises(JudgeError, match=kind):
        await judge(model="m", **config).ask_with(images=images)
    assert vendor.calls == []


async def test_openrouter_is_told_not_to_cut_a_long_item(judge, vendor):
    await judge("openrouter").ask()
    assert vendor.calls[0].body["plugins"] == [{"id": "context-compression", "enabled": False}]
