import re
from base64 import b64encode
from itertools import cycle
from pathlib import Path

import pytest

from tests.http.tasks.scripts import answered, asking, merit, sections
from tests.support.scripted_vendor import Reply
from tests.support.service import ballot, write_config
from venire._schema.errors import ConfigError
from venire._service.settings import load_settings

DOCS = Path(__file__).parents[3] / "docs"


def png(name):
    return b64encode(b"\x89PNG\r\n\x1a\n" + name.encode()).decode()


def openai_image(name):
    return {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{png(name)}"}}


def anthropic_image(name):
    source = {"type": "base64", "media_type": "image/jpeg", "data": png(name)}
    return {"type": "image", "source": source}


def test_an_image_goes_only_to_judges_that_see_and_is_the_same_in_either_form(service, vendor):
    def about(image, **fields):
        return asking("check", "A cat.", input=[{"role": "user", "content": [image]}], **fields)

    reply = answered(service, about(openai_image("cat"), panel="five"))
    assert (sorted(reply["panel"]["seated"]), reply["warnings"]) == (
        ["claude", "gemini", "gpt"],
        [],
    )
    assert {call.images for call in vendor.calls} == {(("image/png", png("cat")),)}
    assert not any(png("cat") in call.user for call in vendor.calls)
    assert answered(service, about(anthropic_image("cat"), panel="five"))["cached"]
    assert not answered(service, about(anthropic_image("dog"), panel="five"))["cached"]
    refusal = service.evaluate(about(openai_image("cat"), panel="blind"))
    assert (refusal.status_code, refusal.json()["field"]) == (422, "panel")


def test_a_pair_is_sent_its_own_images_in_the_order_shown(service, vendor):
    outputs = [[openai_image(str(n)), {"type": "text", "text": f"merit {n}"}] for n in range(3)]
    assert answered(service, asking("rank", *outputs, panel="one"))["verdict"] == [2, 1, 0]
    for call in vendor.calls:
        shown = [merit(sections(call)[f"response_{side}"]) for side in "AB"]
        assert [data for _, data in call.images] == [png(str(n)) for n in shown]


def test_a_tools_screenshot_reaches_the_judge(service, vendor):
    result = {"type": "tool_result", "tool_use_id": "t", "content": [anthropic_image("screen")]}
    answered(service, asking("check", [{"role": "user", "content": [result]}], panel="one"))
    assert vendor.calls[0].images == (("image/png", png("screen")),)


def test_a_specialist_ranks_through_its_template_and_sits_out_what_it_cannot_do(service, vendor):
    assert answered(service, asking("check", 1, panel="mixed"))["panel"]["seated"] == ["gpt"]

    def prometheus(call):
        a, b = map(merit, call.user.split(" B: "))
        return Reply(f"One is better. [RESULT] {'AB'[a < b]}")

    vendor.script = prometheus
    reply = answered(service, asking("rank", 1, 3, 2, panel="tuned"))
    assert (reply["verdict"], reply["confidence_source"]) == ([1, 2, 0], "assumed")
    assert reply["ballots"][0]["justification"] == "One is better."


def test_a_score_is_weighted_by_its_odds_where_the_judge_opts_in(service, vendor):
    tokens = ['{"justification": "Fine.", "score": ', {"4": 0.75, "5": 0.25}, ', "confidence": 60}']
    vendor.script = lambda call: Reply(weighed=tokens)
    reply = answered(service, asking("score", 1, panel="odds"))
    assert (reply["verdict"], reply["confidence_source"]) == (4.25, "tokens")


def test_a_decisions_judge_chooses_among_the_tasks_own_answers(service, vendor):
    vendor.script = lambda call: Reply(odds={"pass": 0.1, "fail": 0.85, "cannot_judge": 0.05})
    reply = answered(service, asking("check", 1, panel="decisions"))
    assert (reply["verdict"], reply["confidence"]) == ("fail", 0.85)
    assert vendor.calls[0].choices == ("pass", "fail", "cannot_judge")
    assert (
        service.evaluate(asking("check", 1, panel="decisions", answer_first=True)).status_code
        == 422
    )


def test_samples_make_one_ballot_that_their_spread_weakens(service, vendor):
    verdicts = cycle(["pass", "fail", "pass"])
    vendor.script = lambda call: ballot(next(verdicts))
    request = asking("check", 1, panel="thrice")
    reply = answered(service, request)
    assert (reply["status"], reply["usage"]["calls"]) == ("abstained", 3)
    assert [(b["verdict"], b["confidence"]) for b in reply["ballots"]] == [("pass", 0.633333)]
    assert not any("temperature" in call.body for call in vendor.calls)
    again = answered(service, request | {"min_confidence": 0.6})
    assert (again["cached"], again["confidence"]) == (True, 0.633333)


def specialist(template="{criteria} {response}", **fields):
    return {"specialist": {"reply": "prometheus-2", "templates": {"score": template}} | fields}


@pytest.mark.parametrize(
    ("table", "key"),
    [
        (specialist("{criteria}"), "specialist.templates.score"),
        (specialist("{criteria} {response} {rubric}"), "specialist.templates.score"),
        (specialist(reply="prometheus"), "specialist.reply"),
        (specialist(reply="("), "specialist.reply"),
        (specialist(scale=[5, 1]), "specialist.scale"),
        (specialist() | {"provider": "openai-decisions"}, "specialist"),
        ({"provider": "openai-decisions", "samples": 2}, "samples"),
    ],
)
def test_a_judge_that_could_not_work_stops_start_up(tmp_path, table, key):
    config = {"judges": {"j": {"provider": "openai", "model": "gpt-6-luna"} | table}}
    with pytest.raises(ConfigError, match=rf"judges\.j\.{key}: "):
        load_settings(write_config(tmp_path, config), {"OPENAI_API_KEY": "made-up"})


def blocks(language, *pages):
    text = "".join((DOCS / f"{page}.md").read_text() for page in pages)
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def test_each_config_in_the_docs_starts(tmp_path):
    (tmp_path / "v.toml").write_text(
        "\n".join(blocks("toml", "how-to/specialist-judges", "how-to/rubrics"))
    )
    settings = load_settings(tmp_path / "v.toml", {"OPENAI_API_KEY": "made-up"})
    assert list(settings.judges) == ["prometheus", "guard", "luna"]
    assert settings.rubrics.find("brand_voice").version == 2


def test_a_trace_of_doubt_does_not_fail_a_whole_number_mark(service, vendor):
    tokens = ['{"justification": "x", "score": ', {"4": 0.999, "3": 0.001}, ', "confidence": 99}']
    vendor.script = lambda call: Reply(weighed=tokens)
    request = asking("score", "Nearly sure.", panel="odds")
    assert answered(service, request)["verdict"] == 3.999
    reply = answered(service, request | {"pass_mark": 4})
    assert (reply["verdict"], reply["passed"]) == (4, True)


def test_a_ballot_carries_the_share_that_could_not_tell(service, vendor):
    vendor.script = lambda call: Reply(odds={"pass": 0, "fail": 0.55, "cannot_judge": 0.45})
    reply = answered(service, asking("check", "Half told.", panel="decisions"))
    assert (reply["ballots"][0]["undecided"], reply["score"]["adjusted"]) == (0.45, 0.225)
