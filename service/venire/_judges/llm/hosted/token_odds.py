"""The probability of each value of one key in a JSON reply, from its token probabilities."""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec

from venire._judges.llm.hosted.error_body import decode_document
from venire._schema.completion import Field

ALTERNATIVES = 20  # the most that OpenAI, Gemini and a default vLLM give
_MOST_DOUBTFUL_SHARE = 0.01
_BEFORE_VALUE = b' \t\r\n":'
_AFTER_VALUE = b' \t\r\n",}'
_LEXEME = re.compile(rb'(?P<string>"(?:[^"\\]|\\.)*")(?P<colon>\s*:\s*)?|[\[\]{}]')
_VALUE = re.compile(rb'"((?:[^"\\]|\\.)*)"|([^\s,}]+)')


class Position(NamedTuple):
    """Bytes, since a token may be part of a character."""

    token: bytes
    alternatives: list[tuple[bytes, float | None]]  # each with its log-probability


def odds_of_values(
    field: Field, text: str, positions: Sequence[Position]
) -> dict[str, float] | None:
    """Return None unless the tokens spell the reply, and tell the field's values apart."""
    reply = text.encode()
    reply = reply[reply.find(b"{") : reply.rfind(b"}") + 1]
    span = _value_span(reply, field.key)
    offset = b"".join(position.token for position in positions).rfind(reply)  # after any thinking
    if span is None or offset < 0:
        return None
    (first, *later), lead = _positions_from(positions, offset + span[0])
    values = {_spelling(value): value for value in field.values}
    written = reply[slice(*span)].lower()
    if lead.strip(_BEFORE_VALUE) or written not in values or len(values) < len(field.values):
        return None
    shares = _shares([first._replace(token=first.token[len(lead) :]), *later], written, values)
    if shares is None or shares[written] == 0 or sum(shares.values()) > 1.01:
        return None
    return {values[spelling]: min(share, 1.0) for spelling, share in shares.items()}


def _spelling(value: str) -> bytes:
    return msgspec.json.encode(value)[1:-1].lower()


def _value_span(reply: bytes, key: str) -> tuple[int, int] | None:
    """Find the key among the object's own, not inside a justification that quotes it."""
    if not isinstance(decode_document(reply), dict):
        return None
    wanted, depth, starts = msgspec.json.encode(key).lower(), 0, []
    for lexeme in _LEXEME.finditer(reply):
        if lexeme["string"] is None:
            depth += 1 if lexeme[0] in b"[{" else -1
        elif depth == 1 and lexeme["colon"] and lexeme["string"].lower() == wanted:
            starts.append(lexeme.end())
    value = _VALUE.match(reply, starts[0]) if len(starts) == 1 else None
    return value.span(value.lastindex or 0) if value else None


def _positions_from(positions: Sequence[Position], offset: int) -> tuple[Sequence[Position], bytes]:
    """Return the tokens from the one that holds this byte, and what that holds before it."""
    index = 0
    while offset >= len(positions[index].token):
        offset -= len(positions[index].token)
        index += 1
    return positions[index:], positions[index].token[:offset]


def _shares(
    positions: Sequence[Position], written: bytes, values: Collection[bytes]
) -> dict[bytes, float] | None:
    position, stem = positions[0], positions[0].token.lower()
    if stem != written and stem in values:  # the model wrote "10" as "1" and "0"
        return None
    # Where several values begin with the token written, the next one shares its odds out.
    endings = [value.removeprefix(stem) for value in values if value.startswith(stem)]
    onward = None
    if stem and stem != written and len(endings) > 1:
        onward = _shares(positions[1:], written.removeprefix(stem), endings)
    weighed = [
        (token.lstrip(_BEFORE_VALUE).lower(), math.exp(min(logprob, 0)))
        for token, logprob in position.alternatives
        if logprob is not None and not math.isnan(logprob)
    ]
    whole_tokens = {start for start, _ in weighed}
    shares, doubtful = dict.fromkeys(values, 0.0), 0.0
    for start, share in weighed:
        meant = [value for value in values if value.startswith(start)]
        if start in values:
            # "1" does not begin "10" for a model that has weighed "10" as a token of its own.
            meant = [value for value in meant if value == start or value not in whole_tokens]
        elif not meant and start.rstrip(_AFTER_VALUE) in values:
            meant = [start.rstrip(_AFTER_VALUE)]
        if onward and start == stem:
            for ending, part in onward.items():
                shares[stem + ending] += share * part
        elif start and len(meant) == 1:
            shares[meant[0]] += share
        elif meant:
            doubtful += share
    return shares if doubtful <= _MOST_DOUBTFUL_SHARE else None
