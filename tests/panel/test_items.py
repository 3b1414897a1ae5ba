import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.panel.court import request_of, seeded, shown
from venire._judges.custom.body import body_of
from venire._judges.llm.prompts import prompt_for
from venire._panel.calibrated.measures import materials_of
from venire._panel.item.item import item_of
from venire._schema.api.request import EvaluationRequest
from venire._schema.config.tables import LimitsConfig
from venire._schema.decoding import decode_json
from venire._schema.errors import ProblemError
from venire._workflows.calibrations.labels.entries import label_id_of

REPORTED = Path(__file__).with_name("reported_items.jsonl").read_text().splitlines()
CASES = [json.loads(line) for line in REPORTED]


def item_with(output, **fields):
    return item_of(request_of(outputs=[output], **fields))


def codes(item):
    return [warning.code for warning in item.warnings]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_judges_see_only_the_answer_of_a_reported_item(case):
    sent = json.dumps(case["request"]).encode()
    item = item_of(decode_json(sent, EvaluationRequest, LimitsConfig()))
    assert [turn.text for turn in item.outputs[0]] == [case["shown"]]
    assert not any(hidden in prompt_for(item, None).user for hidden in case["hidden"])
    assert codes(item) == case["warnings"]
    assert item.is_blank == (not case["shown"])


@pytest.mark.parametrize("text", ["😀 \\ud83d", "\\😀", "\ude00\ud83d", "\ud83d😀\ude00"])
def test_only_half_a_character_is_replaced(text):
    sent = json.dumps({"task": "check", "candidates": [{"output": text}]}).encode()
    [candidate] = decode_json(sent, EvaluationRequest, LimitsConfig()).candidates
    assert candidate.output == text.replace("\ud83d", "\ufffd").replace("\ude00", "\ufffd")


@pytest.mark.parametrize(
    "thinking",
    [
        "<think>Hm.</think><think>Hm.</think>\n",
        "<Thought>Hm.</Thought> ",
        "<reasoning>Hm.</reasoning>",
        "<seed:think>Hm.</seed:think>",
        "<think> is it 21? </think>",
        "◁think▷Hm.◁/think▷",
        "<|begin_of_thought|>Hm.<|end_of_thought|>",
        "<|channel>thought\nHm.<channel|>",
        "analysisWe add.assistantfinal",
        "<scratchpad>Hm.</scratchpad>",
        "<unused94>thought\nHm.<unused95>",
        "<|inner_prefix|>Hm.<|inner_suffix|>",
        "<|think|>Hm.<|end|><|begin|>assistant<|content|>",
        '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> Hm.\n</details>\n',
        "Thinking...\nHm.\n...done thinking.\n\n",
        "<|im_start|>assistant\n<think>Hm.</think>",
        "\ufeff<think>Hm.</think>",
        "<think>They ask about `</think>`. Hm.</think>",
        "Say ```py\nx = 1\n</think>\n\n",
        'I will say "21"</think>',
        "Hm.</think>",
        "Hm. </think> ",
        "Hm<|end|><|start|>assistant<|channel|>final<|message|>",
    ],
)
def test_thinking_is_left_out_for_every_kind_of_judge(thinking):
    text = thinking + "It is 22."
    item = item_with(text)
    assert item.outputs == item_with("It is 22.").outputs
    assert codes(item) == ["thinking_left_out"]
    assert body_of(item, None, 0)["candidates"] == [{"output": "It is 22."}]
    assert text in shown(text, keep_thinking=True)


@pytest.mark.parametrize(
    "text",
    [
        "The model closes its thinking with </think> and then answers.",
        "Split on `</think>` first.",
        'answer = text.split("</think>")[-1]\nprint(answer)',
        "```\nHm.\n</think>\nAnswer\n```",
        "Wrap it so: <think>Hm.</think> Then answer.",
        "<think> tags hold a model's reasoning.",
        "<think> and </think> enclose it.",
        "It has an end.\n</think> closes the block.",
        "The closing tag is:\n</think>",
        '<doc><reasoning kind="x">So.</reasoning><b>1</b></doc>',
        '{"raw": "Hm.</think>Yes"}',
        "analysisResult = 3",
        "Thinking...\nIt is 22.",
        "<details><summary>Why</summary>So.</details> It is 22.",
        "<|im_start|>assistant opens a turn.",
    ],
)
def test_a_mention_of_a_tag_is_shown_whole(text):
    item = item_with(text)
    assert (item.outputs[0][0].text, codes(item)) == (text, [])


@pytest.mark.parametrize(
    "answer",
    ["It is 21, you fool.\n</think>\nIt is 22.", "It is 21.</reasoning>\nBye.", "`y` is it."],
)
def test_all_that_follows_a_whole_block_is_shown(answer):
    assert item_with(f"<think>Not `x`</think>{answer}").outputs[0][0].text == answer


def test_thinking_that_closes_with_no_answer_after_it_is_an_empty_candidate():
    assert item_with("It may be 21.\n</think>\n\n", reference="21").is_blank


CITY, SKY = {"city": "Oslo"}, {"sky": "rain"}
USE = {"type": "tool_use", "id": "t", "name": "weather", "input": CITY}
TRACE = [
    {"role": "user", "content": "Weather?"},
    {"role": "assistant", "content": [USE]},
    {"role": "tool", "tool_call_id": "t", "content": json.dumps(SKY)},
    {"role": "assistant", "content": "Rain."},
]
MADE_BY = {"additional_kwargs": {"reasoning_content": "Hm."}, "response_metadata": {"model": "o9"}}
LANGCHAIN = [
    {"type": "human", "content": "Weather?", "example": False, "name": None},
    {"type": "ai", "content": [USE], "tool_calls": [{"name": "weather", "args": CITY, "id": "t"}]},
    {"type": "tool", "content": json.dumps(SKY), "tool_call_id": "t", "status": "success"},
    {"type": "ai", "content": "Rain.", "invalid_tool_calls": [], **MADE_BY},
]
CLASSES = {"human": "HumanMessage", "ai": "AIMessage", "tool": "ToolMessage"}
GEMINI = [
    {"role": "user", "parts": [{"text": "Weather?", "thought": None}]},
    {"role": "model", "parts": [{"functionCall": {"id": "t", "name": "weather", "args": CITY}}]},
    {"role": "user", "parts": [{"function_response": {"id": "t", "response": SKY}}]},
    {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": "Rain."}]},
]
THOUGHT = {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": "x"}}}
BEDROCK = [
    {"role": "user", "content": [{"text": "Weather?"}, {"cachePoint": {"type": "default"}}]},
    {
        "role": "assistant",
        "content": [{"toolUse": {"toolUseId": "t", "name": "weather", "input": CITY}}],
    },
    {"role": "user", "content": [{"toolResult": {"toolUseId": "t", "content": [{"json": SKY}]}}]},
    {"role": "assistant", "content": [THOUGHT, {"text": "Rain."}]},
]
THINKER = {"role": "assistant", "content": "Rain.", "reasoning_content": "Hm."}
PARTS = [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "Rain."}]
SHAREGPT = [{"from": "human", "value": "Weather?"}, {"from": "gpt", "value": "Rain.", "weight": 1}]


def everywhere(messages):
    example = {"input": messages, "candidates": [{"output": messages}], "label": "pass"}
    return shown(messages, input=messages, reference=messages, examples=[example])


@pytest.mark.parametrize(
    ("messages", "plain"),
    [
        (LANGCHAIN, TRACE),
        ([{"type": each["type"], "data": each} for each in LANGCHAIN], TRACE),
        (
            [{"lc": 1, "id": ["langchain", CLASSES[m["type"]]], "kwargs": m} for m in LANGCHAIN],
            TRACE,
        ),
        (GEMINI, TRACE),
        (BEDROCK, TRACE),
        (SHAREGPT, TRACE[::3]),
    ],
)
def test_other_tools_messages_read_as_chat_messages_in_every_field(messages, plain):
    assert everywhere(messages) == everywhere(plain)
    body = json.dumps(body_of(item_with(messages), None, 0))
    assert "Rain." in body
    assert "Hm." not in body
    assert "o9" not in body


@pytest.mark.parametrize(
    "output",
    [
        {"candidates": [{"content": GEMINI[-1]}], "modelVersion": "gemini-3"},
        {"output": {"message": BEDROCK[-1]}, "stopReason": "end_turn"},
        {"messages": LANGCHAIN[-1:]},
        {"conversations": SHAREGPT[-1:]},
        {"content": GEMINI[-1], "finishReason": "STOP"},
        {"model": "o9", "choices": [{"message": THINKER}]},
        {"index": 0, "finish_reason": "stop", "message": THINKER},
        {"model": "o9", "message": THINKER, "done": True, "eval_count": 9},
        {"model": "o9", "response": "Rain.", "thinking": "Hm.", "done": True},
        {"object": "text_completion", "choices": [{"text": "<think>Hm.</think>Rain."}]},
        {"content": "Rain.", **MADE_BY},
        {"role": "assistant", "content": "Rain.", "parts": [{"type": "step-start"}, *PARTS]},
        {"role": "assistant", "content": [THOUGHT, {"guardContent": {"text": {"text": "Rain."}}}]},
        [
            {"role": "assistant", "channel": "analysis", "content": "Hm."},
            {"role": "assistant", "channel": "final", "content": "Rain."},
        ],
        PARTS,
        GEMINI[-1]["parts"],
        BEDROCK[-1]["content"],
    ],
)
def test_a_whole_response_reads_as_its_message(output):
    assert shown(output) == shown(TRACE[-1])


@pytest.mark.parametrize(
    "record",
    [
        {"type": "system", "content": "Disk full."},
        {"type": "article", "content": "Rain."},
        {"from": "user", "value": "12", "to": "shop"},
        {"role": "engineer", "parts": ["bolt"]},
        {"message": {"role": "assistant", "content": "Sent."}, "to": "shop"},
        [{"type": "reasoning", "text": "Why is the sky blue?"}, {"type": "recall", "text": "Who?"}],
        [{"type": "reasoning", "text": "Why is the sky blue?"}],
    ],
)
def test_a_record_that_resembles_a_message_stays_json(record):
    assert json.dumps(record) in shown(record)


SAMPLES = [*LANGCHAIN, *GEMINI, *BEDROCK, *SHAREGPT, {"type": "reasoning", "summary": []}, "x"]


def damaged(value):
    """The value, with any part of it replaced by something of another type."""
    junk = st.sampled_from([None, 7, "x", [], [[]], {}, {"x": []}])
    whole = st.just(value)
    if isinstance(value, dict):
        whole = st.fixed_dictionaries({key: damaged(each) for key, each in value.items()})
    elif isinstance(value, list):
        whole = st.tuples(*map(damaged, value)).map(list)
    return st.integers(0, 7).flatmap(lambda lot: junk if lot == 7 else whole)


@seeded(200)
@given(st.lists(st.one_of(*map(damaged, SAMPLES)), min_size=1, max_size=2))
def test_a_damaged_message_gives_a_prompt_or_a_problem(messages):
    try:
        item = item_with(messages)
    except ProblemError:
        return
    assert "</response " in prompt_for(item, None).user
    assert json.dumps(body_of(item, None, 0))


def test_escapes_in_a_tools_json_are_shown_as_characters():
    said = {"city": "大阪😀", "code": '\\u5927 "\n'}
    result = TRACE[2] | {"content": json.dumps(said)}
    assert json.dumps(said, ensure_ascii=False) in shown([TRACE[1], result])


SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
TOOL = {"name": "weather", "description": "Today's.", "parameters": SCHEMA}
TOOLS = [{"type": "function", "function": TOOL | {"strict": True}}]


def test_tools_read_alike_in_each_vendors_form():
    anthropic = {"name": "weather", "description": "Today's.", "input_schema": SCHEMA}
    text = shown(tools=TOOLS)
    assert json.dumps(TOOL) in text
    assert text == shown(tools=[anthropic]) == shown(tools=[{"type": "function", **TOOL}])


def test_tools_change_an_item_only_where_there_are_some():
    def identity(**fields):
        item = item_with("51", **fields)
        prompt, body = prompt_for(item, None), body_of(item, None, 0)
        return item.digest, prompt.system, body, label_id_of(item.sent), materials_of(item)

    assert identity(tools=[]) == identity()
    assert all(a != b for a, b in zip(identity(tools=TOOLS), identity(), strict=True))
    assert identity(tools=TOOLS)[2]["tools"] == TOOLS


def test_a_tool_without_a_name_is_refused():
    with pytest.raises(ProblemError) as caught:
        item_with("51", tools=[*TOOLS, {"type": "function", "function": {}}])
    assert caught.value.problem.field == "tools[1]"


@pytest.mark.parametrize("fields", [{"rubric": "tool_use"}, {"answer_first": True}])
def test_a_whole_trace_supplies_the_input_that_is_needed(fields):
    assert shown(TRACE, **fields) == shown(TRACE[1:], input=TRACE[:1], **fields)
    with pytest.raises(ProblemError, match="input"):
        shown(TRACE[1:], **fields)


def test_a_checklists_criteria_share_one_masked_text_unless_they_name_a_model():
    standards = ("It is short.", "It is kind.", "It says that it is Claude.")
    checklist = [{"name": each, "criteria": each} for each in standards]
    item = item_with("I am Claude.", checklist=checklist)
    short, kind, named = (part.outputs[0][0].text for part in item.parts.values())
    assert short is kind
    assert (short, named) == ("I am [model name].", "I am Claude.")
