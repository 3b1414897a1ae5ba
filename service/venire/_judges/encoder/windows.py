"""Turns a pair of texts into windows of tokens, which together leave nothing out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tokenizers import Encoding, Tokenizer

from venire._judges.encoder.files import TOKENIZER
from venire._schema.errors import JudgeError

_MOST_WINDOWS = 1024  # for one pair
_MOST_CHARACTERS = 2_000_000  # of one pair: more would not fit those windows
_OVERLAP = 1 / 4  # of a window, so that a sentence on the edge of one is whole in the next


class Window(NamedTuple):
    ids: list[int]
    types: list[int]
    start: int  # the characters of the first text that it holds
    end: int


class Windowing:
    def __init__(self, folder: Path, *, window_tokens: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a user's "[SEP]" stays text
        # One pair shows where this model puts its special tokens.
        self._sample = self._tokenizer.encode("a", "a")
        self._room = window_tokens - self._sample.sequence_ids.count(None)
        self._layout = list(self._layout_of(self._sample))

    def windows(self, pairs: Sequence[tuple[str, str]]) -> list[list[list[Window]]]:
        """For each pair: a row for each piece of the second text, against all of the first.

        Raise `JudgeError` for a pair that is too long.
        """
        if any(len(first) + len(second) > _MOST_CHARACTERS for first, second in pairs):
            raise _too_long()
        texts = {text for pair in pairs for text in pair}
        encoded = {text: self._tokenizer.encode(text, add_special_tokens=False) for text in texts}
        return [self._rows(encoded[first], encoded[second]) for first, second in pairs]

    def _rows(self, first: Encoding, second: Encoding) -> list[list[Window]]:
        ids, offsets, others = first.ids, first.offsets or [(0, 0)], second.ids
        width = min(len(others), max(self._room - len(ids), self._room // 2))
        columns, rows = _spans(len(ids), self._room - width), _spans(len(others), width)
        if len(columns) * len(rows) > _MOST_WINDOWS:
            raise _too_long()
        return [
            [
                self._joined(
                    ids[begin:end], others[low:high], offsets[begin][0], offsets[end - 1][1]
                )
                for begin, end in columns
            ]
            for low, high in rows
        ]

    def _joined(self, first: list[int], second: list[int], start: int, end: int) -> Window:
        ids: list[int] = []
        types: list[int] = []
        for text, token, kind in self._layout:
            part = [token] if text is None else (first, second)[text]
            ids += part
            types += [kind] * len(part)
        return Window(ids, types, start, end)

    @staticmethod
    def _layout_of(sample: Encoding) -> Iterator[tuple[int | None, int, int]]:
        seen = set()
        for text, token, kind in zip(sample.sequence_ids, sample.ids, sample.type_ids, strict=True):
            if text is None or text not in seen:
                seen.add(text)
                yield text, token, kind


def _too_long() -> JudgeError:
    return JudgeError("too_long", f"the item needs more than {_MOST_WINDOWS} windows")


def _spans(length: int, width: int) -> list[tuple[int, int]]:
    """The last is as wide as the rest, since a few stray tokens would be judged alone."""
    if length <= width:
        return [(0, length)]
    step = max(1, width - int(width * _OVERLAP))
    return [(start, start + width) for start in (*range(0, length - width, step), length - width)]
