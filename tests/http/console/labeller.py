"""A scripted labeller, who answers the first tutorial's file from its key."""

from playwright.sync_api import expect

from tests.http.console.pages import follow, press
from tests.support.quiz import CRITERIA, LABEL_OF, QUIZ

_NEXT_QUESTION = """(last) => {
    const shown = document.querySelectorAll(".labelling > .passage")[1]?.lastChild.textContent;
    return shown !== last && shown;
}"""


def upload_quiz(page):
    follow(page, "Labelling")
    page.get_by_label("Name").fill("quiz")
    page.get_by_label("Criteria").fill(CRITERIA)
    press(page, "Create")
    page.locator("input[type=file]").set_input_files(QUIZ)
    expect(page.get_by_text("on 300 rows")).to_be_visible()


class Labeller:
    def __init__(self, page):
        self.page, self.given = page, {}
        self._last = None

    def answer(self, count):
        for _ in range(count):
            self._last = self.page.wait_for_function(_NEXT_QUESTION, arg=self._last).json_value()
            label = self.given[self._last] = LABEL_OF[self._last]
            self.page.keyboard.press(label[0])

    def go_on_until_told_to_stop(self):
        progress = self.page.get_by_role("region", name="Progress")
        while "You can stop" not in progress.inner_text():
            self.answer(100 - len(self.given) % 100)
            count = len(self.given)
            going_on = progress.get_by_text(f"{count} of {count + 100} labels")
            expect(going_on.or_(progress.get_by_text("You can stop")).first).to_be_visible(
                timeout=120_000
            )
