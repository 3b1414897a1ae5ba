"""What a trained judge sees of an output: its words, and how it overlaps with the other texts.

Stored weights go by these names. A new feature is harmless, but a changed one needs a new format.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from math import log1p, sqrt

from venire._judges.encoder.texts import Texts

Features = dict[str, float]

WORD_MARK = ":"  # in the name of a feature that stands for one word or two, and in no other

# Scripts that are written without spaces count a character as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+|[?!]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NEGATIONS = frozenset({"not", "no", "never", "neither", "nor", "cannot", "false", "untrue"})
_SHORT_NEGATION = re.compile(r"n['\u2019]t\b")
_NEGATION_REACH = 3  # words
_STEM_LETTERS = 5
_KNOTS = (0.25, 0.5, 0.75)  # where the effect of a share may bend


class _Words:
    def __init__(self, text: str) -> None:
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
        self.marked: list[str] = _WORD.findall(_SHORT_NEGATION.sub(" not", plain))
        self.stems = [_stem(word) for word in self.marked if word not in "?!"]
        self.distinct = set(self.stems)
        self.numbers = {stem for stem in self.distinct if stem[0].isdigit()}
        self.joined = f" {' '.join(self.stems)} "
        self.negates = not _NEGATIONS.isdisjoint(self.marked)

    def trigrams(self) -> set[str]:
        return {self.joined[at : at + 3] for at in range(len(self.joined) - 2)}


def features_of(texts: Texts) -> list[Features]:
    """Return those of each output."""
    question = _Words(texts.input)
    others = {"input": texts.input, "context": "\n".join(texts.context), "persona": texts.persona}
    sources = {name: _Words(text) for name, text in others.items() if text}
    references = [_Words(text) for text in texts.references]
    return [_features(_Words(output), question, sources, references) for output in texts.outputs]


def _features(
    output: _Words, question: _Words, sources: dict[str, _Words], references: Sequence[_Words]
) -> Features:
    length = log1p(len(output.stems)) / 4
    features = {"length": length, "length.squared": length**2, "negates": float(output.negates)}
    if references:
        trigrams = output.trigrams()
        likeness = [_share(each.trigrams(), trigrams) for each in references]
        nearest = references[likeness.index(max(likeness))]
        sources = sources | {"reference": nearest}
        features.update(_bent("reference.letters", max(likeness)))
        features.update(_against_reference(output, nearest, question))
    for name, source in sources.items():
        features.update(_overlap(name, output, source))
    # Words that no source has are where an output makes things up.
    grounds = [source for name, source in sources.items() if name in ("context", "reference")]
    words = dict.fromkeys(output.marked)
    own = [w for w in words if grounds and all(_stem(w) not in each.distinct for each in grounds)]
    pairs = dict.fromkeys(f"{first} {second}" for first, second in pairwise(output.marked))
    for kind, found in (("word", words), ("pair", pairs), ("own", own), ("asked", question.marked)):
        size = 1 / sqrt(sqrt(len(found) or 1))  # or a long text would outweigh every measure
        features.update((f"{kind}{WORD_MARK}{each}", size) for each in found)
    return {name: value for name, value in features.items() if value}


def _overlap(name: str, output: _Words, source: _Words) -> Iterator[tuple[str, float]]:
    added = output.distinct - source.distinct
    yield f"{name}.length", log1p(len(source.stems)) / 4
    yield f"{name}.in_output", float(source.joined in output.joined)
    yield f"{name}.has_output", float(output.joined in source.joined)
    yield f"{name}.added", log1p(len(added)) / 4
    yield f"{name}.added_long", log1p(sum(len(stem) == _STEM_LETTERS for stem in added)) / 2
    yield f"{name}.added_number", float(bool(output.numbers - source.numbers))
    yield f"{name}.lost_number", float(bool(source.numbers - output.numbers))
    yield f"{name}.added_negation", float(output.negates and not source.negates)
    yield f"{name}.lost_negation", float(source.negates and not output.negates)
    yield from _bent(f"{name}.recall", _share(source.distinct, output.distinct))
    yield from _bent(f"{name}.precision", _share(output.distinct, source.distinct))
    yield f"{name}.pairs", _share(set(pairwise(output.stems)), set(pairwise(source.stems)))


def _against_reference(
    output: _Words, reference: _Words, question: _Words
) -> Iterator[tuple[str, float]]:
    """An output that only repeats the question has some of the reference's words too."""
    answer = reference.distinct - question.distinct or reference.distinct
    given = output.distinct - question.distinct
    yield from _bent("reference.answer_recall", _share(answer, output.distinct))
    yield from _bent("reference.answer_precision", _share(given, reference.distinct))
    yield "reference.shares_number", float(bool(output.numbers & reference.numbers))
    if places := [at for at, stem in enumerate(output.stems) if stem in answer]:
        before = output.stems[max(0, places[0] - _NEGATION_REACH) : places[0]]
        yield "reference.found", 1.0
        yield "reference.found_late", log1p(places[0]) / 4
        yield "reference.negated", float(not (reference.negates or _NEGATIONS.isdisjoint(before)))


def _bent(name: str, share: float) -> Iterator[tuple[str, float]]:
    yield name, share
    for knot in _KNOTS:
        yield f"{name}.over_{knot}", max(0.0, share - knot)


def _share(of: Set[object], within: Set[object]) -> float:
    return len(of & within) / len(of) if of else 0.0


def _stem(word: str) -> str:
    return word[:_STEM_LETTERS] if word.isalpha() else word
