"""The manual's pages, and the code blocks on them."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
_PATHS = [ROOT / "README.md", *ROOT.glob("clients/*/README.md"), *DOCS.rglob("*.md")]
PAGES = {path: path.read_text(encoding="utf-8") for path in sorted(_PATHS)}


def name_of(page):
    return str(page.relative_to(ROOT).with_suffix(""))


def blocks_on(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGES[page], re.DOTALL | re.MULTILINE)


def blocks(language, having=""):
    """Return, as test parameters, the blocks of every page that match the pattern `having`."""
    found = [
        pytest.param(block, id=f"{name_of(page)}-{number}")
        for page in PAGES
        for number, block in enumerate(blocks_on(page, language))
        if re.search(having, block, re.DOTALL)
    ]
    assert found, f"no {language} block has {having}"
    return found


def links_on(page):
    """Return the file and the anchor of each link within the repository."""
    return [
        ((page.parent / target).resolve() if target else page, anchor)
        for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", PAGES[page])
    ]


def anchors_on(page):
    prose = re.sub(r"^```.*?^```$", "", PAGES.get(page, ""), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
