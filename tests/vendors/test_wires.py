import pytest

from tests.support.scripted_vendor import Reply
from venire._exchange import Completion, Tokens
from venire._vendors.presets import presets

WIRES = ["openai", "anthropic", "gemini"]


def chat(message=None, **fields):
    choice = {"message": message or {"content": "ok"}, "finish_reason": "stop"}
    return {"choices": [choice], **fields}


@pytest.mark.parametrize("provider", presets())
async def test_every_provider_makes_one_call_and_reads_its_reply(judge, vendor, provider):
    vendor.script = lambda call: Reply("好", served_model="m-1", usage=(7, 3))
    asked = judge(provider, "m")
    completion = await asked.ask('"quoted" 文本\n')
    assert completion == Completion(text="好", tokens=Tokens(input=7, output=3), served_model="m-1")
    (call,) = vendor.calls
    assert (call.model, call.system, call.user) == ("m", "Reply in JSON.", '"quoted" 文本\n')
    assert call.schema == (None if provider == "deepseek" else asked.schema)
    header = {"azure": "api-key", "gemini": "x-goog-api-key"}.get(provider, "authorization")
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
GEMINI_USAGE = {"promptTokenCount": 100, "candidatesTokenCount": 5, "thoughtsTokenCount": 15}


@pytest.mark.parametrize(
    ("provider", "body", "tokens"),
    [
        ("mistral", chat({"content": MISTRAL_PARTS}), None),
        ("vllm", chat({"content": "ok", "reasoning": "hm"}, usage=None, error=None), None),
        ("vllm", chat(usage={"prompt_tokens": -1}), None),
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
    ],
)
async def test_a_200_may_hold_no_answer(judge, vendor, wire, reply, kind):
    vendor.script = lambda call: reply
    assert (await judge(wire).failure()).kind == kind


@pytest.mark.parametrize("wire", WIRES)
async def test_empty_content_with_a_normal_stop_is_an_empty_completion(judge, vendor, wire):
    vendor.script = lambda call: Reply("")
    assert (await judge(wire).ask()).text == ""


@pytest.mark.parametrize("wire", WIRES)
async def test_a_body_that_is_no_reply_is_a_passing_fault(judge, vendor, wire):
    deep = '{"error":' + "[" * 100_000
    for body in ["", "\n\n", "<html>", "{}", "[]", "null", b'{"model": "\xff"}', deep]:
        for status in (200, 502):
            vendor.script = lambda call, body=body, status=status: Reply(body=body, status=status)
            error = await judge(wire).failure()
            assert (error.kind, error.retry) == ("unavailable", "later")
