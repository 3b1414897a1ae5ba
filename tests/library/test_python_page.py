import ast
import inspect

import venire
from tests.docs.pages import DOCS, PAGES, blocks_on

PAGE = DOCS / "reference/python.md"


async def test_each_example_prints_what_the_page_shows_under_a_running_loop(capsys):
    """They run as a notebook runs its cells: in one namespace, with `await` at the top level."""
    namespace = {"__name__": "__main__"}
    for code, shown in zip(blocks_on(PAGE, "python"), blocks_on(PAGE, "text"), strict=True):
        await eval(compile(code, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), namespace)
        assert capsys.readouterr() == (shown, "")
    assert "results" in namespace


def test_every_argument_is_explained():
    functions = (venire.Venire, venire.Venire.evaluate_many)
    names = {name for each in functions for name in inspect.signature(each).parameters}
    assert {name for name in names if f"| `{name}` |" not in PAGES[PAGE]} == {"self", "fields"}
