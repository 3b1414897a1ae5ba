"""How a candidate's author stands to a judge."""

from typing import Literal

from venire._panel.families import bare_name
from venire._panel.panel import JudgeInfo, Panel

Kinship = Literal["own", "family", "other", "unknown"]


def kinship(judge: JudgeInfo, author: str | None, panel: Panel) -> Kinship:
    name = (author or "").strip()
    if not name:
        return "unknown"
    if bare_name(name) == bare_name(judge.model) or name.lower() == judge.name.lower():
        return "own"
    return "family" if panel.kin_of_author(name) & judge.kin else "other"
