"""How an answer becomes claims, and where a quotation is found."""

from itertools import pairwise

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from venire._panel.claims.sentences import sentences_in
from venire._panel.claims.sources import Sources, TextSpan
from venire._panel.item.item import item_of
from venire._schema.api.request import EvaluationRequest, SourcePassage


def claims_of(output, **fields):
    request = {"task": "check", "candidates": [{"output": output}], "context": "c", "claims": True}
    return item_of(msgspec.convert(request | fields, EvaluationRequest)).answer.claims


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Lee paid $3.50 on Jan. 5. He left.", ["Dr. Lee paid $3.50 on Jan. 5.", "He left."]),
        ("Steps:\r\n1. Mix it\r\n2) Bake. Wait.", ["Steps:", "Mix it", "Bake.", "Wait."]),
        ("# Title\n- one\n  - two\n> quoted\n\n---", ["Title", "one", "two", "quoted"]),
        (
            "It runs\non and on.\nAge: 31\nCity: Rome",
            ["It runs\non and on.", "Age: 31", "City: Rome"],
        ),
        ("| a | b |\n|--|:-:|\n| 1. X | 2 |\nEnd.", ["| a | b |", "| 1. X | 2 |", "End."]),
        ("a | b\n--|--\nx. Y | z\nq | r", ["a | b", "x. Y | z", "q | r"]),
        (
            "Run:\n```py\na = 1. \n\n# B. C\n```\nDone.",
            ["Run:", "```py\na = 1. \n\n# B. C\n```", "Done."],
        ),
        ("```\nnever. Closed", ["```\nnever. Closed"]),
        ("**Bold one.** It is big.[2] So.", ["**Bold one.**", "It is big.[2]", "So."]),
        ("😀 Yes. 東京は首都です。人口は多い。", ["😀 Yes.", "東京は首都です。", "人口は多い。"]),
        ("यह भाषा है। यह अच्छी है।", ["यह भाषा है।", "यह अच्छी है।"]),
        ("هل هذا صحيح؟ نعم.", ["هل هذا صحيح؟", "نعم."]),
        ("Это дом, т.е. здание. Нет.", ["Это дом, т.е. здание.", "Нет."]),  # noqa: RUF001
        ("It has vitamin A\xa0. é", ["It has vitamin A\xa0. é"]),
        ("Dead:\n42.\nBye.", ["Dead:", "42.", "Bye."]),
        ("3. Oktober ist frei.\n>100 came.", ["3. Oktober ist frei.", ">100 came."]),
        ("Is it safe? ✅ Vegan:\n❌\n───", ["Is it safe?", "✅ Vegan:\n❌"]),
        ("Is it safe? ✅", ["Is it safe? ✅"]),
        ("- ```\n  a\n  ```\n- One. Two.", ["```\n  a\n  ```", "One.", "Two."]),
        ("-5 degrees. 1999. Then.", ["-5 degrees.", "1999.", "Then."]),
    ],
)
def test_layouts_and_scripts_split_sensibly(text, sentences):
    claims = claims_of(text)
    assert [claim.text for claim in claims] == sentences
    assert [text[claim.start : claim.end] for claim in claims] == sentences


def test_a_long_paragraph_is_split_as_a_short_one_is():
    sentences = [f"Dr. Lee of 東京 paid ${number}.50 for it." for number in range(400)]
    assert [claim.text for claim in claims_of(" ".join(sentences))] == sentences


def test_a_row_of_dashes_makes_no_heading_of_the_row_before():
    claims = claims_of("|a|b|\n|-|-|\n|x|9|\n|-|-|\nMore? 😊")
    assert [claim.is_statement for claim in claims] == [False, True, False]


_PIECES = [*'aZ é東😀.?\n\r\t|-*`>#"(\u2028\x85', "```", ". ", "- ", "\n\n", "|-|\n", "дом"]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=40).map("".join))
def test_no_letter_is_lost_or_repeated(text):
    kept = "".join(text[start:end] for start, end, _ in sentences_in(text))
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))


def test_offsets_pass_over_thinking_and_hold_for_masked_text():
    text = "<think>It is red.</think>\nI am Claude, made by Anthropic. It is red."
    first, second = claims_of(text)
    assert (first.text, first.shown) == (
        "I am Claude, made by Anthropic.",
        "I am [model name], made by [maker name].",
    )
    assert (second.start, second.end) == (len(text) - 10, len(text))
    assert claims_of(text, keep_thinking=True)[0].start == 0


def test_a_name_that_the_context_could_belie_is_not_masked():
    [claim] = claims_of("I am ChatGPT, made by OpenAI.", context="Our assistant is Claude.")
    assert claim.shown == claim.text


def test_of_chat_messages_the_last_answer_is_split():
    said = [("assistant", "Wait."), ("user", "Well?"), ("assistant", "One. Two.")]
    claims = claims_of([{"role": role, "content": text} for role, text in said])
    assert [(claim.text, claim.start) for claim in claims] == [("One.", 0), ("Two.", 5)]


SOURCE = "It’s  illegal — the Café\nsold 15 million cups at -5 °C."  # noqa: RUF001
SOURCE += " Only 2.5 tons or 30,000 bags went to the old port."


@pytest.mark.parametrize(
    ("quotation", "found"),
    [
        ("15 million cups", ["15 million cups"]),
        ('"it\'s illegal - the cafe\u0301 sold."', [SOURCE[:29]]),
        ("the Café … million cups", ["the Café\nsold 15 million cups"]),
        ("15 million cups ... the Café sold", ["15 million cups", "the Café\nsold"]),
        ("bags ... sold ... cups", None),
        ("sold ... 5 million", None),
        ("5 tons", None),
        ("tons or 30", None),
        ("5 °C", None),
        ("5 million cups", None),
        ("legal", None),
        ("sold 1.5 million", None),
        ("cups at 5 °C", None),
        ("the Café ... tea", None),
        ("port. The next", None),
        (".", None),
    ],
)
def test_a_quotation_may_differ_only_in_its_typography(quotation, found):
    pieces = Sources([" ", SourcePassage(SOURCE, "doc"), "The next."]).quoted(quotation)
    assert (pieces and [SOURCE[each.start : each.end] for each in pieces]) == found
    assert all((each.passage, each.passage_id) == (1, "doc") for each in pieces or ())


@pytest.mark.parametrize(
    ("quotation", "claim", "is_telling"),
    [
        ("is", "Lima is dry.", False),
        ("is", "Yes.", False),
        ("Paris", "Paris is the largest city on earth.", False),
        ("Paris", "Paris.", True),
        ("Age: 31", "She is thirty-one years old.", True),
        ('"WiFi": "no"', "It has no wireless network.", True),
        ("stars=4", "It has four stars.", True),
        ('"WiFi":', "It has no wireless network.", False),
        ("capital is Paris", "It is Paris.", True),
        ("日本の首都", "東京は首都です。", True),
    ],
)
def test_a_stray_word_is_no_evidence(quotation, claim, is_telling):
    record = '{"name": "Inn", "WiFi": "no", "tags": "stars=4 quiet"}'
    sources = Sources(["日本の首都は東京です。", "The capital is Paris.\nAge: 31", record])
    [evidence] = sources.quoted(quotation)
    assert sources.is_telling(evidence, claim) == is_telling


@pytest.mark.parametrize("text", ["-5 percent", "It moved (-5 percent).", "It is .5 percent."])
def test_a_figure_is_not_quoted_without_its_sign_or_point(text):
    assert Sources([text]).quoted("5 percent") is None
    assert Sources(["It is 2%-5 percent."]).quoted("5 percent")


def test_a_quotation_of_very_many_pieces_is_found_only_as_it_stands():
    quotation = " ... ".join(["on and on"] * 11)
    assert Sources(["on and on " * 11]).quoted(quotation) is None
    assert Sources([quotation]).quoted(quotation)[0].text == quotation


def test_no_window_holds_half_a_sentence():
    myth = "It is false that Lima is dry, as some say."
    sources = Sources(" ".join([myth] * 101))
    for window in sources.windows(8):
        assert not sources.passages_in(window)[0].replace(myth, "").strip()


def test_windows_leave_nothing_out():
    sources = Sources(["word " * 300, "last one"])
    windows = sources.windows(4)
    assert (windows[0].start, windows[-1].end) == (0, len(sources.text))
    assert all(after.start < before.end for before, after in pairwise(windows))
    [nearest] = sources.nearest("The last", TextSpan(0, len(sources.text)))
    assert (nearest.text, nearest.passage, nearest.found_by) == ("last one", 1, "overlap")
