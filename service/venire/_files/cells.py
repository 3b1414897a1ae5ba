"""The cells that hold a setting, a name or a label, in the forms that people type them.

What judges read never passes through here: it stays exactly as written.
"""

import re
from collections.abc import Callable

import msgspec

from venire._files.columns import AUTHOR_OF_OUTPUT
from venire._files.records import RowError, quoted

# How R, pandas, SQL and spreadsheets write an empty cell.
EMPTY_MARKS = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"})

_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_END = r"(-?\d+(?:\.\d+)?)"
_SCALE = re.compile(rf"[\[(]?\s*{_END}\s*(?:,|\.\.|:|to|-|\u2013)\s*{_END}\s*[\])]?")
# Excel writes TRUE and FALSE in the user's language.
_TRUE = ("y", "passed", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("n", "failed", "falsch", "faux", "falso", "onwaar")


def read_setting(field: str, value: object) -> object:
    """Return the value in the request's form, or None for an empty cell."""
    if field in _NAMES and isinstance(value, int | float):
        return msgspec.json.encode(value).decode()
    if not isinstance(value, str):
        return tuple(value) if field in ("scale", "labels") and isinstance(value, list) else value
    text = value.strip()
    if field in _NAMES:
        return text or None
    if not text or text.casefold() in EMPTY_MARKS:
        return None
    return _READERS.get(field, str)(text)


def read_scale(text: str) -> tuple[float, float]:
    found = _SCALE.fullmatch(text.strip())
    if not found or float(found[1]) >= float(found[2]):
        raise RowError(f"A scale is the worst score, then the best, as in 1-5; not {quoted(text)}.")
    return float(found[1]), float(found[2])


def read_number(text: str) -> float:
    """Take a decimal point or comma, and a percentage."""
    digits = text.removesuffix("%").strip()
    if not re.fullmatch(_NUMBER, digits, re.IGNORECASE):
        raise RowError(f"{quoted(text)} is not a number.")
    if _MAYBE_THOUSANDS.fullmatch(digits):
        either = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise RowError(f"{quoted(text)} has two meanings. Write {either}.")
    number = float(digits.replace(",", "."))
    return round(number / 100, 12) if text.endswith("%") else number


def read_labels(text: str) -> tuple[object, ...]:
    """Take a JSON list, or labels with `|` between them, or else commas."""
    if text.lstrip().startswith("["):
        return tuple(read_list(text))
    return tuple(label.strip() for label in text.split("|" if "|" in text else ","))


def read_list(text: str | bytes) -> list[object]:
    try:
        return msgspec.json.decode(text, type=list[object])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RowError(f"A JSON list is wanted here: {error}.") from None


def _switch(text: str) -> bool:
    word = text.casefold()
    if word not in (*_TRUE, *_FALSE, "true", "yes", "1", "false", "no", "0"):
        raise RowError(f"{quoted(text)} is neither true nor false.")
    return word in (*_TRUE, "true", "yes", "1")


def _label(text: str) -> object:
    if text.casefold() in _TRUE + _FALSE:
        return text.casefold() in _TRUE
    return read_number(text) if re.fullmatch(_NUMBER, text, re.IGNORECASE) else text


_NAMES = frozenset({"custom_id", "group", *AUTHOR_OF_OUTPUT.values(), "panel", "seat_key"})
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("task", "conflicts", "cache", "sampling"), str.casefold),
    **dict.fromkeys(("tolerance", "min_confidence", "timeout_seconds"), read_number),
    **dict.fromkeys(("pass_mark", "max_error"), read_number),
    **dict.fromkeys(("rubric", "calibration"), str),
    **dict.fromkeys(("answer_first", "keep_thinking"), _switch),
    **dict.fromkeys(("examples", "checklist"), read_list),
    "labels": read_labels,
    "scale": read_scale,
    "label": _label,
}
SETTINGS = _NAMES | _READERS.keys()
