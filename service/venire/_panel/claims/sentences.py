"""Splits text into sentences. Layout comes first, since a list or a table has no full stops."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import regex
import sentencex

Kind = Literal["prose", "heading", "row", "code"]

_LINE = re.compile(r"[^\r\n\u2028\u2029]*+(?:\r\n|.|\Z)", re.DOTALL)
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+")
_MARKER = re.compile(
    r"(?P<indent>(?:\s|>(?![\d=]))*+)"  # ">100" is no quotation
    r"(?:(?P<heading>#{1,6})\s+|(?P<bullet>[-*+•◦▪]|(?P<number>\d{1,3})[.)](?=\s+\S))\s+)?"
)
_ORDINAL = re.compile(r"\d{1,3}\.\s*")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s>|:-]++")
_BOLD_LINE = re.compile(r"\*\*[^*]*[^*.!]\*\*")
_CONTENT = re.compile(r"[^\W_]")
_SIGN = regex.compile(r"(?![─-◿])\p{So}")  # such as a tick, but not a drawn line or a bullet
_WIDE_SPACE = re.compile(r"[^\S\x00-\x7f]")  # the library panics on one before a full stop
_CLOSERS = re.compile(r"[*_]{1,3}(?=\s|\Z)")
_WRAPPED_CHARACTERS = 60  # a line this long may have been broken only to fit
_PIECE_CHARACTERS = 4000  # the library's time can grow as the square of what it is given
# The library's English rules split most scripts. These have their own marks or abbreviations.
_LANGUAGES = {"Cyrillic": "ru", "Greek": "el", "Armenian": "hy", "Ethiopic": "am", "Myanmar": "my"}
_SCRIPT = regex.compile("|".join(rf"(?P<{code}>\p{{{s}}}{{3}})" for s, code in _LANGUAGES.items()))


class Sentence(NamedTuple):
    start: int
    end: int
    kind: Kind


def sentences_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Sentence]:
    """Leave out no letter, digit or sign, but for the numbers of a list."""
    last: Sentence | None = None
    for block in _blocks(text, start, len(text) if end is None else end):
        cuts = _cuts(text, block) if block.kind == "prose" else (block.start, block.end)
        for low, high in pairwise(cuts):
            piece = text[low:high]
            found = Sentence(high - len(piece.lstrip()), low + len(piece.rstrip()), block.kind)
            if _CONTENT.search(piece):
                yield from filter(None, [last])
                last = found
            elif _SIGN.search(piece):  # it answers what came before, as in "Is it safe? ✅"
                last = last._replace(end=found.end) if last else found
    yield from filter(None, [last])


def _blocks(text: str, start: int, end: int) -> Iterator[Sentence]:
    """Yield paragraphs, list items, headings, a table's rows and whole blocks of code."""
    block: Sentence | None = None
    fence = previous = ""
    in_table = False
    list_numbers = {0, 1}  # those that an item could have. Any other may be a figure or a date
    for found in _LINE.finditer(text, start, end):
        line = found[0].strip()
        if block and fence:
            block = block._replace(end=found.end())
            fence = "" if line.lstrip("> ").startswith(fence) else fence
        elif block and not in_table and _TABLE_RULE.fullmatch(line):
            block, in_table = block._replace(kind="heading"), True
        else:
            in_table = in_table and "|" in line
            marker = _MARKER.match(text, *found.span())
            assert marker, "all of it is optional"
            begin = marker.end()
            fence = opening[0] if (opening := _FENCE.match(text, begin, found.end())) else ""
            if number := marker["number"]:
                begin = begin if int(number) in list_numbers else marker.end("indent")
                list_numbers.add(int(number) + 1)
            kind = "code" if fence else "row" if in_table else _kind_of(line, marker)
            goes_on = kind == "prose" and not marker["bullet"] and _is_wrapped(previous, line)
            if block and block.kind == "prose" and goes_on:
                block = block._replace(end=found.end())
            else:
                yield from filter(None, [block])
                block = Sentence(begin, found.end(), kind)
        previous = line
    yield from filter(None, [block])


def _kind_of(line: str, marker: re.Match[str]) -> Kind:
    if marker["heading"] or _BOLD_LINE.fullmatch(line):
        return "heading"
    return "row" if line.startswith("|") else "prose"


def _is_wrapped(previous: str, line: str) -> bool:
    """Whether a sentence may run on. Short lines such as `Age: 31` each stand alone."""
    if not (previous and line) or previous.endswith(":"):
        return False
    return line[0].islower() or previous.endswith(",") or len(previous) >= _WRAPPED_CHARACTERS


def _cuts(text: str, block: Sentence) -> Iterator[int]:
    script = _SCRIPT.search(text, block.start, block.end)
    language = (script and script.lastgroup) or "en"
    yield block.start
    for cut in _boundaries(text, block.start, block.end, language):
        if _ORDINAL.fullmatch(text, block.start, cut):
            continue
        if language != "en" and text[cut : cut + 1].islower():
            continue  # after an abbreviation, of which the library knows fewer than in English
        yield closers.end() if (closers := _CLOSERS.match(text, cut, block.end)) else cut
    yield block.end


def _boundaries(text: str, start: int, end: int, language: str) -> Iterator[int]:
    while start < end:
        stop = min(start + _PIECE_CHARACTERS, end)
        prose = _WIDE_SPACE.sub(" ", text[start:stop])
        found = sentencex.get_sentence_boundaries(language, prose)[:-1]
        cuts = [start + boundary["end_index"] for boundary in found]
        yield from cuts
        start = cuts[-1] if cuts and start < cuts[-1] and stop < end else stop
