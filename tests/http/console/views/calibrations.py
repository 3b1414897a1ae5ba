"""Calibrations, from none to a promise."""

import json
import re
import shlex

from playwright.sync_api import expect

from tests.http.console.court import MARKUP, labelled
from tests.http.console.pages import (
    assert_fits_a_phone,
    assert_markup_is_text,
    choose_file,
    follow,
    menu,
    press,
    rows,
)
from venire._panel.calibrated.scope import best_defaults


class TestCalibrations:
    def test_from_nothing_to_a_verdict_with_a_guarantee(self, visit, caller):
        lines = [f"{row['candidates'][0]['output']},{row['label']}" for row in labelled(60)]
        page = visit("calibrations")
        page.get_by_label("Name").fill("it's")
        page.get_by_role("textbox", name="Criteria").fill(MARKUP)
        page.get_by_label("Target error").fill("")
        press(page, "Create")
        expect(page.get_by_role("alert")).to_contain_text("name")
        page.get_by_label("Name").fill("support")
        press(page, "Create")

        page.get_by_label("Items that have labels").check()
        choose_file(page, "labels.csv", "\n".join(["output,my view", *lines]))
        menu(page, "my view").select_option("Your label")
        press(page, "Import the labels")
        expect(page.get_by_text("Added 60 labels.")).to_be_visible()
        follow(page, "Go on to the fit")
        press(page, "Show the cost")
        expect(page.locator(".offer")).to_contain_text("180 calls")
        press(page, "Fit")
        expect(rows(page, "Versions")).to_contain_text(["1In use"])

        follow(page, "Promise")
        offers = caller.read("calibrations/support")["report"]["offers"]
        loosest = offers[-1]["max_error"]
        page.goto(f"{page.url}&bound=max_error:{loosest}")
        promise = page.locator(".outcome.decided")
        expect(promise).to_contain_text(f"At most {loosest:.0%} of verdicts are wrong")
        expect(promise).to_contain_text("An error is a verdict that differs from the label")
        expect(rows(page, "Offers")).to_have_count(len(offers))
        assert_markup_is_text(page.locator(".facts"))
        assert_fits_a_phone(page)

        request = json.loads(shlex.split(page.locator(".copyable pre").inner_text())[-1])
        request["candidates"][0]["output"] = "MERIT 3 ."
        assert caller.post("evaluations", json=request).json()["guarantee"]["max_error"] == loosest
        press(page, "Try it here")
        page.get_by_role("textbox", name="Candidate", exact=True).fill("MERIT 3 .")
        press(page, "Judge")
        expect(page.locator(".outcome.decided")).to_contain_text("With 90% confidence, at most")

    def test_a_new_one_has_the_best_defaults_and_never_replaces_another(self, visit, caller):
        for task in "check", "compare", "score":
            page = visit("calibrations")
            page.get_by_label("Name").fill(task)
            menu(page, "Task").select_option(task)
            press(page, "Create")
            expect(page.get_by_role("heading", level=1)).to_have_text(task)
            caller.create_calibration("twin", task=task, **best_defaults(task))
            made, twin = (caller.read(f"calibrations/{name}")["scope"] for name in (task, "twin"))
            assert made == twin

        choose_file(page, "items.csv", "output\nGOOD\npoor\n")
        press(page, "Start labelling")
        expect(page).to_have_url(re.compile("#/review/score"))
        assert caller.read("calibrations/score/review")["waiting"] == 2

        page = visit("calibrations")
        page.get_by_label("Name").fill("compare")
        press(page, "Create")
        expect(page.get_by_role("alert")).to_contain_text("Choose another name")
        assert caller.read("calibrations/compare")["scope"]["task"] == "compare"

    def test_it_warns_before_a_fit_that_was_not_planned(self, visit, caller):
        caller.create_calibration("early", target_error=0.1)
        caller.upload("calibrations/early/labels", labelled(20))
        page = visit("calibrations/early?tab=versions")
        press(page, "Show the cost")
        expect(page.locator(".offer")).to_contain_text("one more chance to pass by luck")

    def test_a_staged_version_is_compared_used_and_rolled_back(self, visit, caller):
        caller.fit("support", labelled(30))
        caller.upload("calibrations/support/labels", labelled(10, seed=2))
        page = visit("calibrations/support?tab=settings")
        page.get_by_role("textbox", name="Criteria").fill("It has merit.")
        page.get_by_label("Keep the labels").check()
        press(page, "Save")
        expect(page.get_by_text("Settings changed.")).to_be_visible()
        expect(page.get_by_role("main")).not_to_contain_text("served_scope")

        follow(page, "Fit and versions")
        press(page, "Show the cost")
        press(page, "Fit")
        expect(rows(page, "Comparison").first).to_have_text("Labels3040")
        assert caller.read("calibrations/support")["version"] == 1
        press(page, "Use version 2")
        press(page, "Roll back to version 1")
        expect(rows(page, "Versions").last).to_contain_text("1In use")
        assert caller.read("calibrations/support")["version"] == 1

    def test_drift_withdraws_the_promise_and_leaves_the_page_as_it_was(self, visit, caller):
        report = caller.fit("support", labelled(60))["report"]
        page = visit("calibrations/support?tab=figures")
        for plot in "Error against Share decided", "Accuracy against Confidence":
            expect(page.get_by_role("img", name=plot).locator("canvas")).to_be_visible()
        expect(rows(page, "Each judge")).to_contain_text([re.compile(r"100%\$0\.00")] * 3)
        page.get_by_text("Reliability, as a table").click()
        expect(rows(page, "Reliability")).to_have_count(len(report["reliability"]))
        expect(page.locator(".facts")).to_contain_text("ReadyDriftNo new labels")

        caller.upload("calibrations/support/labels", labelled(40, seed=1, reversed_labels=True))
        expect(page.get_by_text("The guarantee is withdrawn")).to_be_visible()
        expect(page.locator(".mark.healthy")).to_have_count(0)
        expect(page.get_by_text("Reliability, as a table")).to_be_focused()
        expect(rows(page, "Reliability").first).to_be_visible()

        follow(page, "Drift")
        expect(page.get_by_role("img", name="Level against").locator("canvas")).to_be_visible()
        follow(page, "Promise")
        expect(page.get_by_text("Its bounds no longer hold")).to_be_visible()
        expect(rows(page, "Offers").last).to_contain_text("Not until a new fit")
        expect(page.get_by_text("Assumes random labels")).to_be_visible()
