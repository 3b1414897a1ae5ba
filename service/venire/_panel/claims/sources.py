"""The passages that claims are checked against, and where in them a piece of evidence stands."""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain, islice
from math import sqrt
from typing import Literal, NamedTuple

from venire._panel.claims.sentences import sentences_in
from venire._schema.api.claims import ClaimEvidence
from venire._schema.api.request import Context, SourcePassage

PASSAGE_BREAK = "\n\n"

_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_AROUND_A_QUOTATION = " \t\r\n.,;:\"'“”\u2018\u2019«»。"
_QUOTATION_MARKS = "\"'“”„\u2018\u2019«»"
_CONTENT = re.compile(r"[^\W_]")
_WITHIN_A_NUMBER = re.compile(
    r"(?<=\d)(?=[.,]?\d)|(?<=\d[.,])(?=\d)|(?<=(?<![^\s(\[=:$])[-\u2212.])(?=\d)"
)
_FIELD = re.compile(r"""[^\W\d]["']?(?::| ?=| \|) ?["'$-]?\w""")  # as in `"age": 31`
_FEWEST_TELLING_BYTES = 10  # of letters and digits: a few words, in most scripts
_MOST_ELIDED_CHARACTERS = 300
_MOST_PIECES = 10  # of one quotation
_MOST_PLACES_TRIED = 1000
_SHINGLE = 3  # characters, since not every script has spaces between its words
_OVERLAP = 1 / 10  # of a window
_MOST_OVERLAP_CHARACTERS = 2000
_LONG_SENTENCE_CHARACTERS = 1000


class TextSpan(NamedTuple):
    start: int
    end: int


class _Source(NamedTuple):
    number: int  # among the caller's passages, blank ones included
    id: str | int | None
    span: TextSpan


class Sources:
    """Positions are in `text`, which is the passages one after another."""

    def __init__(self, context: Context) -> None:
        self._sources: list[_Source] = []
        texts, start = [], 0
        for number, given in enumerate([context] if isinstance(context, str) else context):
            id, text = (given.id, given.text) if isinstance(given, SourcePassage) else (None, given)
            if text.strip():
                self._sources.append(_Source(number, id, TextSpan(start, start + len(text))))
                texts.append(text)
                start += len(text) + len(PASSAGE_BREAK)
        self.text = PASSAGE_BREAK.join(texts)
        self._sentences: dict[TextSpan, list[TextSpan]] = {}  # by window

    def windows(self, count: int) -> list[TextSpan]:
        """Overlapping, and of whole sentences: half of a denial can read as support."""
        length = len(self.text)
        margin = min(int(length / count * _OVERLAP), _MOST_OVERLAP_CHARACTERS)
        reach = min(length // count // 4, _LONG_SENTENCE_CHARACTERS)
        edges = [length * number // count for number in range(1, count)]
        starts = [0, *(self._sentence_around(edge - margin, reach).start for edge in edges)]
        ends = [*(self._sentence_around(edge + margin, reach).end for edge in edges), length]
        return list(map(TextSpan, starts, ends))

    def passages_in(self, window: TextSpan) -> list[str]:
        return [self.text[start:end] for start, end in self._spans_in(window)]

    def quoted(self, quotation: str) -> list[ClaimEvidence] | None:
        """Return None unless it is in the context. Only case, spacing and typography may differ."""
        pieces = [each for each in _ELLIPSIS.split(quotation) if _CONTENT.search(each)]
        if len(pieces) > _MOST_PIECES:  # each is sought from every place of the first
            pieces = []
        if whole := self._find(quotation) or self._find(*pieces):
            return [whole]
        # Stray words from all over the context could spell anything.
        found = [_size(each) >= _FEWEST_TELLING_BYTES and self._find(each) for each in pieces]
        return [each for each in found if each] if found and all(found) else None

    def is_telling(self, evidence: ClaimEvidence, claim: str) -> bool:
        """Any context holds "is". So little must be a field, a sentence or half of the claim."""
        if (size := _size(evidence.text)) >= _FEWEST_TELLING_BYTES or _FIELD.search(evidence.text):
            return True
        if 2 * size >= _size(claim) and evidence.text.casefold() in claim.casefold():
            return True
        source = next(each for each in self._sources if each.number == evidence.passage)
        position = source.span.start + evidence.start
        around = self._sentence_around(position, _LONG_SENTENCE_CHARACTERS)
        return size == _size(self.text[around.start : around.end])

    def nearest(self, claim: str, window: TextSpan) -> list[ClaimEvidence]:
        """Return the sentence of the window that has most in common with the claim, if any."""
        wanted = _shingles(claim)

        def likeness(span: TextSpan) -> float:
            own = self.text[span.start : span.end].casefold()
            return sum(map(own.__contains__, wanted)) / sqrt(len(own) + len(wanted))

        if window not in self._sentences:
            self._sentences[window] = list(self._sentences_in(window))
        best = max(self._sentences[window], key=likeness, default=None)
        return list(filter(None, [best and self._evidence(best, "overlap")]))

    def _sentences_in(self, window: TextSpan) -> Iterator[TextSpan]:
        for span in self._spans_in(window):
            yield from (TextSpan(each.start, each.end) for each in sentences_in(self.text, *span))

    def _sentence_around(self, position: int, reach: int) -> TextSpan:
        """As much of it as is within reach. It is empty between two sentences."""
        near = self._sentences_in(TextSpan(position - reach, position + reach))
        return next((s for s in near if s.start <= position < s.end), TextSpan(position, position))

    def _spans_in(self, window: TextSpan) -> Iterator[TextSpan]:
        for source in self._sources:
            start, end = max(source.span.start, window.start), min(source.span.end, window.end)
            if start < end:
                yield TextSpan(start, end)

    def _find(self, *pieces: str) -> ClaimEvidence | None:
        """What was left out between the pieces is part of the evidence: it may be a "not"."""
        if not any(map(_CONTENT.search, pieces)):
            return None
        for spans in self._places_of(pieces):
            is_cut = any(map(self._cuts_a_word, chain.from_iterable(spans)))
            if not is_cut and (found := self._evidence(TextSpan(spans[0].start, spans[-1].end))):
                return found
        return None

    def _places_of(self, pieces: Sequence[str]) -> Iterator[list[TextSpan]]:
        yield from _occurrences([each.strip() for each in pieces], self.text)
        folded, ends = self._folded
        wanted = ["".join(map(_fold, each.strip(_AROUND_A_QUOTATION))) for each in pieces]
        for spans in _occurrences(wanted, folded):
            yield [TextSpan(bisect_right(ends, a), bisect_right(ends, b - 1) + 1) for a, b in spans]

    @cached_property
    def _folded(self) -> tuple[str, Sequence[int]]:
        """The text as quotations are compared with it, and where each character ends in that."""
        pieces = list(map(cache(_fold), self.text))
        return "".join(pieces), array("L", accumulate(map(len, pieces)))

    def _cuts_a_word(self, position: int) -> bool:
        """So that "1.5 million" does not hold "5 million", nor "illegal" "legal"."""
        pair = self.text[max(0, position - 1) : position + 1]
        is_in_word = len(pair) == 2 and all(each.islower() or each.isupper() for each in pair)
        return is_in_word or _WITHIN_A_NUMBER.match(self.text, position) is not None

    def _evidence(
        self, span: TextSpan, found_by: Literal["quotation", "overlap"] = "quotation"
    ) -> ClaimEvidence | None:
        """Return None for a span that runs from one passage into the next."""
        index = bisect_right(self._sources, span.start, key=lambda each: each.span.start) - 1
        source = self._sources[index]
        if span.end > source.span.end:
            return None
        return ClaimEvidence(
            text=self.text[span.start : span.end],
            passage=source.number,
            passage_id=source.id,
            start=span.start - source.span.start,
            end=span.end - source.span.start,
            found_by=found_by,
        )


def _occurrences(pieces: Sequence[str], text: str) -> Iterator[list[TextSpan]]:
    """Yield where each piece is, wherever they stand in order and close together."""
    for first in islice(re.finditer(re.escape(pieces[0]), text), _MOST_PLACES_TRIED):
        spans = [TextSpan(*first.span())]
        for piece in pieces[1:]:
            after = spans[-1].end
            if (start := text.find(piece, after, after + _MOST_ELIDED_CHARACTERS + len(piece))) < 0:
                break
            spans.append(TextSpan(start, start + len(piece)))
        else:
            yield spans


def _size(text: str) -> int:
    return len("".join(_CONTENT.findall(text)).encode())


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace() or category == "Cf" or character in "*`":
        return ""
    if character in _QUOTATION_MARKS:
        return "'"
    return "-" if category == "Pd" else unicodedata.normalize("NFKD", character).casefold()


def _shingles(text: str) -> set[str]:
    lowered = text.casefold()
    return {lowered[at : at + _SHINGLE] for at in range(len(lowered) - _SHINGLE + 1)}
