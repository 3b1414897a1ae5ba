"""The console's files, its policy and its key."""

import pytest
from playwright.sync_api import expect

from tests.http.console.browser import Tab
from tests.http.console.gateway import gateway
from tests.http.console.pages import press, rows


class TestServing:
    def test_files_need_no_key_and_come_under_a_strict_policy(self, service):
        for path in "/", "/console/main.js", "/console/icon.svg":
            reply = service.client.get(path)
            policy = reply.headers["content-security-policy"]
            assert reply.status_code == 200
            assert "default-src 'none'" in policy
            assert "unsafe" not in policy

    def test_an_unchanged_file_is_not_sent_again(self, service):
        etag = service.client.head("/console/main.js").headers["etag"]
        same = service.client.get("/console/main.js", headers={"If-None-Match": etag})
        other = service.client.get("/console/api.js", headers={"If-None-Match": etag})
        assert (same.status_code, other.status_code) == (304, 200)

    @pytest.mark.parametrize("name", ["absent.js", "%2e%2e/assets.py", "index.html", "parts", ""])
    def test_nothing_else_is_served(self, service, name):
        assert service.client.get(f"/console/{name}").json()["code"] == "not_found"

    def test_the_browser_refuses_to_turn_a_string_into_markup(self, visit, tab):
        page = visit("nowhere")
        expect(page.get_by_role("heading")).to_have_text("No such page")
        attempt = "() => { try { document.body.innerHTML = '<b>' } catch (e) { return e.name } }"
        with page.expect_console_message(lambda message: message.text.startswith("require-trus")):
            assert page.evaluate(attempt) == "TypeError"
        tab.faults.clear()

    def test_it_works_under_a_gateways_prefix(self, browser, service, caller):
        with gateway(service) as url:
            tab = Tab(browser, url)  # to which any request outside the prefix is a stray
            with tab.open("batches", key=caller.key) as page:
                page.get_by_role("link", name="Judges").click()
                expect(rows(page, "Judges")).to_have_count(5)
                assert tab.leave() == []


def test_a_key_is_asked_for_until_it_is_right_and_kept_only_in_the_tab(tab, caller):
    page = tab.open("judges")
    prompt = page.get_by_role("dialog")
    prompt.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(prompt).to_contain_text("That key was refused")
    prompt.get_by_label("API key").fill(f" {caller.key} ")
    page.keyboard.press("Enter")
    expect(rows(page, "Judges")).to_have_count(5)
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert not any(caller.key in url for url in tab.requests)

    page.reload()
    expect(rows(page, "Judges")).to_have_count(5)

    page.get_by_role("link", name="Batches").click()
    press(page, "Forget key")
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("The key was refused")
    assert page.evaluate("() => sessionStorage.length") == 0
