"""The cells that hold a setting, a name or a label, in the forms that people type them.

What judges read never passes through here: it stays exactly as written.
"""

import re
from collections.abc import Callable
from contextlib import suppress

import msgspec

from venire._datafiles.read.file_record import RowError, quoted

# How R, pandas, SQL and spreadsheets write an empty cell.
EMPTY_MARKS = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"})

_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_END = r"(-?\d+(?:\.\d+)?)"
_SCALE = re.compile(rf"[\[(]?\s*{_END}\s*(?:,|\.\.|:|to|-|\u2013)\s*{_END}\s*[\])]?")
# Excel writes TRUE and FALSE in the user's language.
_TRUE = ("y", "passed", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("n", "failed", "falsch", "faux", "falso", "onwaar")
_SIDE = "(?:model|response|output|answer|assistant)?"
_SIDES = {
    "a": re.compile(rf"{_SIDE}a(?:isbetter|wins)?|a>+b|b<+a|\[\[a]]"),
    "b": re.compile(rf"{_SIDE}b(?:isbetter|wins)?|b>+a|a<+b|\[\[b]]"),
    "tie": re.compile(r"tie|(?:tie)?both(?:bad|good)|a=+b|draw|equal"),
}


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
        raise RowError(f"{quoted(text)} is not a scale. Write the worst score, then the best: 1-5.")
    return float(found[1]), float(found[2])


def read_number(text: str) -> float:
    """Take a decimal point or comma, and a percentage."""
    digits = text.removesuffix("%").strip()
    if not re.fullmatch(_NUMBER, digits, re.IGNORECASE):
        raise RowError(f"{quoted(text)} is not a number.")
    if _MAYBE_THOUSANDS.fullmatch(digits):
        either = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise RowError(f"{quoted(text)} is ambiguous. Write {either}.")
    number = float(digits.replace(",", "."))
    return round(number / 100, 12) if text.endswith("%") else number


def read_labels(text: str) -> tuple[object, ...]:
    """Take a JSON list, or labels with `|` between them, or else commas."""
    if text.lstrip().startswith("["):
        return tuple(read_list(text))
    return tuple(label.strip() for label in text.split("|" if "|" in text else ","))


def read_label_meanings(text: str) -> dict[str, str]:
    """Take `1=a,2=b`. The last `=` of each entry counts, so `A=B=tie` works."""
    entries = [entry.rpartition("=") for entry in text.split(",")]
    if not all(written.strip() and meaning.strip() for written, _, meaning in entries):
        raise RowError(f"Write what each label means, as in 1=a,2=b, and not {quoted(text)}.")
    return {label_key(written): meaning.strip() for written, _, meaning in entries}


def label_key(label: object) -> str:
    """Make `1`, `1.0` and ` 1 ` one label."""
    return re.sub(r"(?<=\d)[.,]0+$", "", str(label).strip().casefold())


def read_side(label: object) -> object:
    """Return `a`, `b` or `tie` where a pair's label can mean nothing else. A number can."""
    word = re.sub(r"[\s_()-]+", "", str(label)).casefold()
    return next((side for side, spelling in _SIDES.items() if spelling.fullmatch(word)), label)


def read_newer_field(value: object, kind: object) -> object:
    """A cell is text, so for a field that takes none it must spell the value in JSON."""
    if not isinstance(value, str):
        return value
    for reading in (str, _switch, msgspec.json.decode):
        with suppress(msgspec.DecodeError, RowError, RecursionError):
            msgspec.convert(read := reading(value.strip()), kind)
            return read
    return value


def read_list(text: str | bytes) -> list[object]:
    try:
        return msgspec.json.decode(text, type=list[object])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RowError(f"This must be a JSON list: {error}.") from None


def _switch(text: str) -> bool:
    word = text.casefold()
    if word not in (*_TRUE, *_FALSE, "true", "yes", "1", "false", "no", "0"):
        raise RowError(f"{quoted(text)} is neither true nor false.")
    return word in (*_TRUE, "true", "yes", "1")


def _label(text: str) -> object:
    if text.casefold() in _TRUE + _FALSE:
        return text.casefold() in _TRUE
    return read_number(text) if re.fullmatch(_NUMBER, text, re.IGNORECASE) else text


_AUTHORS = [f"author_{letter}" for letter in "abcdefgh"]
_NAMES = frozenset({"custom_id", "group", "panel", "seat_key", "author", *_AUTHORS})
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("task", "conflicts", "cache", "sampling"), str.casefold),
    **dict.fromkeys(("tolerance", "min_confidence", "timeout_seconds"), read_number),
    **dict.fromkeys(("pass_mark", "max_error", "max_false_pass"), read_number),
    **dict.fromkeys(("rubric", "calibration"), str),
    **dict.fromkeys(("answer_first", "keep_thinking", "claims"), _switch),
    **dict.fromkeys(("examples", "checklist"), read_list),
    "labels": read_labels,
    "scale": read_scale,
    "label": _label,
}
SETTINGS = _NAMES | _READERS.keys()
