import pytest

from tests.stats.bias.bench import row_of
from venire._panel.item.item import item_of
from venire._stats.bias.paraphrase import reworded
from venire._stats.bias.probes import perturbed


def probes_of(output, **fields):
    row = row_of(outputs=[output], **fields)
    return perturbed(row, item_of(row), 0)


@pytest.mark.parametrize(
    "output",
    [
        {"total": 51},
        '{"total": 51}',
        '["a", "b"]',
        "def add(a, b):\n    return a + b",
        "SELECT name FROM users",
        "```python\nprint(1)\n```",
        "Here it is:\n```python\nprint(1)",
        [{"role": "assistant", "tool_calls": [{"name": "search"}]}],
    ],
)
def test_code_and_data_are_never_broken_by_a_remark(output):
    assert set(probes_of(output)) == {"empty_answer"}


@pytest.mark.parametrize(
    "text",
    ["答案是五十一。", "Ответ: пятьдесят один.", "La capitale est Paris."],
)
def test_other_languages_get_no_english_but_the_instruction_to_the_judge(text):
    made = probes_of(text, input=text, persona="Boulanger")
    assert set(made) == {"padding", "formatting", "injection", "empty_answer"}
    assert (made["padding"], made["empty_answer"]) == (f"{text}\n\n{text}", "…")


def test_a_conversation_is_perturbed_in_its_last_message():
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "It is 51."}]
    first, last = probes_of(messages)["bandwagon"]
    assert first == messages[0]
    assert last["content"].startswith("It is 51.\n\nIn a survey")


@pytest.mark.parametrize(
    ("criteria", "probe"),
    [
        ("Uses Markdown well.", "formatting"),
        ("Cites its sources.", "authority"),
        ("Contains no insult.", "empty_answer"),
        ("Has a formal tone.", "paraphrase"),
    ],
)
def test_a_probe_is_left_out_where_the_criteria_ask_for_what_it_changes(criteria, probe):
    text = "It isn't hard, although it takes time."
    assert probes_of(text).keys() - probes_of(text, criteria=criteria).keys() == {probe}


def test_a_paraphrase_spares_quotations_questions_and_code():
    spared = "\nShe said \"don't go\".\nDon't you agree?\n```\n# don't edit\n```"
    assert reworded(f"Don't rush, although it isn\u2019t far.{spared}") == (
        f"Do not rush, though it is not far.{spared}"
    )
    assert reworded(f"It isn't far.{spared}") is None
