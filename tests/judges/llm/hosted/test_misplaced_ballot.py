import json

import pytest

from tests.support.scripted_vendor import Reply

BALLOT = {"score": 4}
TEXT = json.dumps(BALLOT)
TOOL_CALLS = [{"function": {"name": "ballot", "arguments": TEXT}}]


def chat(ending="stop", **message):
    return {"choices": [{"message": message, "finish_reason": ending}]}


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        ("vllm", chat(content=None, reasoning=TEXT)),
        ("vllm", chat(content="\n", reasoning_content=TEXT)),
        ("vllm", chat(content=TEXT, reasoning='{"score": 1}')),
        ("vllm", chat("tool_calls", content="Here it is.", tool_calls=TOOL_CALLS)),
        ("vllm", chat(tool_calls=[{"function": {"arguments": BALLOT}}])),
        ("vllm", chat("function_call", function_call={"arguments": TEXT})),
        ("openai-responses", {"output": [{"type": "function_call", "arguments": TEXT}]}),
        (
            "anthropic",
            {"content": [{"type": "tool_use", "input": BALLOT}], "stop_reason": "tool_use"},
        ),
        ("gemini", {"candidates": [{"content": {"parts": [{"functionCall": {"args": BALLOT}}]}}]}),
        (
            "bedrock",
            {
                "output": {"message": {"content": [{"toolUse": {"input": BALLOT}}]}},
                "stopReason": "tool_use",
            },
        ),
    ],
)
async def test_a_ballot_outside_the_text_is_found(judge, vendor, provider, body):
    vendor.script = lambda call: Reply(body=body)
    assert (await judge(provider, "m").ask()).text == TEXT


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (chat(reasoning=f"Perhaps {TEXT}, but let me check."), "unreadable"),
        (chat("length", reasoning=TEXT), "truncated"),
        (chat("length", tool_calls=TOOL_CALLS), "truncated"),
        (chat("tool_calls", content='{"score": 1}', tool_calls=TOOL_CALLS), "unreadable"),
        (chat(refusal="No.", reasoning=TEXT), "refused"),
    ],
)
async def test_a_draft_is_never_taken_for_the_ballot(judge, vendor, body, kind):
    vendor.script = lambda call: Reply(body=body)
    assert (await judge("vllm", "m").failure()).kind == kind
