"""Reads a chat model's votes on claims, and checks each quotation against the context."""

from collections.abc import Mapping
from typing import Any, cast, get_args

from venire._judges.base import Reading
from venire._judges.llm.reading import are_quoted, read_completion
from venire._judges.llm.second_answers import refuse_contrary_prose, refuse_second_thoughts
from venire._panel.claims.answer import Claim
from venire._panel.claims.sources import Sources
from venire._panel.reply_text import FoundObject, ReplyText, UnreadableError, split_reply
from venire._panel.tasks.check import Check
from venire._panel.tasks.task import read_word
from venire._schema.api.ballots import Verdict
from venire._schema.api.claims import ClaimVerdict, ClaimVote
from venire._schema.completion import Completion, Prompt

_MOST_QUOTATIONS = 20  # for one claim
_VERDICTS = {word: word for word in get_args(ClaimVerdict)} | {"not_supported": "unsupported"}


class _ClaimCheck(Check, frozen=True):
    """An entry is read as strictly as a ballot is. Only its words differ."""

    def read_verdict(self, value: Any) -> Verdict | None:
        return read_word(value, _VERDICTS)


def read_claims(
    completion: Completion, *, claims: Mapping[int, Claim], sources: Sources, prompt: Prompt
) -> Reading:
    """Raise `UnreadableError` unless the reply rules on each claim once, and on no other."""
    reply = split_reply(completion.text)
    entries = _entries_in(reply)
    by_number = {_number_of(entry): entry for entry in entries}
    if len(entries) != len(claims) or by_number.keys() != set(map(str, claims)):
        raise UnreadableError("the reply skips, repeats or invents a claim")
    if are_quoted(entries, prompt.user):
        raise UnreadableError("the reply only quotes verdicts from the item")
    votes = tuple(_vote(by_number[str(n)], claim, sources) for n, claim in claims.items())
    # What follows the votes may sum them up, but not take one back.
    worst = "unsupported" if any(vote.verdict == "unsupported" for vote in votes) else "supported"
    refuse_contrary_prose(reply.prose.partition("\0")[2], worst, task=_ClaimCheck())
    refuse_second_thoughts(reply, worst, task=_ClaimCheck())
    return Reading(verdict=None, confidence=0.0, source="stated", justification=None, claims=votes)


def _entries_in(reply: ReplyText) -> list[FoundObject]:
    objects = [each for each in (*reply.objects, *reply.wrapped) if each.values_of("claims")]
    if not objects:  # without a schema to hold it, a model may give the bare list
        return reply.objects
    lists = [value for each in objects for value in each.values_of("claims")]
    if any(each != lists[0] for each in lists) or any(o.values_of("claim") for o in reply.objects):
        raise UnreadableError("the reply rules on the claims more than once")
    if not isinstance(lists[0], list) or not all(isinstance(e, FoundObject) for e in lists[0]):
        raise UnreadableError("the reply's claims are not a list of JSON objects")
    return lists[0]


def _number_of(entry: FoundObject) -> str:
    given = entry.values_of("claim")
    return str(given[0]).removeprefix("claim_") if len(given) == 1 else ""


def _vote(entry: FoundObject, claim: Claim, sources: Sources) -> ClaimVote:
    alone = Completion(text=entry.source, tokens=None)
    reading = read_completion(alone, task=_ClaimCheck(), prompt=Prompt(system="", user=""))
    verdict = cast("ClaimVerdict | None", reading.verdict)
    quoted = [sources.quoted(each) for each in _quotations_in(entry)]
    evidence = [piece for pieces in quoted for piece in pieces or ()]
    is_telling = any(sources.is_telling(piece, claim.text) for piece in evidence)
    if verdict == "supported" and not (is_telling and all(quoted)):
        fault = "it quoted too little" if all(quoted) else "its quotation is not in the context"
        return ClaimVote(verdict=None, justification=f"It voted `supported`, but {fault}.")
    return ClaimVote(
        verdict=verdict,
        confidence=reading.confidence,
        justification=reading.justification,
        evidence=evidence,
    )


def _quotations_in(entry: FoundObject) -> list[str]:
    given = (value if isinstance(value, list) else [value] for value in entry.values_of("evidence"))
    quotations = [each for values in given for each in values if each not in (None, "")]
    if len(quotations) > _MOST_QUOTATIONS or not all(isinstance(q, str) for q in quotations):
        raise UnreadableError("a claim's evidence is not a short list of quotations")
    return quotations
