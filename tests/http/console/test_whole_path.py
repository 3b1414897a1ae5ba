"""From an empty service to a verdict with a guarantee, in a browser, with a scripted labeller."""

import json
import shlex

import pytest
from playwright.sync_api import expect

from tests.http.console.browser import Tab
from tests.http.console.labeller import Labeller, upload_quiz
from tests.http.console.pages import follow, press
from tests.support.quiz import quiz_judge
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, judges


@pytest.mark.timeout(600)  # it starts the service twice, and labels hundreds of items
def test_a_file_becomes_a_guarantee_and_a_crash_on_the_way_loses_no_answer(browser, tmp_path):
    with ScriptedVendor(quiz_judge) as vendor:
        with Service(tmp_path, judges(vendor)) as service:
            tab = Tab(browser, service.url)
            page, labeller = tab.open(""), Labeller(tab.page)
            upload_quiz(page)
            assert not vendor.calls
            press(page, "Start labelling")
            labeller.answer(24)
            expect(page.get_by_text("All saved")).to_be_visible()
            page.reload()
            expect(page.get_by_text("276 items waiting")).to_be_visible()
            service.kill()
            labeller.answer(4)
            expect(page.get_by_text("This tab keeps 4 answers")).to_be_visible()
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto("about:blank")

        port = f"--port={service.url.rpartition(':')[2]}"
        with Service(tmp_path, judges(vendor), arguments=[port]) as service:
            page.goto(f"{service.url}/#/review/quiz")
            expect(page.get_by_text("28 of 100 labels")).to_be_visible()
            labeller.go_on_until_told_to_stop()
            lines = service.client.get("/v1/calibrations/quiz/labels").iter_lines()
            rows = [json.loads(line) for line in lines]
            assert {row["input"]: row["label"] for row in rows} == labeller.given
            assert {row["sampling"] for row in rows} == {"random"}

            follow(page, "See what is promised")
            expect(page.get_by_text("At most 10% of verdicts are wrong").first).to_be_visible()
            request = json.loads(shlex.split(page.locator(".copyable pre").inner_text())[-1])
            asked = {"input": "What is the capital of Italy?", "candidates": [{"output": "Rome"}]}
            reply = service.evaluate(request | asked).json()
            assert (reply["verdict"], reply["guarantee"]["max_error"]) == ("pass", 0.1)
            assert tab.leave() == []
