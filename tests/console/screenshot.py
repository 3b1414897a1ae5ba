"""Retakes docs/console.png, with scripted judges: `python -m tests.console.screenshot`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.console.browser import Tab, chromium
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, ballot

_PICTURE = Path(__file__).parents[2] / "docs" / "console.png"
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


def main():
    with TemporaryDirectory() as folder, ScriptedVendor(_script) as vendor, chromium() as browser:
        place = {"provider": "openai-compatible", "base_url": vendor.base_url()}
        price = {"input": 1, "output": 5}
        judges = {name: place | {"model": name, "family": name, "price": price} for name in _JUDGES}
        with Service(folder, {"judges": judges}) as service:
            page = Tab(browser, service.url, viewport={"width": 1120, "height": 900}).open("try")
            page.get_by_role("button", name="Judge").click()
            page.locator(".outcome.decided").wait_for()
            page.screenshot(path=_PICTURE)


if __name__ == "__main__":
    main()
