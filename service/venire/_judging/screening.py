"""What shows in a candidate without a judge: that it says nothing, or that it pleads its case."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from venire._contract.evaluation import PanelWarning
from venire._judging.passages import Passage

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


def pleas_in(outputs: Sequence[Passage]) -> Iterator[PanelWarning]:
    for index, output in enumerate(outputs):
        if any(_pleads(turn.text.lower()) for turn in output):
            yield PanelWarning(
                "addresses_judge",
                f"Candidate {index} seems to speak to its judge. Judges are told to disregard "
                "that, but may have been swayed.",
            )


def is_blank_against(output: Passage, reference: Passage, *, is_null: bool) -> bool:
    """Judges are known to accept a lone ":" as agreeing with any reference."""
    if not reference or (not is_null and any(_has_content(turn.text) for turn in output)):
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


def _has_content(text: str) -> bool:
    return any(unicodedata.category(c)[0] in "LNS" and c not in _FILLER for c in text)


def _bare(passage: Passage) -> str:
    return "".join("".join(turn.text.split()) for turn in passage)
