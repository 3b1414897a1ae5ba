"""Other tools' files give the question, the answer and the label, each in its place."""

import json
from pathlib import Path

import pytest

from venire._datafiles.read.shapes import known_shapes

FILES = Path(__file__).parent / "files"
Q, A, WORSE = "What is 12 + 9?", "21", "No idea."
USER, REPLY = {"role": "user", "content": Q}, {"role": "assistant", "content": A}
BAD = {"role": "assistant", "content": WORSE}
PLAIN = {"input": Q, "output": A}
CHAT = {"input": f"user: {Q}", "output": f"assistant: {A}"}
PAIR = {"input": Q, "output_a": A, "output_b": WORSE}
CHAT_PAIR = {"input": CHAT["input"], "output_a": CHAT["output"], "output_b": f"assistant: {WORSE}"}
RAG = PLAIN | {"context": "one\n\ntwo", "reference": "XXI"}
TWO = ["one", "two"]


def labels(file):
    return [request.get("label") for request in file.requests]


@pytest.fixture
def sample(read):
    return lambda name, **options: read((FILES / name).read_bytes(), name, **options)


@pytest.mark.parametrize(
    ("name", "seen", "given"),
    [
        (
            "alpaca_sft.json",
            {"input": "Put this into French.\n\nGood morning", "output": "Bonjour"},
            [None] * 3,
        ),
        ("sharegpt_pairs.json", CHAT_PAIR, ["a"] * 3),
        ("openai_batch_output.jsonl", {"output": CHAT["output"]}, [None] * 4),
        ("inspect_log.json", CHAT | {"input": Q, "reference": A}, [None] * 3),
        ("outputs_list.jsonl", PAIR | {"output_b": "I do not know."}, [None] * 3),
        (
            "predictions_yes_no.jsonl",
            {"input": "Is 2 prime?", "output": "Yes", "reference": "Yes"},
            [None] * 5,
        ),
        ("other_names.jsonl", PLAIN | {"reference": A}, [None] * 3),
        (
            "langfuse_traces.jsonl",
            {"input": f'{{"question":"{Q}"}}', "output": '{"answer": "21"}'},
            [None] * 3,
        ),
        ("langfuse_export.csv", CHAT, [None] * 3),
        ("labels_a_gt_b.jsonl", PAIR, ["a", "b", "a"]),
        ("alpaca_annotations.json", PAIR | {"output_a": WORSE, "output_b": A}, ["b"] * 3),
        ("mt_bench_answers.jsonl", {"output": "21\n\nAs I said: 21"}, [None] * 3),
        ("surrogate.jsonl", PLAIN, [None] * 3),
    ],
)
def test_a_sample_file_needs_no_flag(sample, name, seen, given):
    file = sample(name)

    assert (file.reading.first_row, labels(file)) == (seen, given)
    assert any("No row has an input" in each for each in file.warnings) == ("input" not in seen)


def test_numbers_for_sides_are_never_guessed(sample, refusal):
    content = (FILES / "labels_1_2.json").read_bytes()

    assert "`--labels-as 1=a,2=b`" in refusal(content, "x.json")
    assert labels(sample("labels_1_2.json", labels_as={"1": "a", "2": "b"})) == ["a", "b", "a"]


def test_a_call_that_was_refused_is_a_failed_row_and_not_an_answer(sample):
    file = sample("openai_batch_output.jsonl")

    assert file.requests[0]["candidates"][0]["author"] == "gpt-4o-mini"
    assert file.requests[3] == {"custom_id": "q3"}
    assert "Slow down." in file.faults[4]


def test_half_a_character_is_replaced_wherever_it_is(sample, read):
    cell = json.dumps(REPLY | {"content": "cut \ud83d", "model": "gpt-4o"}).replace('"', '""')

    assert sample("surrogate.jsonl").requests[1]["candidates"] == [{"output": "Jupiter \ufffd"}]
    assert read(f'output\n"{cell}"\n').reading.first_row == {"output": "assistant: cut \ufffd"}


def test_a_renamed_column_can_still_be_broken_down_by(sample):
    [first, *_] = sample("other_names.jsonl", by="task_id").requests
    assert (first["task"], first["metadata"]["task_id"]) == ("check", "Sums/0")


def test_a_file_in_our_own_names_gains_no_author_and_no_newer_field(read):
    [request] = read("input,output,model,tools,store\nq,a,gpt-4o,none,Leeds\n").requests

    assert request["candidates"] == [{"output": "a"}]
    assert request["metadata"] == {"model": "gpt-4o", "tools": "none", "store": "Leeds"}


def test_cells_are_decoded_only_where_the_whole_column_is_chat(read):
    file = read(json.dumps([{"output": json.dumps(REPLY)}, {"output": "plain"}]), "x.json")
    assert file.requests[0]["candidates"] == [{"output": json.dumps(REPLY)}]


def test_a_label_inside_what_judges_see_is_refused(refusal):
    row = json.dumps({"item": {"text": Q, "grade": "pass"}, "output": A})
    told = refusal(row, "x.jsonl", columns=["input=item", "label=item.grade"])
    assert "judges would see it" in told


@pytest.mark.parametrize(
    "content",
    ["response_a,response_b,gold\nx,y,B\n", "output,gold\nParis,pass\nLyon,fail\n"],
)
def test_a_verdict_is_never_shown_as_the_reference(read, refusal, content):
    assert "`--column label=gold`" in refusal(content)
    assert "reference" not in read(content, columns=["label=gold"]).reading.first_row


def test_a_yes_or_no_that_the_outputs_also_say_is_the_reference(read):
    assert read('answer,gold\n"No, it is not",yes\nYes.,yes\n').requests[0]["reference"] == "yes"


def test_a_dotted_path_reaches_into_objects_lists_and_cells(read):
    row = {"req": json.dumps({"q": Q}), "res": {"all": [{"text": WORSE}, {"text": A}]}}
    file = read(json.dumps(row), "x.jsonl", columns=["input=req.q", "output=res.all[-1].text"])
    assert file.reading.first_row == PLAIN


def human(text):
    return {"from": "human", "value": text}


def gpt(text):
    return {"from": "gpt", "value": text}


def hh(reply):
    return f"\n\nHuman: {Q}\n\nAssistant: {reply}"


PROMPTFOO = {
    "provider": {"id": "openai:gpt-4o-mini", "label": ""},
    "prompt": {"raw": Q, "label": "{{question}}"},
    "vars": {"question": Q},
    "response": {"output": A, "tokenUsage": {"total": 9}},
    "success": False,
    "error": "Expected output to contain XXI",
    "gradingResult": {"pass": False, "reason": "Expected output to contain XXI"},
}
DEEPEVAL = {"name": "test_case_0", "input": Q, "actualOutput": A, "expectedOutput": "XXI"}
DEEPEVAL |= {"retrievalContext": TWO, "context": ["ideal"], "success": True, "metricsData": []}
LM_EVAL = {"doc_id": 0, "doc": {"answer": "XXI"}, "target": "XXI", "exact_match": 0.0}
LM_EVAL |= {"resps": [[A]], "filtered_resps": ["[invalid]"]}
ANSWERED = {"role": "assistant", "content": {"answer": A}}
CLAUDE = REPLY | {"type": "message", "model": "claude-x", "content": [{"type": "text", "text": A}]}
ARENA = {"prompt": Q, "response_a": A, "response_b": WORSE, "winner_tie": 0}

# The shape, a row or a whole document, what a judge sees of it, and its label.
EXPORTS = [
    (None, {"question": Q, "answer": A, "contexts": TWO, "ground_truth": "XXI"}, RAG, None),
    (
        None,
        {"question": [Q], "answer": [A], "contexts": [TWO], "ground_truth": ["XXI"]},
        RAG,
        None,
    ),
    (None, {"question": Q, "answer": "XXI", "prediction": A}, PLAIN | {"reference": "XXI"}, None),
    (None, {"prompt": Q, "completion": A, "human_label": "yes"}, PLAIN, "pass"),
    ("chat messages", {"messages": [USER], "response": A}, CHAT | {"output": A}, None),
    (
        "Ragas samples",
        {"user_input": Q, "response": A, "retrieved_contexts": TWO, "reference": "XXI"},
        RAG,
        None,
    ),
    (
        "Ragas conversations",
        {"user_input": [{"type": "human", "content": Q}, {"type": "ai", "content": A}]},
        CHAT,
        None,
    ),
    ("Alpaca", {"instruction": Q, "output": A, "generator": "m", "dataset": "koala"}, PLAIN, None),
    (
        "AlpacaEval annotations",
        {"instruction": Q, "output_1": A, "output_2": WORSE, "preference": 1.0000031},
        PAIR,
        "a",
    ),
    ("preference pairs", {"prompt": Q, "chosen": A, "rejected": WORSE}, PAIR, "a"),
    ("preference pairs", {"prompt": [USER], "chosen": [REPLY], "rejected": [BAD]}, CHAT_PAIR, "a"),
    (
        "preference pairs",
        {"prompt": Q, "chosen": [USER, REPLY], "rejected": [USER, BAD], "messages": [USER, REPLY]},
        CHAT_PAIR,
        "a",
    ),
    (
        "preference pairs",
        {"chosen": hh(A), "rejected": hh(WORSE)},
        PAIR | {"input": f"Human: {Q}"},
        "a",
    ),
    (
        "ShareGPT preference pairs",
        {"conversations": [human(Q)], "chosen": gpt(A), "rejected": gpt(WORSE)},
        CHAT_PAIR,
        "a",
    ),
    ("preference pairs", {"prompt": Q, "chosen": [A], "rejected": [WORSE]}, PAIR, "a"),
    (
        "OpenAI preference pairs",
        {"input": {"messages": [USER]}, "preferred_output": [REPLY], "non_preferred_output": [BAD]},
        CHAT_PAIR,
        "a",
    ),
    (
        "Arena or MT-Bench battles",
        {"turn": 1, "conversation_a": [USER, REPLY] * 2, "conversation_b": [USER, BAD] * 2},
        CHAT_PAIR,
        None,
    ),
    ("ShareGPT conversations", {"id": "x", "conversations": [human(Q), gpt(A)]}, CHAT, None),
    ("chat messages", {"messages": [USER, REPLY | {"weight": 1}]}, CHAT, None),
    ("chat messages", {"conversation": [USER, REPLY]}, CHAT, None),
    (
        "OpenAI chat completions",
        {"object": "chat.completion", "choices": [{"message": REPLY}]},
        {"output": CHAT["output"]},
        None,
    ),
    (
        "Anthropic batch results",
        {"custom_id": "q", "result": {"type": "succeeded", "message": CLAUDE}},
        {"output": CHAT["output"]},
        None,
    ),
    ("DeepEval test cases", {"testFile": "test_x.py", "testCases": [DEEPEVAL]}, RAG, None),
    ("DeepEval test cases", {"testRunData": {"testCases": [DEEPEVAL]}}, RAG, None),
    ("DeepEval conversations", {"conversationalTestCases": [{"turns": [USER, REPLY]}]}, CHAT, None),
    (
        "promptfoo results",
        {"results": {"prompts": [{"raw": Q}], "results": [PROMPTFOO]}, "config": {"tests": [{}]}},
        PLAIN,
        None,
    ),
    (
        "promptfoo results",
        PROMPTFOO | {"prompt": {"raw": json.dumps([USER])}},
        CHAT | {"output": A},
        None,
    ),
    (
        "lm-eval samples",
        LM_EVAL | {"arguments": {"gen_args_0": {"arg_0": Q, "arg_1": {}}}},
        PLAIN | {"reference": "XXI"},
        None,
    ),
    ("lm-eval samples", [LM_EVAL | {"arguments": [[Q, {}]]}], PLAIN | {"reference": "XXI"}, None),
    (
        "a Langfuse export",
        {"data": [{"projectId": "p", "input": [USER], "output": REPLY}]},
        CHAT,
        None,
    ),
    (
        "a LangSmith export",
        {"inputs": {"q": Q}, "outputs": {"a": A}, "reference_outputs": {"a": "XXI"}},
        {"input": f'{{"q":"{Q}"}}', "output": '{"a": "21"}', "reference": '{"a": "XXI"}'},
        None,
    ),
    (
        "a LangSmith export",
        {"inputs.q": Q, "outputs.a": A, "reference.a": "XXI", "feedback.correct": 1},
        {"input": f'{{"q":"{Q}"}}', "output": '{"a": "21"}', "reference": '{"a": "XXI"}'},
        None,
    ),
    (
        "LangSmith runs",
        {
            "run_type": "llm",
            "inputs": {"messages": [[USER]]},
            "outputs": {"generations": [[{"text": A}]]},
        },
        CHAT | {"output": A},
        None,
    ),
    (
        "MT-Bench or Arena-Hard answers",
        {"question_id": "7", "choices": [{"turns": [{"content": A, "token_len": 1}]}]},
        {"output": A},
        None,
    ),
    ("Arena-Hard answers", {"uid": "7", "messages": [USER, ANSWERED]}, CHAT | {"output": A}, None),
    (
        "Arena or MT-Bench battles",
        {"winner": "model_b", "conversation_a": [USER, REPLY], "conversation_b": [USER, BAD]},
        CHAT_PAIR,
        "b",
    ),
    ("Arena battles", ARENA | {"winner_model_a": 0, "winner_model_b": 1}, PAIR, "b"),
    ("rival outputs", {"prompt": Q, "responses": [A, WORSE]}, PAIR, None),
    (
        "rival outputs",
        {"instruction": Q, "completions": [{"response": A, "score": 9}, {"response": WORSE}]},
        PAIR,
        None,
    ),
]


@pytest.mark.parametrize(
    ("shape", "content", "seen", "label"), EXPORTS, ids=[str(e[0]) for e in EXPORTS]
)
def test_a_tool_s_export_needs_no_flag(read, shape, content, seen, label):
    file = read(json.dumps(content), "export.json")
    assert (file.shape, file.reading.first_row, labels(file)) == (shape, seen, [label])


def test_a_tool_s_bulky_records_do_not_sink_its_row(read):
    row = PROMPTFOO | {"metadata": {"trace": "x" * 10**6, "topic": "sums"}}
    metadata = read(json.dumps(row), "x.json").requests[0]["metadata"]
    assert (metadata["topic"], "trace" in metadata) == ("sums", False)


def test_promptfoo_s_rows_keep_their_names_from_run_to_run(read):
    row = PROMPTFOO | {"id": "5f0c", "testIdx": 3, "promptIdx": 0}
    [request] = read(json.dumps(row), "x.json").requests
    assert (request["custom_id"], request["group"]) == ("3/0", "3")


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ({"chosen": [A], "rejected": [WORSE, "22"]}, "several answers"),
        ({"response_0": A, "response_1": WORSE, "response_2": "22"}, "output_a=response_0"),
    ],
)
def test_no_rival_is_dropped_or_joined_to_another(refusal, row, told):
    assert told in refusal(json.dumps(row), "x.jsonl")


def test_a_request_s_newer_field_is_pointed_out(read):
    row = {"input": Q, "candidates": [{"output": A}], "tools": []}
    assert "`--column tools=tools`" in read(json.dumps(row), "x.jsonl").warnings[0]


def test_log_likelihoods_are_not_taken_for_an_answer(refusal):
    row = LM_EVAL | {"resps": [[["-2.0", "False"]]], "filtered_resps": [["-2.0", "False"]]}
    assert "log-likelihoods" in refusal(json.dumps(row), "samples.jsonl")


def test_the_manual_names_every_shape():
    page = (Path(__file__).parents[3] / "docs/reference/files.md").read_text()
    table = known_shapes()
    assert [shape.name for shape in table.shapes if f"| {shape.name} |" not in page] == []
