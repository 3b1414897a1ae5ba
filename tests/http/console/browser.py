"""Headless Chromium, which can reach nothing but the loopback address."""

import shutil
from contextlib import contextmanager
from itertools import count

from playwright.sync_api import expect, sync_playwright

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--disable-lcd-text",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_PATIENCE_MS = 45_000
_KEEP_KEY = """(key) => {
    sessionStorage.clear();
    if (key) sessionStorage.setItem("venire-key:" + location.pathname, key);
}"""
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective))
"""


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    assert program, "The console's tests need chromium on PATH."
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


class Tab:
    """A page of the console, and all that it should never do."""

    def __init__(self, browser, url, **options):
        self.url = url
        self.requests, self.faults = [], []
        self._loads = count()
        self.page = browser.new_page(locale="en-GB", **options)
        self.page.set_default_timeout(_PATIENCE_MS)
        self.page.add_init_script(_REPORT_VIOLATIONS)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._heed)
        self.page.goto(f"{url}/#/nowhere")

    def open(self, address, *, key=None):
        """Load the console afresh, as if this key had been entered."""
        self.page.evaluate(_KEEP_KEY, key)
        self.page.goto(f"{self.url}/?{next(self._loads)}#/{address}")
        return self.page

    def leave(self):
        """Stop whatever the page is doing, and return what it did wrong."""
        self.page.evaluate("() => { location.hash = '#/nowhere' }")
        self.page.unroute_all()
        strays = [url for url in self.requests if not url.startswith((f"{self.url}/", "data:"))]
        wrongs, self.requests, self.faults = self.faults + strays, [], []
        return wrongs

    def _heed(self, message):
        is_api_problem = "Failed to load" in message.text and "/v1/" in message.location["url"]
        if message.type == "error" and not is_api_problem:
            self.faults.append(f"{message.text} at {message.location['url']}")
