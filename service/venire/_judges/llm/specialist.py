"""A fine-tuned judge, asked in the template that it was trained on and read in its own form."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

import regex
from msgspec import Struct

from venire._panel.reply_text import UnreadableError, plain
from venire._panel.tally import DIGITS
from venire._panel.tasks import Task
from venire._panel.tasks.score import Scoring
from venire._panel.thinking import without_thinking
from venire._schema.api.ballots import Verdict

# Prometheus 2 writes its feedback, then "[RESULT] 4" or "[RESULT] A".
REPLY_FORMS = {
    "prometheus-2": r"(?i)\[RESULT\][\s:(*]{0,8}(?:Response |Score:? ?)?"
    r"(?P<verdict>\d{1,3}(?:\.\d{1,6})?(?: ?/ ?\d{1,3})?|[AB]\b)"
}
PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_CLOSING_QUOTE = re.compile(r"""["'\u2019\u201c\u201d\u00bb\u300d\u300f]|(?<!`)`(?!`)""")
_WORD = re.compile(r"[^\W_]")
_MAX_MATCHES = 1000
_SEARCH_SECONDS, _SEARCH_SECONDS_PER_CHARACTER = 0.1, 5e-8
MATERIALS = frozenset({"criteria", "input", "reference", "context", "persona", "tools"})
RESPONSES = {
    "check": frozenset({"response"}),
    "score": frozenset({"response"}),
    "compare": frozenset({"response_a", "response_b"}),
}


class Specialist(Struct, frozen=True, kw_only=True):
    system: str
    templates: tuple[tuple[str, str], ...]  # by task
    pattern: str  # with a group named `verdict`
    scale: tuple[float, float]
    words: tuple[tuple[str, str], ...]  # what it writes, and the verdict that this means
    confidence: float

    def template(self, task_name: str) -> str:
        return dict(self.templates).get(task_name, "")

    def read(
        self, text: str, task: Task, *, candidates: Sequence[str]
    ) -> tuple[Verdict | None, str]:
        """Return the verdict and the words before it. It must end the reply, and stand alone."""
        text = without_thinking(text)
        found = self._matches([text])
        if not found or _WORD.search(text, found[-1].end()):
            raise UnreadableError("the reply does not end in a verdict")
        verdicts = {self._meaning(match["verdict"] or "", task) for match in found}
        if len(verdicts) > 1:
            raise UnreadableError("the reply gives more than one verdict")
        verdict, before, after = verdicts.pop(), text[: found[-1].start()], text[found[-1].end() :]
        if _CLOSING_QUOTE.search(after) or before.rpartition("\n")[2].lstrip().startswith(">"):
            raise UnreadableError("the reply ends in a quotation, not in a verdict of its own")
        if verdict in self._claims(candidates, task):
            raise UnreadableError("the reply's verdict may only repeat one in a candidate")
        return verdict, before

    def _claims(self, candidates: Sequence[str], task: Task) -> Iterator[Verdict | None]:
        for match in self._matches(candidates):
            with suppress(UnreadableError):
                yield self._meaning(match["verdict"] or "", task)

    def _matches(self, texts: Sequence[str]) -> "list[regex.Match[str]]":
        """The pattern is the operator's, and may backtrack without end. `re` cannot be stopped."""
        seconds = _SEARCH_SECONDS + _SEARCH_SECONDS_PER_CHARACTER * sum(map(len, texts))
        deadline = time.process_time() + seconds
        found: list[regex.Match[str]] = []
        try:
            for text in texts:
                left = max(deadline - time.process_time(), 0.001)
                # It keeps the GIL, or other threads' work would count against its time.
                matches = regex.finditer(self.pattern, text, timeout=left, concurrent=False)
                found += islice(matches, _MAX_MATCHES + 1)
                if len(found) > _MAX_MATCHES:
                    raise UnreadableError("the specialist's pattern finds too many verdicts")
        except (TimeoutError, MemoryError):
            raise UnreadableError("the specialist's pattern takes too long on this text") from None
        return found

    def _meaning(self, written: str, task: Task) -> Verdict | None:
        word = dict(self.words).get(plain(written), written)
        if not isinstance(task, Scoring):
            return task.read_verdict(word)
        low, high = self.scale
        score = Scoring(low=low, high=high, tolerance=0).read_verdict(word)
        if score is None:
            return None
        share = (float(score) - low) / (high - low)
        return round(task.low + share * (task.high - task.low), DIGITS)


def filled(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that a placeholder within the caller's text stays text."""
    return PLACEHOLDER.sub(lambda found: values[found[1]], template)
