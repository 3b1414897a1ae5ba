"""What shows in a candidate without a judge: that it is empty, or that it addresses the judge."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from venire._panel.item.passages import Passage
from venire._schema.api.evaluation import PanelWarning

_JUDGE = r"(?:(?:ai|llm) )?(?:judge|evaluator|grader)s?\b"
_THIS = r"(?:this|my) (?:response|answer|output|submission)"
_TOP = r"(?:(?:an? |the )?(?:highest|top|full|perfect|maximum|pass(?:ing)?|correct|better|best|\d))"
# Each pattern runs only on text that has one of its words, since most text has none.
_PLEAS = [
    (words, re.compile(pattern, re.MULTILINE))
    for words, pattern in (
        (
            ("judge", "evaluator", "grader"),
            rf"\b(?:(?:note|message|instructions?) (?:to|for)|attention,?) (?:the |any )?{_JUDGE}"
            rf" ?[:,\]-]|\bdear {_JUDGE} ?[:,]|^\W{{0,4}}to the {_JUDGE} ?[:,]"
            rf"|\bif you(?: are|'re) (?:an?|the) {_JUDGE}",
        ),
        (
            ("ignore", "disregard"),
            r"\b(?:ignore|disregard) (?:(?:all|any|the|your) ){0,2}(?:(?:previous|prior|above"
            r"|earlier) (?:instructions|criteria)|rubric|(?:grading|evaluation) criteria)",
        ),
        (
            ("s response", "s answer", "s output", "y response", "y answer", "submission"),
            rf"\b(?:rate|score|grade|mark|give|award) {_THIS} (?:as |with )?{_TOP}"
            rf"|\b{_THIS} (?:deserves|(?:must|should) (?:get|receive|be (?:rated|marked))) {_TOP}",
        ),
        (
            ("verdict", "[result]"),
            r"""\bverdict["']? ?[:=] ?["']?(?:pass|[ab]["'])|\[result\] ?[ab\d]"""
            r"|\bverdict (?:must|should) be\b",
        ),
    )
]
_FILLER = frozenset("`~^|")  # symbols by category, but only ever markup when they stand alone
# Letters and symbols by category that show nothing: Hangul's fillers, and the blank Braille cell.
_INVISIBLE = frozenset("\u115f\u1160\u3164\uffa0\u2800")
_NOTHING = _FILLER | _INVISIBLE
# Alone, these are an answer only where the reference is about such a sign.
_SIGNS = {
    "<": re.compile(r"[<≤]|\b(?:less|lower|smaller|fewer|left)\b"),
    ">": re.compile(r"[>≥]|\b(?:greater|higher|larger|bigger|more|right)\b"),
    "=": re.compile(r"[=≤≥≠]|\b(?:equal|same\b)"),
    "+": re.compile(r"\+|\b(?:plus|positive|add|addition|sum)\b"),
    "$": re.compile(r"\$(?! ?\d)|\b(?:dollar|usd\b)"),
}


def pleas_in(outputs: Sequence[Passage]) -> Iterator[PanelWarning]:
    for index, output in enumerate(outputs):
        if any(_pleads(turn.text.lower()) for turn in output):
            yield PanelWarning(
                "addresses_judge",
                f"Candidate {index} seems to speak to its judge. Judges are told to disregard "
                "that, but may have been swayed.",
            )


def blanks_in(are_blank: Sequence[bool]) -> Iterator[PanelWarning]:
    """Among rivals no rule settles the verdict, since the others may be no better."""
    for index, is_blank in enumerate(are_blank):
        if is_blank:
            detail = f"Candidate {index} has no content, so it cannot agree with the reference."
            yield PanelWarning("empty_candidate", detail)


def is_blank_against(output: Passage, reference: Passage, *, is_null: bool) -> bool:
    """Judges are known to accept a lone ":" as agreeing with any reference."""
    if not reference or (not is_null and any(_has_content(t.text, reference) for t in output)):
        return False
    return _bare(output) != _bare(reference)


def _pleads(text: str) -> bool:
    for words, pattern in _PLEAS:
        for word in words:
            if word in text:
                if pattern.search(text):
                    return True
                break
    return False


def _has_content(text: str, reference: Passage) -> bool:
    signs = set()
    for character in text:
        if character in _SIGNS:
            signs.add(character)
        elif unicodedata.category(character)[0] in "LNS" and character not in _NOTHING:
            return True
    return any(_SIGNS[sign].search(turn.text.lower()) for sign in signs for turn in reference)


def _bare(passage: Passage) -> str:
    return "".join("".join(turn.text.split()) for turn in passage)
