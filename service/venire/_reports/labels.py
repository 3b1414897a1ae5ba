"""Reads a row's label, in the forms that people write it."""

import re

import msgspec

from venire._contract.ballots import Verdict
from venire._contract.request import DEFAULT_SCALE, EvaluationRequest, TaskName
from venire._errors import ProblemError
from venire._judging.tasks.classify import classifying_for

_LABEL_OF_WORD = {
    "check": dict.fromkeys(("pass", "true", "yes", "1", "1.0"), "pass")
    | dict.fromkeys(("fail", "false", "no", "0", "0.0"), "fail"),
    "compare": {"a": "a", "b": "b", "tie": "tie"},
}
_LABEL_FORMS = {"check": "pass or fail (or true or false)", "compare": "a, b or tie"}


def read_label(value: object, request: EvaluationRequest) -> Verdict:
    """Return a JSON label in the form of the request's verdict, or refuse it.

    An order comes back as text, such as `2>0>1`.
    """
    word = str(value).strip().lower() if isinstance(value, str | int | float) else ""
    match request.task:
        case "score" if any(criterion.must_pass for criterion in request.checklist or ()):
            # No total says whether each `must_pass` was met, and a score of 1 is no "true".
            label = _LABEL_OF_WORD["check"].get(word) if word.isalpha() else None
            form = "pass or fail where the checklist has a `must_pass`"
        case "score":
            return _score(word, *request.scale or DEFAULT_SCALE)
        case "classify":
            label, form = classifying_for(request).named(word), "one of `labels`"
        case "rank":
            label = _order(value, len(request.candidates))
            form = "every candidate's index, best first"
        case task:
            label, form = _LABEL_OF_WORD[task].get(word), _LABEL_FORMS[task]
    if label is None:
        raise _bad_label(request.task, form)
    return label


def _score(word: str, low: float, high: float) -> float:
    refusal = _bad_label("score", f"a number from {low:g} to {high:g}")
    try:
        number = msgspec.json.decode(word, type=float)
    except (msgspec.DecodeError, UnicodeError):
        raise refusal from None
    if not low <= number <= high:
        raise refusal
    return number


def _order(value: object, candidates: int) -> str | None:
    indexes = re.split(r"[\s,>]+", str(value).strip("[] "))
    return ">".join(indexes) if sorted(indexes) == [str(i) for i in range(candidates)] else None


def _bad_label(task: TaskName, form: str) -> ProblemError:
    return ProblemError("invalid_request", f"A label for `{task}` must be {form}.", field="label")
