"""Labelling."""

import re

from playwright.sync_api import expect

from tests.http.console.court import MARKUP, item, labelled
from tests.http.console.pages import (
    PIXEL,
    assert_fits_a_phone,
    assert_markup_is_text,
    choose_file,
    follow,
    press,
)


def queue(caller, name, rows, **scope):
    """Return the outputs, in the order in which they will be shown."""
    caller.create_calibration(name, **scope)
    caller.upload(f"calibrations/{name}/review", rows)
    path = f"calibrations/{name}/review"
    page = caller.wait_for(path, lambda page: page["judging"]["judged"] == len(rows))
    return [each["request"]["candidates"][0]["output"] for each in page["items"]]


def numbered(count, **fields):
    return [item(f"GOOD {n} .", **fields) for n in range(count)]


def key_on(page, output, key):
    expect(page.locator(".sides").first).to_contain_text(output)
    page.keyboard.press(key)


def stored(page, caller, name, *fields):
    expect(page.get_by_text("All saved")).to_be_visible()
    rows = caller.labels(name)
    return {row["candidates"][0]["output"]: tuple(map(row.get, fields)) for row in rows}


class TestLabelling:
    def test_keys_answer_note_and_undo_with_the_panel_hidden(self, visit, caller):
        chat = [{"role": "user", "content": MARKUP}]
        first, second, third = queue(caller, "support", numbered(3, input=chat), rubric="safety")
        page = visit("review")
        follow(page, "support")
        main = page.get_by_role("main")
        assert_markup_is_text(main)
        expect(main).to_contain_text("To pass:")
        assert_fits_a_phone(page)

        key_on(page, first, "Alt+p")
        key_on(page, first, "f")
        key_on(page, second, "n")
        page.keyboard.type("profuse\n")
        key_on(page, second, "p")
        key_on(page, third, "u")
        key_on(page, second, "u")
        expect(main).to_contain_text("You answered: Fail.")
        key_on(page, first, "p")
        key_on(page, second, "p")
        expect(main).not_to_contain_text(re.compile("Verdict|Confidence|You said"))
        assert stored(page, caller, "support", "label", "note", "blind_label", "sampling") == {
            first: ("pass", None, None, "random"),
            second: ("pass", "profuse", None, "random"),
        }
        key_on(page, third, "d")
        expect(page.get_by_role("alert")).to_contain_text("cannot be undone")
        key_on(page, third, "d")
        expect(main).to_contain_text("Nothing is waiting")

    def test_no_more_of_a_file_is_paid_for_than_the_target_can_need(self, visit, caller):
        caller.create_calibration("long", target_error=0.1)
        page = visit("review/long")
        choose_file(page, "long.csv", "output\n" + "".join(f"GOOD {n}\n" for n in range(450)))
        expect(page.locator(".offer")).to_contain_text("on 440 rows")
        page.get_by_label("Most items to take").fill("2")
        expect(page.locator(".offer")).to_contain_text("on 2 rows")
        press(page, "Start labelling")
        expect(page.get_by_text("2 items waiting")).to_be_visible()

    def test_an_undo_after_the_panel_was_shown_leaves_the_first_answer_to_certify(
        self, visit, caller
    ):
        first, second = queue(caller, "shown", numbered(2))
        page = visit("review/shown")
        page.get_by_text("Options").click()
        page.get_by_label("Show what the panel said").check()
        key_on(page, first, "f")
        expect(page.get_by_text("You said: Fail. The panel's verdict differs.")).to_be_visible()
        key_on(page, second, "u")
        key_on(page, first, "p")
        assert stored(page, caller, "shown", "label", "blind_label") == {first: ("pass", "fail")}

    def test_it_warns_before_answers_stop_counting_and_leads_back(self, visit, caller):
        order = queue(caller, "hard", numbered(6))
        page = visit("review/hard")
        expect(page.locator(".sides")).to_contain_text(order[0])
        page.get_by_role("button", name="Skip", exact=True).dblclick()
        key_on(page, order[1], "s")
        key_on(page, order[2], "s")
        expect(page.get_by_role("alert")).to_contain_text("stop counting")
        key_on(page, order[2], "s")
        expect(page.get_by_text("This answer will not count")).to_be_visible()

        follow(page, "Answer the skipped ones first")
        key_on(page, order[0], "p")
        follow(page, "Back to all items")
        expect(page.locator(".sides")).to_contain_text(order[3])
        expect(page.get_by_text("This answer will not count")).to_have_count(0)
        key_on(page, order[3], "p")
        assert stored(page, caller, "hard", "sampling") == dict.fromkeys(order[:4:3], ("random",))

    def test_a_score_is_typed_and_anothers_answer_stands(self, visit, caller):
        picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PIXEL}"}}
        rows = numbered(2, input=[{"role": "user", "content": [picture]}])
        first, second = queue(caller, "marks", rows, task="score")
        taken = caller.read("calibrations/marks/review")["items"][0]["id"]
        page = visit("review/marks")
        score = page.get_by_label("Score, from 1 to 5")
        expect(score).to_be_focused()
        expect(page.get_by_alt_text("A picture")).to_have_js_property("naturalWidth", 1)

        caller.post(f"calibrations/marks/review/{taken}", json={"label": 3}).raise_for_status()
        page.keyboard.type("2\n")
        expect(page.get_by_text("One answer was not recorded")).to_be_visible()
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        expect(score).to_be_focused()
        page.keyboard.type("4\n")
        assert stored(page, caller, "marks", "label") == {first: (3,), second: (4,)}

    def test_a_second_opinion_shows_agreement_and_changes_no_label(self, visit, caller):
        queue(caller, "shared", numbered(60))
        path = "calibrations/shared/review"
        for each in caller.read(f"{path}?limit=60&reviewer=one")["items"]:
            caller.post(f"{path}/{each['id']}", json={"label": "pass", "reviewer": "one"})
        caller.read(f"{path}?reviewer=one")  # a page is theirs until they ask for the next
        page = visit("review/shared")
        page.get_by_text("Options").click()
        page.get_by_label("Your name").fill("two")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Someone else has labelled this one")).to_be_visible()
        for key in "puf":
            page.keyboard.press(key)
        expect(page.get_by_text("the same answer on 0 of 1 item")).to_be_visible()
        assert {row["label"] for row in caller.labels("shared")} == {"pass"}

    def test_a_disputed_label_is_shown_only_on_request_and_corrected(self, visit, caller):
        slip = item("MERIT +9.00000 .", label="fail")
        caller.fit("slips", [slip, *labelled(60)])
        page = visit("calibrations/slips")
        expect(page.get_by_text("Show the disputed labels")).to_be_visible()
        assert not any(row.get("blind_label") for row in caller.labels("slips"))
        follow(page, "Show the disputed labels")
        dispute = page.locator("article", has_text="MERIT +9.0")
        expect(dispute.get_by_role("table", name="Ballots")).to_be_visible()
        assert_fits_a_phone(page)
        press(dispute, "Change to: Pass")
        expect(dispute).to_contain_text("First answer, which certifiesFail")
