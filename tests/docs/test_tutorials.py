"""The tutorials print what they show. In their output, `...` stands for any text."""

import doctest
import re
import shutil

from tests.docs.pages import DOCS, blocks_on, links_on
from tests.docs.terminal import open_terminal

TUTORIALS = [page for page, _ in links_on(DOCS / "README.md") if page.parent.name == "tutorials"]
_LENIENCY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def test_each_command_prints_what_is_shown_when_the_tutorials_are_followed_in_order(tmp_path):
    shutil.copytree(DOCS / "tutorials", tmp_path, dirs_exist_ok=True)
    with open_terminal(tmp_path) as terminal:
        for page in TUTORIALS:
            assert blocks_on(page, "console"), page.name
            for block in blocks_on(page, "console"):
                typed, shown = re.fullmatch(r"\$ (.*\n(?:> .*\n)*)((?s:.+))", block).groups()
                printed = terminal.run(typed.replace("\n> ", "\n"), stop_on_error=False)
                assert doctest.OutputChecker().check_output(shown, printed, _LENIENCY), (
                    f"{page.name} shows:\n{block}\nbut the command printed:\n{printed}"
                )
