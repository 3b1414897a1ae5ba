"""A vendor's error document, whatever its shape, read without trusting what it echoes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

# Vendors nest these in many ways, so they are gathered from any depth.
_CODE_KEYS = ("error_code", "reason", "code", "type", "status")  # the most exact first
_FIELD_KEYS = ("param", "loc", "field")
_PROSE_KEYS = ("message", "Message", "msg", "error", "detail", "raw")
_ECHO_KEYS = frozenset({"input", "flagged_input", "failed_generation", "body", "request"})
_MAX_DEPTH = 8
_MAX_PROSE_CHARS = 4000

# No digits or dashes, which keeps out keys and ids.
_CODE = re.compile(r"[A-Za-z][A-Za-z_]{1,63}")
_ECHOED_REQUEST = re.compile(r"""["'](?:messages|contents)\\?["']\s*:""")
_OBJECTION = (
    r"support|unknown|unrecogni[sz]ed|unexpected|invalid|unavailable|deprecated|extra|must be|only"
    r"|not (?:allowed|permitted|enabled|available|accepted)|cannot|no endpoints"
)
_ABOUT_SIZE = r"too (?:large|high|big)|at most|less than|maximum|exceed|range|above"


def decode_document(body: bytes) -> object:
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def quotable(code: str | None, *, private: str) -> bool:
    """Whether a vendor's word is safe to repeat: shaped like a code, and no echo."""
    return code is not None and _CODE.fullmatch(code) is not None and code.lower() not in private


class Complaint:
    """`private` is all that the vendor could echo and we may not repeat, in lower case."""

    def __init__(self, document: object, *, private: str) -> None:
        self._private = private
        self._values: dict[str, list[Any]] = {}
        for key, value in _leaves("error", document, depth=0):
            self._values.setdefault(key, []).append(value)
        self.codes = self.texts(*_CODE_KEYS)
        self._prose = " ".join(self.texts(*_PROSE_KEYS))[:_MAX_PROSE_CHARS].lower()

    @property
    def code(self) -> str | None:
        """The most exact code that is safe to repeat."""
        safe = (code for code in self.codes[:8] if quotable(code, private=self._private))
        return next((code for code in safe if code != "error"), None)

    @property
    def stated_status(self) -> int | None:
        """The real status of an error that came with a 200."""
        codes = (str(code) for code in self._values.get("code", ()))
        return next((int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)), None)

    def texts(self, *keys: str) -> list[str]:
        values = (value for key in keys for value in self._values.get(key, ()))
        return [value for value in values if isinstance(value, str)]

    def says(self, pattern: str) -> bool:
        """Whether the message holds words that it cannot have taken from the caller."""
        return any(words not in self._private for words in set(re.findall(pattern, self._prose)))

    def rejected_parameter(self, spellings: Mapping[str, str]) -> str | None:
        """Return the parameter objected to. A field that names one outranks the message."""
        patterns = {name: rf"(?<![a-z_])(?:{each})(?![a-z_])" for name, each in spellings.items()}
        if re.search(_ABOUT_SIZE, self._prose):
            patterns.pop("limit_field", None)  # a limit that is too high is so under either name
        if fields := ".".join(self.texts(*_FIELD_KEYS)).lower():
            return next((name for name in patterns if re.search(patterns[name], fields)), None)
        if not re.search(_OBJECTION, self._prose) or _ECHOED_REQUEST.search(self._prose):
            return None
        # Of several names, the first is the subject: "temperature needs reasoning_effort none".
        places = {
            name: found.start()
            for name, pattern in patterns.items()
            if (found := re.search(pattern, self._prose)) and self.says(pattern)
        }
        return min(places, key=places.__getitem__, default=None)


def _leaves(key: str, value: object, *, depth: int) -> Iterator[tuple[str, object]]:
    if depth > _MAX_DEPTH or key in _ECHO_KEYS:
        return
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _leaves(inner_key, inner, depth=depth + 1)
    elif isinstance(value, list):
        for inner in value[:32]:
            yield from _leaves(key, inner, depth=depth + 1)
    else:
        yield key, value
