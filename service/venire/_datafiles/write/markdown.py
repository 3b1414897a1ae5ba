"""The findings as GitHub-flavoured Markdown, short enough for a comment on a pull request."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from venire._datafiles.write.changes import ChangeList, reasons_of, transition
from venire._datafiles.write.figures import count, outcomes
from venire._datafiles.write.findings import Findings
from venire._datafiles.write.section import Section
from venire._datafiles.write.sections import further_sections, main_sections
from venire._datafiles.write.text import one_line, shortened

_MOST_BYTES = 60_000  # GitHub takes 65,536 characters in a comment
_EXPLAINED_ROWS = 10
_LONGEST_REASON_CHARACTERS = 240
_LONGEST_TEXT_CHARACTERS = 4000
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]|:(?=\S)|(?<=www)\.|^[-+](?!\d)", re.IGNORECASE)
_STARTS_A_LIST = re.compile(r"^(\d+)([.)])(?=\s|$)")
# Hosts find mentions and issue numbers after rendering, so no escape stops them.
_MENTION = re.compile(r"(?<=[@#])(?=\w)")
_WORD_JOINER = "&#8288;"


def write_markdown(findings: Findings, out: IO[bytes]) -> None:
    counts, gate = findings.report.counts, findings.gate
    title = f"Gate {gate.state}: " if gate else ""
    blocks = [f"## {title}{_text(findings.file_name)}"]
    blocks += [_text(line) for line in (gate.detail, *gate.advice)] if gate else []
    blocks.append(f"{count(counts.total, 'row')}: {outcomes(counts, failed='not judged')}.")
    blocks += map(as_markdown, main_sections(findings))
    more = [*map(as_markdown, further_sections(findings)), _text(findings.bill)]
    blocks.append(_folded("More", more))
    room = _MOST_BYTES
    for block in blocks:
        written = f"{block}\n\n".encode()
        if (room := room - len(written)) < 0:
            out.write(b"The rest is left out for length. The HTML report has it.\n")
            break
        out.write(written)


def as_markdown(section: Section) -> str:
    if changes := section.changes:
        return "\n\n".join([f"**{_text(section.title)}**", *_changes(changes)])
    blocks = [f"### {_text(section.title)}"]
    if section.lines:
        blocks.append(_table(section.heads, (line.cells for line in section.lines), align="--:"))
    return "\n\n".join([*blocks, *map(_text, section.remarks)])


def _changes(changes: ChangeList) -> Iterator[str]:
    yield "\n".join(f"- {_text(line)}" for line in changes.ids_by_transition())
    if changes.is_told_by_criteria:
        return
    lines = []
    for row in changes.rows[:_EXPLAINED_ROWS]:
        said = dict(reasons_of(row, most=1))
        texts = (shortened(said.get(w, ""), _LONGEST_REASON_CHARACTERS) for w in ("before", "now"))
        lines.append([row.custom_id, transition(row), *texts])
    table = _table(["Row", "Verdict", "Before", "Now"], lines, align="---")
    yield _folded("What the judges said", [table])


def _table(heads: list[str], lines: Iterable[list[str]], *, align: str) -> str:
    rows = [
        map(_text, heads),
        ["---", *[align] * (len(heads) - 1)],
        *(map(_text, c) for c in lines),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _folded(summary: str, blocks: list[str]) -> str:
    return "\n\n".join([f"<details><summary>{summary}</summary>", *blocks, "</details>"])


def _text(text: str) -> str:
    """Keep text from becoming markup, a link or a mention."""
    plain = one_line(shortened(text.strip(), _LONGEST_TEXT_CHARACTERS))
    escaped = _STARTS_A_LIST.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", plain))
    return _MENTION.sub(_WORD_JOINER, escaped)
