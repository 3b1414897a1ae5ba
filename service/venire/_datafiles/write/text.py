"""Callers' and judges' text, made harmless without hiding any of it."""

import re

import msgspec

# Terminals obey these, XML forbids some, and the bidirectional ones reorder the text around them.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value) if abs(value) < 2**53 else value
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def visible(text: str) -> str:
    """Spell out control characters, as in `\\x1b`. Tabs and line breaks stay."""
    return _UNSAFE.sub(lambda found: ascii(found.group())[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """For names and cells, in which a line break could pass for a line of ours."""
    return visible(text).replace("\n", "\\n").replace("\t", "\\t")


def json_line(value: object) -> bytes:
    """JSON lets a few control characters stand bare; this escapes them too."""
    text = msgspec.json.encode(value).decode()
    return _UNSAFE.sub(lambda found: f"\\u{ord(found.group()):04x}", text).encode() + b"\n"


def shortened(text: str, characters: int) -> str:
    """Cut from the middle: a prompt's question, and an answer's conclusion, come last."""
    if (left := len(text) - characters) <= 0:
        return text
    half = characters // 2
    return f"{text[:half]}… ({left:,} more characters) …{text[half + left :]}"
