"""The examples in the docs."""

import re

from tests.clients.tools import ROOT


def examples(page, language, heading=None):
    """Return the code blocks of a page, or of one of its `##` sections. There must be one."""
    text = (ROOT / "docs" / page).read_text()
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks
