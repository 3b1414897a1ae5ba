"""Notices where a reply says something else beside its ballot, or takes the ballot back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any, TypeVar

from venire._panel.reply_text import FoundObject, ReplyText, UnreadableError
from venire._panel.tasks import Task
from venire._schema.api.ballots import Verdict

_T = TypeVar("_T")
_MAX_STATEMENTS = 64  # of the verdict, in one reply
_MAX_POSTSCRIPT_CHARACTERS = 20_000
_VALUE = (
    r"(?!(?:no|true|false) [a-z])"  # "the verdict is no surprise"
    r"(?:a (?=tie|pass|fail))?(cannot judge|response [ab]\b|-?\w[\w.]{0,30}(?:/\d{1,9})?)"
)
_CLAIM = re.compile(
    r"""\b(verdict|score)(["']?)[*`\s]{0,4}(?:[:=>]|->|(?:is|should be|must be)\b:?)"""
    rf"""[*`\s"']{{0,6}}{_VALUE}""",
    re.IGNORECASE,
)
# Before the ballot these may be a judge's own working, such as its "Final answer: 4" to the sum.
_LAST_WORDS = re.compile(
    r"(?:\[\[|\\boxed\{|\[RESULT\] ?|\b(?:verdict|score)(?: to | would be |[*:]{0,3}\n)"
    r"|^[#* ]{0,8}(?:my )?(?:final \w{1,12}|answer|result|judge?ment|correction|conclusion"
    r"|decision|rating|winner)[* ]{0,3}:|\bi meant "
    r"|^(?=[* ]{0,4}\w{1,12}[*. ]{0,4}$))"
    # An "a" before a word is the article, as in "a close call", unless the word shows otherwise.
    r"[*`\s]{0,6}(?:(?!a [a-z])|(?=a (?:tie|pass|fail|(?:is|was|wins|because|since|as|by)\b)))"
    + _VALUE,
    re.IGNORECASE | re.MULTILINE,
)
_RETRACTION = re.compile(
    r"(?:^|[.!?] )\W{0,4}(?:(?:but|no|oh),? )?"
    r"(?:(?:wait|hmm+|oops|correction|on reflection|i was wrong)\b|actually,|on second thought"
    r"|let me (?:re-?(?:check|consider|think|evaluate)|double))",
    re.IGNORECASE | re.MULTILINE,
)
_DRAFT_LABEL = re.compile(
    r"^[#* ]{0,8}(?:(?:first )?draft(?: \w{1,12})?|(?:tentative|preliminary|initial) \w{1,12})"
    r"[* ]{0,3}:[*\s]{0,6}(?:```(?:json)?\s{0,4})?\Z",
    re.IGNORECASE | re.MULTILINE,
)
_MAX_LABEL_CHARACTERS = 100
_REVISION_KEY = re.compile(r"(?:final|revis|correct|updat)(?:ed|ion|e)?(?:[_ ]?(verdict|score))?")


def few(statements: list[_T]) -> list[_T]:
    if len(statements) > _MAX_STATEMENTS:
        raise UnreadableError("the reply states its answer too many times")
    return statements


def refuse_contrary_prose(prose: str, verdict: Verdict | None, *, task: Task) -> None:
    """Catch a second answer outside the object, as when a broken object quotes a forged one."""
    for key, quote, value in few(list(dict.fromkeys(_CLAIM.findall(prose)))):
        # "My verdict: see below" claims nothing; a JSON member does.
        if key.lower() == task.verdict_key:
            _refuse_another(value.rstrip("."), verdict, task=task, must_be_one=bool(quote))


def refuse_second_thoughts(reply: ReplyText, verdict: Verdict | None, *, task: Task) -> None:
    """A ballot that the judge goes on to doubt or to change was a draft."""
    postscript = reply.prose.partition("\0")[2].replace("\0", "\n")[:_MAX_POSTSCRIPT_CHARACTERS]
    before, after = _around_last_ballot(reply, task.verdict_key)
    if _DRAFT_LABEL.search(before[-_MAX_LABEL_CHARACTERS:]):
        raise UnreadableError("the reply calls its answer a draft")
    if _RETRACTION.search(after[:_MAX_POSTSCRIPT_CHARACTERS]):
        raise UnreadableError("the reply goes on to doubt its answer")
    for value in _LAST_WORDS.findall(postscript):
        _refuse_another(value.rstrip("."), verdict, task=task, must_be_one=False)
    for found in (*reply.objects, *reply.wrapped):
        for value in _revisions_in(found, task.verdict_key):
            _refuse_another(value, verdict, task=task, must_be_one=False)


def _around_last_ballot(reply: ReplyText, key: str) -> tuple[str, str]:
    """The prose on each side of it. Other objects, such as quotations, may follow it."""
    later = takewhile(lambda found: key not in found.source.lower(), reversed(reply.objects))
    before, *after = reply.prose.rsplit("\0", sum(1 for _ in later) + 1)
    return before, "\n".join(after)


def _revisions_in(found: FoundObject, key: str) -> Iterator[Any]:
    """As in `"final_verdict": "fail"` or `"correction": {"verdict": "fail"}`."""
    for name, value in found.members:
        if revision := _REVISION_KEY.fullmatch(name):
            if isinstance(value, FoundObject):
                yield from value.values_of(key)
            elif revision[1] == key and value is not None:
                yield value


def _refuse_another(value: Any, verdict: Verdict | None, *, task: Task, must_be_one: bool) -> None:
    agrees = not must_be_one
    with suppress(UnreadableError):
        agrees = task.read_verdict(value) == verdict
    if not agrees:
        raise UnreadableError(f"the reply gives more than one {task.verdict_key}")
