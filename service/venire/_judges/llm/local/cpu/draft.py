"""A reply while it is being written."""

from collections.abc import Sequence
from itertools import takewhile

from venire._judges.llm.local.child_args import Writing
from venire._judges.llm.local.cpu.network import Floats
from venire._judges.llm.local.cpu.pieces import Pieces

_LONGEST_MATCH = 3
_GUESSES_FOR_A_MATCHED_TOKEN = 2


class DraftReply:
    def __init__(
        self, prompt: list[int], cache: Floats, *, limit: int, stops: Sequence[str]
    ) -> None:
        self.tokens = prompt  # and then the reply's
        self.cache = cache
        self.most_tokens = len(prompt) + limit
        self.result: Writing | None = None
        self._prompt_tokens, self._stops = len(prompt), stops
        self._written = b""

    def add(self, token: int, pieces: Pieces) -> None:
        self.tokens.append(token)
        piece = pieces.bytes_of(token)
        self._written += piece or b""
        text = self._written.decode(errors="ignore")
        ends = [text.index(stop) for stop in self._stops if stop in text]
        has_ended = bool(ends) or piece is None
        if has_ended or len(self.tokens) == self.most_tokens:
            self.result = Writing(
                text=text[: min(ends, default=None)],
                tokens=len(self.tokens) - self._prompt_tokens,
                is_cut=not has_ended,
            )

    def guess(self) -> list[int]:
        """Return what followed the last few tokens before, since a judge often quotes its prompt.

        Checking a guess costs as much as reading a token, which is far less than writing one.
        """
        tokens = self.tokens
        matched, at = max((self._matched(at), at) for at in range(1, len(tokens)))
        room = self.most_tokens - len(tokens) - 1
        return tokens[at : at + min(room, matched * _GUESSES_FOR_A_MATCHED_TOKEN)]

    def _matched(self, at: int) -> int:
        """Count how many of the last tokens also stand just before `at`."""
        steps = range(1, min(at, _LONGEST_MATCH) + 1)
        return len(
            list(takewhile(lambda back: self.tokens[at - back] == self.tokens[-back], steps))
        )
