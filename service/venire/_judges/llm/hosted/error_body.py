"""A vendor's error document, whatever its shape, read without trusting what it echoes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from venire._judges.llm.hosted.credentials import without_secrets

# Vendors nest these in many ways, so they are gathered from any depth.
_CODE_KEYS = ("error_code", "reason", "code", "type", "status")  # the most exact first
_FIELD_KEYS = ("param", "loc", "field")
_PROSE_KEYS = ("message", "Message", "msg", "error", "detail", "raw")
_ECHO_KEYS = frozenset({"input", "flagged_input", "failed_generation", "body", "request"})
_MAX_DEPTH = 8
_MAX_PROSE_CHARS = 4000
_MAX_MESSAGE_CHARS = 600
_NO_FIELD = ("", "none", "null")  # LiteLLM writes a missing `param` as "None"

# No digits or dashes, which keeps out keys and ids.
_CODE = re.compile(r"[A-Za-z][A-Za-z_]{1,63}")
_ECHOED_REQUEST = re.compile(r"""["'](?:messages|contents)\\?["']\s*:""")
_OBJECTION = (
    r"support|unknown|unrecogni[sz]ed|unexpected|invalid|unavailable|deprecated|extra|must be|only"
    r"|not (?:allowed|permitted|enabled|available|accepted)|cannot|no endpoints"
)
_ABOUT_SIZE = r"too (?:large|high|big)|at most|less than|maximum|exceed|range|above"
# Keys that we do not hold: a proxy's own, or ours with its middle starred out.
_LIKE_A_KEY = re.compile(
    r"\b(?:sk|gsk|xai|hf)[-_][\w*.-]{6,}|(?<=Bearer )[\w*.+/=-]{12,}|[\w-]*\*{3,}[\w-]*"
    r"|(?<=://)[^/\s@]+(?=@)|(?<![A-Za-z0-9])(?=[A-Za-z]*\d)[A-Za-z0-9]{24,}"
)


def decode_document(body: bytes | str) -> object:
    """A body that is not JSON, such as a proxy's page, is its text."""
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return body if isinstance(body, str) else body.decode(errors="replace")


def vendors_message(body: bytes, secrets: Iterable[str]) -> str:
    """Return an error's own words on one printable line, with no secret. It may quote the item."""
    error_body = VendorErrorBody(decode_document(body), private="")
    words = [*error_body.fields, *error_body.texts(*_PROSE_KEYS)]
    text = ": ".join(dict.fromkeys(words)) or body.decode(errors="replace")
    text = without_secrets(text, secrets, shortest_chars=4)[: 2 * _MAX_MESSAGE_CHARS]
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(_LIKE_A_KEY.sub("[key]", printable).split())[:_MAX_MESSAGE_CHARS]


def quotable(code: str | None, *, private: str) -> bool:
    """Whether a vendor's string is safe to repeat: it looks like a code, and is not our input."""
    return code is not None and _CODE.fullmatch(code) is not None and code.lower() not in private


class VendorErrorBody:
    """`private` is all that the vendor could echo and we may not repeat, in lower case."""

    def __init__(self, document: object, *, private: str) -> None:
        self._private = private
        self._values: dict[str, list[Any]] = {}
        for key, value in _leaves("error", document, depth=0):
            self._values.setdefault(key, []).append(value)
        self.codes = self.texts(*_CODE_KEYS)
        self.fields = [each for each in self.texts(*_FIELD_KEYS) if each.lower() not in _NO_FIELD]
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

    def says(self, *patterns: str) -> bool:
        """Whether the message holds words that it cannot have taken from the caller."""
        said = {words for pattern in patterns for words in re.findall(pattern, self._prose)}
        return any(words not in self._private for words in said)

    def number(self, *patterns: str) -> int | None:
        """Return the number that follows any of these words, unless it could be the caller's."""
        pattern = "|".join(patterns)
        stated = re.finditer(
            rf"(?:{pattern})[\s`'(:=]*(?P<number>\d{{1,9}}(?:,\d{{3}}){{0,2}})", self._prose
        )
        own = (found["number"] for found in stated if found[0] not in self._private)
        return next((int(digits.replace(",", "")) for digits in own), None)

    @property
    def echoes_request(self) -> bool:
        """If so, the message names every parameter, and blames none by naming it."""
        return _ECHOED_REQUEST.search(self._prose) is not None

    def rejected_parameter(self, spellings: Mapping[str, str]) -> str | None:
        """Return the parameter objected to. A field that names one outranks the message."""
        patterns = {name: rf"(?<![a-z_])(?:{each})(?![a-z_])" for name, each in spellings.items()}
        if re.search(_ABOUT_SIZE, self._prose):
            patterns.pop("limit_field", None)  # renaming the field cannot fix too high a limit
        if fields := ".".join(self.fields).lower():
            return next((name for name in patterns if re.search(patterns[name], fields)), None)
        if not re.search(_OBJECTION, self._prose) or self.echoes_request:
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
