"""A fine-tuned judge, asked in the template that it was trained on and read in its own form."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from venire._contract.ballots import Verdict
from venire._judging.reply_text import UnreadableError, plain
from venire._judging.tally import DIGITS
from venire._judging.tasks import Task
from venire._judging.tasks.score import Scoring

# Prometheus 2 writes its feedback, then "[RESULT] 4" or "[RESULT] A".
REPLY_FORMS = {
    "prometheus-2": r"(?i)\[RESULT\][\s:(*]{0,8}(?:Response |Score:? ?)?"
    r"(?P<verdict>\d{1,3}(?:\.\d{1,6})?(?: ?/ ?\d{1,3})?|[AB]\b)"
}
PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_CLOSING_QUOTE = re.compile(r"""["'\u2019\u201c\u201d\u00bb\u300d\u300f]|(?<!`)`(?!`)""")
MATERIALS = frozenset({"criteria", "input", "reference", "context", "persona"})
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
        found = list(re.finditer(self.pattern, text))
        if not found or any(character.isalnum() for character in text[found[-1].end() :]):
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
        for candidate in candidates:
            for match in re.finditer(self.pattern, candidate):
                with suppress(UnreadableError):
                    yield self._meaning(match["verdict"] or "", task)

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
