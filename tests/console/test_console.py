"""The console in a real browser, against the real service. One module, so that both start once.

Every test also fails on a script error, a breach of the content security policy, or a request to
another origin.
"""

import asyncio
import json
import re
import threading

import pytest
from playwright.sync_api import expect

from tests.console.browser import Tab, chromium
from tests.console.court import MARKUP, TENANTS, Caller, court, item, labelled, match, script
from tests.console.gateway import gateway
from tests.support.service import check

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
_unused_tenants = iter(TENANTS)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with court(tmp_path_factory.mktemp("console")) as service:
        yield service


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_tab(browser, service):
    return Tab(browser, service.url)


@pytest.fixture
def caller(service):
    service.vendor.script = script
    with Caller(service.url, next(_unused_tenants)) as caller:
        yield caller


@pytest.fixture
def tab(shared_tab):
    yield shared_tab
    assert shared_tab.leave() == []


@pytest.fixture
def visit(tab, caller):
    return lambda address: tab.open(address, key=caller.key)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def rows(page, table):
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr")


def judge_json(page, request):
    press(page, "Edit as JSON")
    text = request if isinstance(request, str) else json.dumps(request)
    page.get_by_label("Request as JSON").fill(text)
    press(page, "Judge")
    press(page, "Back to the form")


def assert_markup_is_text(place):
    expect(place).to_contain_text(MARKUP)
    expect(place.page.locator("main :is(b, script, img)")).to_have_count(0)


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
                expect(page.locator(".empty")).to_contain_text(f"{url}/v1/batches")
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
    expect(page.get_by_role("alert")).to_contain_text("Unauthorized")
    assert page.evaluate("() => sessionStorage.length") == 0


def test_each_empty_view_says_how_to_get_data_in(visit):
    page = visit("try")
    for view, command in [
        ("Judges", "venire audit"),
        ("Batches", "venire judge"),
        ("Calibrations", "/fit"),
        ("Review", "/labels"),
    ]:
        page.get_by_role("link", name=view, exact=True).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(view)
        expect(page.locator(".empty pre")).to_contain_text(command)


class TestTrying:
    def test_a_verdict_shows_its_ballots_and_the_steps_from_raw_to_adjusted(self, visit):
        page = visit("try")
        page.get_by_label("Candidate B", exact=True).fill("GOOD")
        page.get_by_text("More fields").click()
        page.get_by_label("Panel").select_option("biased")
        page.get_by_label("Minimum confidence").fill("0.6")
        page.keyboard.press("Control+Enter")

        expect(page.locator(".outcome.decided")).to_contain_text("B is better")
        steps = [r"Raw.*0\.5$", r"Position.*-0\.2$", r"Adjusted0\.3$"]
        expect(rows(page, "Score")).to_have_text([re.compile(step) for step in steps])
        ballots = rows(page, "Ballots").filter(has_text="llama")
        expect(ballots).to_contain_text(["A is better", "B is better"])

    def test_a_verdict_an_abstention_and_a_failure_look_different(self, visit):
        page = visit("try")
        page.get_by_label("Check").check()
        looks = set()
        for output, kind, words in [
            ("poor", "decided", "VerdictFail"),
            ("UNKNOWABLE", "abstained", "AbstainedInsufficient information"),
            ("FORBIDDEN", "failed", "FailureItem rejected"),
        ]:
            page.get_by_role("textbox", name="Candidate", exact=True).fill(output)
            press(page, "Judge")
            box = page.locator(f".outcome.{kind}")
            expect(box).to_contain_text(words)
            expect(rows(page, "Ballots").locator(f".mark.{kind}")).to_have_count(3)
            looks.add(box.evaluate("(box) => getComputedStyle(box).borderLeft"))
        assert len(looks) == 3

    def test_a_score_is_on_the_forms_scale_and_a_bad_field_is_named(self, visit):
        page = visit("try")
        page.get_by_label("Score", exact=True).check()
        page.get_by_role("textbox", name="Candidate", exact=True).fill("GOOD")
        page.get_by_label("Best score").fill("ten")
        press(page, "Judge")
        expect(page.get_by_role("alert")).to_contain_text("At fault: scale")

        page.get_by_label("Best score").fill("10")
        page.get_by_label("Pass mark").fill("9")
        press(page, "Judge")
        expect(page.locator(".decided .headline")).to_have_text("5, which misses the pass mark")

    def test_a_label_is_shown_as_it_was_written(self, visit):
        page = visit("try")
        page.get_by_label("Classify").check()
        page.get_by_role("textbox", name="Candidate", exact=True).fill("BELONGS TO tie")
        page.get_by_role("textbox", name="Labels").fill("scarf\ntie\n")
        press(page, "Judge")
        expect(page.locator(".decided .headline")).to_have_text("tie")

    def test_a_ranking_shows_its_pairs_and_does_not_order_a_tie(self, visit):
        page = visit("try")
        page.get_by_label("Rank").check()
        page.get_by_label("Candidate #2", exact=True).fill("GOOD")
        press(page, "Judge")
        expect(page.locator(".decided .headline")).to_have_text(re.compile(r"^#2 . #[01] = #[01]$"))
        expect(rows(page, "Pairs").filter(has_text="#2 is better")).to_have_count(2)
        expect(rows(page, "Ballots").filter(has_text="#2 is better")).to_have_count(12)

    def test_a_checklist_shows_each_criterions_own_outcome(self, visit):
        checklist = [{"name": MARKUP, "rubric": "safety"}, {"name": "b", "criteria": "UNKNOWABLE"}]
        page = visit("try")
        judge_json(page, check(checklist=checklist))
        expect(rows(page, "Checklist")).to_contain_text(["Pass", "Abstained"])
        assert_markup_is_text(rows(page, "Checklist").first)

    def test_json_is_sent_as_typed_and_the_draft_outlives_a_look_elsewhere(self, visit):
        page = visit("try")
        judge_json(page, '{"task": ')
        expect(page.get_by_role("alert")).to_contain_text("Malformed json")
        page.get_by_role("link", name="Batches").click()
        page.get_by_role("link", name="Try").click()
        press(page, "Edit as JSON")
        expect(page.get_by_label("Request as JSON")).to_have_value('{"task": ')

    def test_markup_from_a_judge_or_in_an_error_stays_text(self, visit):
        page = visit("try")
        judge_json(page, check(f"GOOD {MARKUP}"))
        assert_markup_is_text(rows(page, "Ballots").first)
        judge_json(page, check() | {"<b>bold</b>": 1})
        expect(page.get_by_role("alert")).to_contain_text("<b>bold</b>")

    def test_values_of_a_later_version_are_shown_and_never_as_a_verdict(self, visit):
        def from_the_future(route):
            reply = route.fetch().json() | {"status": "deferred", "novelty": {"a": 1}}
            reply["ballots"][0]["outcome"] = "recused_itself"
            reply["score"]["adjustments"] = [{"kind": "constructor", "delta": 0.1}]
            route.fulfill(json=reply)

        page = visit("try")
        page.route("**/v1/evaluations", from_the_future)
        press(page, "Judge")
        expect(page.locator(".outcome")).to_have_text("No verdictDeferred")
        expect(rows(page, "Ballots").first).to_contain_text("Recused itself")
        expect(rows(page, "Score").nth(1)).to_have_text("Constructor+0.1")


class TestJudges:
    def test_health_cost_report_cards_and_bias_over_time(self, visit, caller):
        caller.post("evaluations", json=check(panel="locked-out"))
        caller.audit(pairs=2)
        caller.audit(pairs=14)
        spent = {judge["name"]: judge["usage"] for judge in caller.read("judges")["judges"]}
        page = visit("judges")

        judges = rows(page, "Judges")
        expect(judges.filter(has_text="qwen")).to_contain_text("Last call: unauthorized")
        expect(judges.first).to_contain_text(f"out{spent['gpt']['calls']}$0.0")
        preference = rows(page, "Position").filter(has_text="First-place").locator("td")
        expect(preference).to_contain_text(["50%", "100% · finding", "Not measurable"])

        page.get_by_role("combobox", name="Figure").select_option("accuracy")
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
        offer = page.get_by_text(re.compile(r"About \d+ calls.*\$")).inner_text()
        assert caller.read("audits")["audits"] == []
        start.click()

        expect(page.get_by_text("A model wrote the labels")).to_be_visible()
        [audit] = caller.read("audits")["audits"]
        assert offer.startswith(f"About {audit['estimate']['usage']['calls']} calls")
        assert audit["usage"]["calls"] <= 30


class TestBatches:
    def test_rates_come_with_intervals_and_counts_and_authors_are_ranked(self, visit, caller):
        checks = [check(), check(), check(), check("poor"), check("UNKNOWABLE"), check("FORBIDDEN")]
        matches = [match(MARKUP, "other", metadata={"topic": MARKUP}) for _ in range(3)]
        sorting = item("BELONGS TO hat", task="classify", labels=["hat", "tie"])
        batch = caller.finish("batches", [*checks, *matches, sorting])
        page = visit("batches")
        expect(rows(page, "Batches")).to_contain_text("8 decided, 1 abstained, 1 failed")
        page.get_by_role("link", name=batch["id"]).click()

        # Wilson's interval for 3 of 4, and then 3 to 5 of 6.
        expect(rows(page, "Pass rate")).to_contain_text(["75%30.1% to 95.4%", "50% to 83.3%"])
        expect(page.get_by_text("6 rows: 4 decided, 1 abstained, 1 failed")).to_be_visible()
        expect(page.get_by_text("Judge error ignored.").first).to_be_visible()
        assert_markup_is_text(rows(page, "Leaderboard").first)
        expect(rows(page, "Verdicts of classify")).to_have_text("hat100%1")

        page.get_by_label("Break down by").fill("topic")
        page.keyboard.press("Enter")
        assert_markup_is_text(page.get_by_role("table", name="Breakdown"))

    def test_a_running_batch_is_followed_and_can_be_cancelled(self, visit, caller, service):
        async def once_released(call):
            await asyncio.to_thread(released.wait, 60)
            return script(call)

        released = threading.Event()
        service.vendor.script = once_released
        batch = caller.upload("batches", [check()])
        page = visit(f"batches/{batch['id']}")
        expect(page.get_by_text("A partial report.")).to_be_visible()
        press(page, "Cancel")
        expect(page.locator(".facts")).to_contain_text("Cancelled")
        released.set()


def test_a_calibration_shows_its_fit_and_then_its_drift(visit, caller):
    report = caller.fit("support", labelled(60), criteria=MARKUP)["report"]
    page = visit("calibrations")
    page.get_by_role("link", name="support").click()

    assert_markup_is_text(page.locator(".facts"))
    for plot in "Error against Share decided", "Accuracy against Confidence":
        expect(page.get_by_role("img", name=plot).locator("canvas")).to_be_visible()
    page.get_by_text("Reliability, as a table").click()
    expect(rows(page, "Reliability")).to_have_count(len(report["reliability"]))
    expect(rows(page, "Offers")).to_have_count(len(report["offers"]))
    expect(rows(page, "Offers").last).to_contain_text("Certified")
    expect(page.get_by_text("Assumes random labels")).to_be_visible()
    expect(page.locator(".facts")).to_contain_text("No new labels")

    caller.upload("calibrations/support/labels", labelled(40, seed=1, reversed_labels=True))
    expect(page.get_by_text("The guarantee is withdrawn")).to_be_visible()
    expect(rows(page, "Offers").last).to_contain_text("Not until a new fit")
    expect(page.get_by_role("img", name="Level against").locator("canvas")).to_be_visible()
    expect(page.get_by_text("Reliability, as a table")).to_be_focused()
    expect(rows(page, "Reliability").first).to_be_visible()


class TestReview:
    def test_keys_label_and_skip_and_the_panel_is_hidden_until_then(self, visit, caller):
        caller.fit("support", labelled(24), rubric="safety")
        chat = [{"role": "user", "content": MARKUP}]
        caller.queue_for_review("support", *(item(f"MERIT {n} .", input=chat) for n in (8, 9)))
        first, second = (
            each["request"]["candidates"]
            for each in caller.read("calibrations/support/review")["items"]
        )
        page = visit("review")
        page.get_by_role("link", name="support").click()
        main = page.get_by_role("main")

        expect(main).to_contain_text(first[0]["output"])
        assert_markup_is_text(main)
        expect(main).to_contain_text("To pass:")
        expect(main).not_to_contain_text(re.compile("Verdict|Confidence|As shown"))
        page.keyboard.press("Alt+p")
        page.keyboard.press("s")
        expect(main).to_contain_text(second[0]["output"])
        page.keyboard.press("f")
        expect(main).to_contain_text("You said: Fail. The panel's verdict differs.")
        expect(page.locator(".decided .headline")).to_have_text("Pass")

        page.keyboard.press("Enter")
        expect(main).to_contain_text("1 item waiting")
        press(page, "Discard")
        expect(main).to_contain_text("Nothing is waiting")
        new = [row for row in caller.labels("support") if row.get("input")]
        assert [(row["candidates"][0]["output"], row["label"]) for row in new] == [
            (second[0]["output"], "fail")
        ]

    def test_a_score_is_typed_and_anothers_answer_stands(self, visit, caller):
        scored = [
            item(f"{word} {n}", label=label)
            for n in range(12)
            for word, label in [("GOOD", 5), ("poor", 1)]
        ]
        caller.fit("marks", scored, task="score")
        picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PIXEL}"}}
        chat = [{"role": "user", "content": [picture]}]
        caller.queue_for_review("marks", *(item(text, input=chat) for text in ("GOOD", "poor")))
        taken = caller.read("calibrations/marks/review")["items"][0]["id"]
        page = visit("review/marks")
        score = page.get_by_label("Score, from 1 to 5")
        expect(score).to_be_focused()
        expect(page.get_by_alt_text("A picture")).to_have_js_property("naturalWidth", 1)

        caller.post(f"calibrations/marks/review/{taken}", json={"label": 3}).raise_for_status()
        score.fill("2")
        page.keyboard.press("Enter")
        expect(page.get_by_text("this was not recorded")).to_be_visible()
        expect(score).to_be_focused()
        page.keyboard.type("4\n")
        expect(page.locator(".headline").first).to_contain_text("You said: 4.")
        assert sorted(row["label"] for row in caller.labels("marks"))[12:14] == [3, 4]
