"""Retakes the manual's pictures, with scripted judges and a scripted labeller.

python -m tests.http.console.screenshot
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.http.console.browser import Tab, chromium
from tests.http.console.labeller import Labeller, upload_quiz
from tests.http.console.pages import follow, press
from tests.support.quiz import quiz_judge
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, ballot, judges

_DOCS = Path(__file__).parents[3] / "docs"
_JUDGES = ("ash", "birch", "cedar")


def _script(call):
    """`cedar` likes whichever answer it sees first."""
    right = "A" if call.user.index("is 51") < call.user.index("is 41") else "B"
    verdict, confidence, why = {
        "ash": (right, 98, "17 × 3 is 51, not 41."),
        "birch": (right, 95, "30 plus 21 makes 51."),
        "cedar": ("A", 80, "The first answer reads well."),
    }[call.model]
    reply = ballot(verdict, confidence)
    reply.text["justification"] = why
    return reply


def _take_try():
    with TemporaryDirectory() as folder, ScriptedVendor(_script) as vendor, chromium() as browser:
        place = {"provider": "openai-compatible", "base_url": vendor.base_url()}
        price = {"input": 1, "output": 5}
        pool = {name: place | {"model": name, "family": name, "price": price} for name in _JUDGES}
        with Service(folder, {"judges": pool}) as service:
            page = Tab(browser, service.url, viewport={"width": 1120, "height": 900}).open("try")
            page.get_by_role("button", name="Judge").click()
            page.locator(".outcome.decided").wait_for()
            page.screenshot(path=_DOCS / "console.png")


def _take_labelling():
    with (
        TemporaryDirectory() as folder,
        ScriptedVendor(quiz_judge) as vendor,
        chromium() as browser,
        Service(folder, judges(vendor)) as service,
    ):
        page = Tab(browser, service.url, viewport={"width": 1000, "height": 680}).open("")
        upload_quiz(page)
        press(page, "Start labelling")
        labeller = Labeller(page)
        labeller.answer(37)
        page.get_by_text("37 of 100").wait_for()
        page.screenshot(path=_DOCS / "labelling.png")
        labeller.go_on_until_told_to_stop()
        follow(page, "See what is promised")
        page.locator(".copyable").wait_for()
        page.screenshot(path=_DOCS / "promise.png")


if __name__ == "__main__":
    _take_try()
    _take_labelling()
