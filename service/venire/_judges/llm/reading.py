"""Reads a judge's answer. It takes what has one meaning, and never guesses, clamps or defaults."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import structs

from venire._judges.base import Reading
from venire._judges.llm.second_answers import few, refuse_contrary_prose, refuse_second_thoughts
from venire._judges.llm.specialist import Specialist
from venire._panel.reply_text import (
    FoundObject,
    UnreadableError,
    has_lost_wrapper,
    plain,
    split_reply,
)
from venire._panel.tasks import Task
from venire._panel.tasks.classify import NONE_FITS
from venire._panel.tasks.score import Scoring
from venire._panel.tasks.task import words_of
from venire._panel.thinking import CLOSING, without_thinking
from venire._schema.api.ballots import Verdict
from venire._schema.completion import Completion, Prompt

_T = TypeVar("_T")
_MAX_JUSTIFICATION_CHARACTERS = 4000
# Below this the model wanted to say something else, and the odds among our choices are noise.
_MIN_SHARE_ON_CHOICES = 0.25
_MIN_SHARE_OVER_WRITTEN = 0.9  # odds replace a written answer only where they are nearly whole
_MIN_SHARE_OF_A_CHOOSER = 0.95  # it has no other answers, so only rounding may be missing
_CONFIDENCE = re.compile(r"(\d{1,3}(?:\.\d{1,20})?|\.\d{1,20}) ?(%|/ ?100)?", re.ASCII)
_UNFINISHED_ANSWER = re.compile(r"""["'\u201c]justification["'\u201d]\s{0,4}:""", re.IGNORECASE)
# What a judge may change in quoting the item, or the item's own encoding may have added.
_LAYOUT = b" \t\r\n\\\"'"
_WORD = re.compile(r"[^\W_]")


def read_completion(completion: Completion, *, task: Task, prompt: Prompt) -> Reading:
    """Raise `UnreadableError` unless the completion says exactly one thing."""
    if prompt.choices:
        return _read_probabilities(completion, task=task, choices=prompt.choices)
    reading = _read_json(completion.text, task=task, shown=prompt.user)
    if prompt.odds_of and completion.probabilities and reading.verdict is not None:
        return _weighed(reading, completion.probabilities, task)
    return reading


def read_choice(completion: Completion, *, task: Task) -> Reading:
    """Read the odds of `words_of(task)`, from a judge that writes nothing."""
    words = words_of(task)
    shares = _odds(completion, words, least=_MIN_SHARE_OF_A_CHOOSER)
    odds = dict(zip(map(task.read_verdict, words), shares, strict=True))
    verdict = max(odds, key=odds.__getitem__)
    reading = Reading(verdict=verdict, confidence=0.0, source="tokens", justification=None)
    return reading if verdict is None else _by_odds(reading, odds, task)


def read_specialist(
    completion: Completion, *, task: Task, specialist: Specialist, candidates: Sequence[str]
) -> Reading:
    verdict, feedback = specialist.read(completion.text, task, candidates=candidates)
    return Reading(
        verdict=verdict,
        confidence=specialist.confidence,
        source="assumed",
        justification=tidy(feedback),
    )


def read_own_answer(completion: Completion) -> Reading:
    """The answer is the reading's justification: it is no verdict on any candidate."""
    if not (answer := tidy(without_thinking(completion.text))):
        raise UnreadableError("the judge gave no answer of its own")
    return Reading(verdict=None, confidence=0.0, source="stated", justification=answer)


def _weighed(reading: Reading, shares: Mapping[str, float], task: Task) -> Reading:
    odds = {task.read_verdict(word): shares.get(word, 0.0) for word in words_of(task)}
    total = sum(odds.values())
    if not (odds.get(reading.verdict) and _MIN_SHARE_OVER_WRITTEN <= total <= 1.01):
        return reading
    return _by_odds(reading, {verdict: share / total for verdict, share in odds.items()}, task)


def _by_odds(reading: Reading, odds: Mapping[Verdict | None, float], task: Task) -> Reading:
    """A score becomes the mean of the scores weighted by their odds, as in G-Eval."""
    verdict, confidence = reading.verdict, odds[reading.verdict]
    if isinstance(task, Scoring):
        given = [share for score, share in odds.items() if score is not None]
        verdict, near = task.read_odds([share / sum(given) for share in given])
        confidence = near * sum(given)
    return structs.replace(
        reading,
        verdict=verdict,
        confidence=round(min(confidence, 1.0), 6),
        undecided=round(odds[None], 6),
        source="tokens",
    )


def _odds(completion: Completion, choices: Sequence[str], *, least: float) -> list[float]:
    shares = [(completion.probabilities or {}).get(choice, 0.0) for choice in choices]
    total = sum(shares)
    if not (least <= total <= 1.01 and min(shares) >= 0):
        raise UnreadableError("the model did not keep to the choices")
    return [share / total for share in shares]


def _read_probabilities(completion: Completion, *, task: Task, choices: tuple[str, ...]) -> Reading:
    odds = _odds(completion, choices, least=_MIN_SHARE_ON_CHOICES)
    verdict, confidence = task.read_odds(odds)
    return Reading(
        verdict=verdict,
        confidence=round(confidence, 6),
        undecided=round(odds[-1], 6) if choices[-1] == NONE_FITS else 0.0,
        source="tokens",
        justification=tidy(completion.text),
    )


def _read_json(text: str, *, task: Task, shown: str) -> Reading:
    reply = split_reply(text)
    key = task.verdict_key
    objects = [found for found in reply.objects if not _is_wrapper(found, key)]
    objects += _own(reply.wrapped, key, shown)
    answers = [found for found in objects if found.values_of(key)]
    if not answers:
        raise UnreadableError(f"the reply holds no JSON object with a {key}")
    verdict = _agreed(task.read_verdict, _values(answers, key), name=key)
    others = (found for found in objects if not found.values_of(key))
    if _UNFINISHED_ANSWER.search(reply.prose) or any(o.values_of("justification") for o in others):
        raise UnreadableError("the reply holds a second answer, which is broken")
    if has_lost_wrapper(reply.prose):
        raise UnreadableError("the reply's answer lies in an object that is broken")
    refuse_contrary_prose(reply.prose, verdict, task=task)
    refuse_second_thoughts(reply, verdict, task=task)
    # Where the judge may be quoting the item's own tag, what looks like a draft may be its answer.
    doubtful = reply.thinking if reply.thinking and CLOSING.search(shown) else ""
    refuse_contrary_prose(doubtful, verdict, task=task)
    if _has_words(reply.prose + doubtful) and are_quoted(answers, shown):
        raise UnreadableError("the reply only quotes a verdict from the item")

    texts = list(filter(None, map(_sentences, _values(answers, "justification"))))
    confidence = 0.0
    if verdict is not None:
        confidence = _agreed(read_confidence, _values(answers, "confidence"), name="confidence")
    return Reading(
        verdict=verdict,
        confidence=confidence,
        source="stated",
        justification=tidy(texts[-1]) if texts else None,
    )


def _is_wrapper(found: FoundObject, key: str) -> bool:
    """As in `{"verdict": {"verdict": …}}`."""
    match found.members:
        case [(name, FoundObject() as inner)]:
            return name == key and bool(inner.values_of(key))
    return False


def _own(wrapped: Iterable[FoundObject], key: str, shown: str) -> list[FoundObject]:
    """Leave out an echo of the reply's schema, or of the item, whose JSON may be a ballot."""
    ballots = [
        found
        for found in wrapped
        if (values := found.values_of(key) + found.values_of("justification"))
        and not any(isinstance(value, FoundObject) for value in values)
    ]
    item = _without_layout(shown) if ballots else b""
    return [found for found in few(ballots) if _without_layout(found.source) not in item]


def _sentences(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return " ".join(part for part in parts if isinstance(part, str))


def _values(answers: Iterable[FoundObject], key: str) -> list[Any]:
    return few([value for found in answers for value in found.values_of(key)])


def _agreed(read: Callable[[Any], _T], values: Iterable[Any], *, name: str) -> _T:
    meanings = {read(value) for value in values}
    if len(meanings) != 1:
        raise UnreadableError(f"the reply gives {'more than one' if meanings else 'no'} {name}")
    return meanings.pop()


def are_quoted(answers: Iterable[FoundObject], shown: str) -> bool:
    item = _without_layout(shown)
    return all(_without_layout(found.source) in item for found in answers)


def _without_layout(text: str) -> bytes:
    bare = text.lower().encode(errors="replace")
    for layout in ("\\n", "\u201c", "\u201d"):
        bare = bare.replace(layout.encode(), b"")
    return bare.translate(None, _LAYOUT)


def _has_words(prose: str) -> bool:
    return bool(_WORD.search(prose.lower().replace("```json", "")))


def read_confidence(value: Any) -> float:
    match = (
        _CONFIDENCE.fullmatch(plain(str(value))) if isinstance(value, str | int | float) else None
    )
    if not match or float(match[1]) > 100:
        raise UnreadableError("the confidence is not a number from 0 to 100")
    number, out_of_100 = float(match[1]), bool(match[2])
    if not out_of_100 and number == 1 and "." in match[1]:
        raise UnreadableError("a confidence of 1.0 may mean certain, or 1 in 100")
    return round(number if 0 < number < 1 and not out_of_100 else number / 100, 6)


def tidy(justification: str) -> str | None:
    if len(justification) > _MAX_JUSTIFICATION_CHARACTERS:
        justification = justification[:_MAX_JUSTIFICATION_CHARACTERS] + "…"
    # Half a surrogate pair is valid JSON, but could not be encoded into our reply.
    return justification.encode(errors="replace").decode().strip() or None
