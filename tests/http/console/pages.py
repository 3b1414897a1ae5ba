"""What the tests do on any page."""

from playwright.sync_api import expect

from tests.http.console.court import MARKUP

_NOTHING_OVERFLOWS = """() => [...document.querySelectorAll("html, .scrolls")]
    .every((box) => box.scrollWidth <= box.clientWidth)"""
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def rows(page, table):
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr")


def assert_markup_is_text(place):
    expect(place).to_contain_text(MARKUP)
    expect(place.page.locator("main :is(b, script, img)")).to_have_count(0)


def choose_file(page, name, text):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def menu(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def assert_fits_a_phone(page):
    """Nothing needs a scroll to the side, so no column is out of sight."""
    usual = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 740})
    try:
        page.wait_for_function(_NOTHING_OVERFLOWS)
    finally:
        page.set_viewport_size(usual)
