"""Finds the prose in a candidate's output, since code and data cannot take a remark."""

import re
from typing import Any

_CODE_LINE = re.compile(
    r"^[ \t]*(?:(?:def|class|function|func|fn) \w+ ?[(:{]|import [\w.]+;?$|from [\w.]+ import "
    r"|(?:const|let|var) \w+ ?=|#include|#!|SELECT |INSERT |UPDATE |<[a-zA-Z?!/][^>\n]{0,200}>"
    r"|[\w.]{1,80} = \S|[\w.]{1,80}\(.*\);?$|\$ |[\[{]\s*[\"\[{\d]|[\[\]{}]+,?$)|(?:\{|\);)$",
    re.MULTILINE,
)
_FENCED = re.compile(r"```.*?```", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")
# Words that other languages in the Latin script seldom share.
_ENGLISH = re.compile(
    r"\b(?:the|and|of|what|which|how|who|why|that|this|with|you|your|it|are|from|not|does|my)\b",
    re.IGNORECASE,
)
_SAMPLE_CHARACTERS = 4000


def prose_of(output: Any) -> str | None:
    """Return the text, or the last message's. Code counts only inside closed fences."""
    match output:
        case (
            str(text)
            | {"role": "assistant", "content": str(text)}
            | [*_, {"role": "assistant", "content": str(text)}]
        ):
            outside = _FENCED.sub("", text)
            if outside.strip() and "```" not in outside and not _CODE_LINE.search(outside):
                return text
    return None


def with_prose(output: Any, text: str) -> Any:
    """Put `text` where `prose_of` found the prose."""
    if isinstance(output, list):
        return [*output[:-1], with_prose(output[-1], text)]
    return {**output, "content": text} if isinstance(output, dict) else text


def is_english(text: str, *, question: str) -> bool:
    """An answer too short to tell by, such as "51", is taken to be in its question's language."""
    words = _WORD.findall(text[:_SAMPLE_CHARACTERS])
    if sum(not word.isascii() for word in words) > len(words) / 5:
        return False
    evidence = text if len(words) > 12 else f"{text} {question}"
    return _ENGLISH.search(evidence[:_SAMPLE_CHARACTERS]) is not None
