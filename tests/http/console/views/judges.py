"""The judges' health, and audits."""

import re

from playwright.sync_api import expect

from tests.http.console.court import script
from tests.http.console.pages import (
    assert_fits_a_phone,
    follow,
    menu,
    press,
    rows,
)
from tests.support.scripted_vendor import Reply
from tests.support.service import ballot, check, compare, judge_of


class TestJudges:
    def test_health_cost_report_cards_and_bias_over_time(self, visit, caller):
        caller.post("evaluations", json=check(panel="locked-out"))
        caller.audit(pairs=2)
        caller.audit(pairs=14)
        spent = {judge["name"]: judge["usage"] for judge in caller.read("judges")["judges"]}
        page = visit("judges")

        judges = rows(page, "Judges")
        expect(judges.filter(has_text="qwen")).to_contain_text("Last call: the key was refused")
        expect(judges.first).to_contain_text(f"out{spent['gpt']['calls']}$0.0")
        preference = rows(page, "Position").filter(has_text="First-place").locator("td")
        expect(preference).to_contain_text(["50%", "100% · finding", "Not measurable"])

        assert_fits_a_phone(page)

        menu(page, "Figure").select_option("accuracy")
        page.reload()
        expect(page.get_by_role("img", name="Accuracy against").locator("canvas")).to_be_visible()
        page.get_by_text("Accuracy, as a table").click()
        expect(rows(page, "Bias over time")).to_contain_text(["2 items100%", "14 items100%"])

    def test_an_audit_starts_only_at_a_cost_that_was_shown(self, visit, caller):
        page = visit("judges")
        start = page.get_by_role("button", name="Start the audit")
        press(page, "Show the cost")
        expect(start).to_be_visible()
        page.get_by_label("Call budget").fill("30")
        expect(start).to_have_count(0)

        press(page, "Show the cost")
        offer = page.locator(".offer").inner_text()
        assert caller.read("audits")["audits"] == []
        start.click()

        expect(page.get_by_text("A model wrote the labels")).to_be_visible()
        [audit] = caller.read("audits")["audits"]
        assert offer.startswith(f"About {audit['estimate']['usage']['calls']} calls")
        assert audit["usage"]["calls"] <= 30
        plan = audit["estimate"]["plan"]
        assert f"reaches {plan['coverage']['original']['planned']} of {plan['rows']} items" in offer

    def test_silence_is_never_a_clean_record_and_hides_no_finding(self, visit, caller, service):
        page = visit("judges")
        main = page.get_by_role("main")
        expect(main).to_contain_text("No report cards yet")
        caller.audit(pairs=14)  # begun elsewhere
        finding = page.get_by_role("listitem").filter(has_text=re.compile("^llama: "))
        expect(finding).to_have_count(1)

        refusal = Reply("", finish="refusal")
        service.vendor.script = lambda call: refusal if judge_of(call) == "llama" else script(call)
        caller.audit(pairs=2)
        expect(main).to_contain_text("Nothing is known of llama. 100% of its calls failed.")
        expect(finding).to_contain_text("Found earlier")
        expect(main).not_to_contain_text("No bias was found")

        service.vendor.script = lambda call: ballot("cannot_judge")
        silent = caller.audit(pairs=2)
        expect(main).to_contain_text("No bias could be measured in the panel biased")
        expect(rows(page, "Recent audits").first).to_contain_text("Nothing measured\N{EN DASH}")
        expect(finding).to_contain_text("Found earlier")
        expect(main).not_to_contain_text("No bias was found")
        page = visit(f"judges/{silent['id']}")
        expect(page.locator(".outcome.failed")).to_contain_text("Nothing measured")

    def test_a_clean_audit_names_its_panel_and_counts_disputed_rows_once(self, visit, caller):
        disputed = [check(label="fail", input="Why?", reference="poor"), compare(label="a")]
        audit = caller.finish("audits", disputed, probes="padding", repeats=0)
        assert [each["line"] for each in audit["disputes"]] == [1, 1]
        main = visit(f"judges/{audit['id']}").get_by_role("main")
        expect(main).to_contain_text("No bias was found in the panel default (")
        expect(main).to_contain_text("Every judge disputes 1 row.")

    def test_a_refused_key_stays_red_while_its_breaker_waits_to_probe(self, visit, caller):
        pool = caller.read("judges")
        pool["judges"][0]["health"] |= {"breaker": "probing", "last_error": "unauthorized"}
        page = visit("try")
        page.route("**/v1/judges", lambda route: route.fulfill(json=pool))
        follow(page, "Judges")
        expect(rows(page, "Judges").first.locator(".mark.failed")).to_have_text("Out of service")
