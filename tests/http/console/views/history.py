"""History, from its trends down to one evaluation."""

import re

from playwright.sync_api import expect

from tests.http.console.court import MARKUP
from tests.http.console.pages import (
    PIXEL,
    assert_fits_a_phone,
    assert_markup_is_text,
    follow,
    menu,
    press,
    rows,
)
from tests.support.service import check, compare


class TestHistory:
    def test_trends_narrow_to_one_evaluation_which_can_be_labelled(self, visit, caller):
        caller.create_calibration("support")
        for output, app in ("GOOD 1", "web"), ("GOOD 2", "web"), ("poor", MARKUP):
            caller.post("evaluations", json=check(output, monitor="chat", metadata={"app": app}))
        caller.post("evaluations", json=check(monitor="other"))
        caller.wait_for("evaluations", lambda page: len(page["items"]) == 4)
        page = visit("history")
        menu(page, "Monitor").select_option("chat")
        expect(rows(page, "By day")).to_contain_text(["3 decided66.7%20.8% to 93.9%"])
        menu(page, "Break down by").select_option("app")
        assert_markup_is_text(page.get_by_role("table", name="By key"))
        assert_fits_a_phone(page)

        follow(page, MARKUP)
        page.reload()
        expect(rows(page, "Evaluations")).to_contain_text(["poorFail"])
        rows(page, "Evaluations").get_by_role("link").click()
        expect(rows(page, "Ballots")).to_have_count(3)
        page.get_by_role("radio", name="Pass").check()
        page.get_by_label("Note").fill("Short is fine.")
        menu(page, "Add it to a calibration").select_option("support")
        press(page, "Save the label")

        expect(page.get_by_text("corrects no rate and certifies nothing")).to_be_visible()
        [label] = caller.labels("support")
        assert (label["label"], label["note"]) == ("pass", "Short is fine.")

    def test_a_monitors_random_sample_goes_to_labelling(self, visit, caller):
        for _ in range(4):
            caller.post("evaluations", json=check(monitor="chat", criteria="It is kind."))
        caller.wait_for("evaluations", lambda page: len(page["items"]) == 4)
        page = visit("history")
        follow(page, "Label a random sample")
        menu(page, "Monitor").select_option("chat")
        page.get_by_label("Name").fill("kind")
        press(page, "Create")
        page.get_by_label("How many").fill("3")
        expect(page.locator(".offer")).to_contain_text("9 calls to judges, on 3 of 4 requests")
        press(page, "Start labelling")
        expect(page).to_have_url(re.compile("#/review/kind"))
        assert caller.read("calibrations/kind/review")["waiting"] == 3

    def test_bias_stands_beside_the_rate_and_is_unknown_where_unmeasured(self, visit, caller):
        def with_a_day_before(route):
            trend = route.fetch().json()
            trend["rows"].insert(0, trend["rows"][0] | {"key": {"day": "2026-01-01"}, "judges": []})
            route.fulfill(json=trend)

        caller.post("evaluations", json=check(monitor="checks"))
        caller.post("evaluations", json=compare(panel="biased", monitor="pairs"))
        caller.wait_for("evaluations", lambda page: len(page["items"]) == 2)
        page = visit("history?monitor=checks&figure=first")
        expect(page.get_by_text("Nothing in this period measured this")).to_be_visible()

        page.route(re.compile("by=day"), with_a_day_before)
        menu(page, "Monitor").select_option("pairs")
        expect(page.get_by_role("img", name="against Day").locator("canvas")).to_have_count(2)
        page.get_by_text("shown first, as a table").click()
        days = rows(page, "The judges by day")
        expect(days).to_contain_text(["Not measuredNot measured", re.compile("50%.*100%")])

    def test_chats_tool_calls_pictures_and_long_contexts_are_readable(self, visit, caller):
        picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PIXEL}"}}
        call = {"id": "1", "function": {"name": "look_up", "arguments": '{"order": 7}'}}
        chat = [
            {"role": "user", "content": [{"type": "text", "text": MARKUP}, picture]},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "1", "content": "Shipped"},
        ]
        request = check(input=chat, context=["A line.\n" * 400, "Short."])
        id = caller.post("evaluations", json=request).json()["id"]
        caller.wait_for("evaluations", lambda page: page["items"])
        page = visit(f"history/{id}")

        said = [f"User{MARKUP}", 'AssistantCalls look_up{"order": 7}', "Tool resultShipped"]
        expect(page.locator(".message")).to_have_text(said)
        expect(page.get_by_alt_text("A picture")).to_have_js_property("naturalWidth", 1)
        assert page.locator(".long").bounding_box()["height"] < page.viewport_size["height"]
        assert_markup_is_text(rows(visit("history"), "Evaluations"))  # the user's words
