"""What every wire format provides, and the neutral form into which it reads a reply."""

from collections.abc import Mapping
from typing import Annotated, Any, Protocol, TypeVar

import msgspec
from msgspec import Meta, Struct

from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import Preset
from venire._judges.llm.hosted.token_odds import Position
from venire._schema.api.ballots import FailureKind
from venire._schema.completion import Prompt, Tokens

TokenCount = Annotated[int, Meta(ge=0, le=10**9)]
_Part = TypeVar("_Part")


class VendorAnswer(Struct, frozen=True, kw_only=True):
    text: str = ""
    tool_inputs: list[str] = []  # the arguments of each tool call, as JSON
    reasoning: str = ""  # from a field in which some servers misplace the answer
    tokens: Tokens | None = None
    served_model: str | None = None
    ending: str | None = None  # the vendor's word for why it stopped
    failure: FailureKind | None = None  # what that word means, unless it is a normal stop
    error: Any = None  # an error document that came with a 200
    positions: list[Position] = []  # token probabilities
    probabilities: dict[str, float] | None = None  # of choices, stated outright


class Wire(Protocol):
    """Endings are open enums. After an unknown one any text is kept, for the reader to judge."""

    def url(self, base_url: str, model: str) -> str: ...

    def body(self, model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]: ...

    def spellings(self, parameters: Parameters) -> Mapping[str, str]:
        """Map each optional parameter to a pattern for its names in a vendor's error."""

    def read(self, body: bytes, preset: Preset) -> VendorAnswer:
        """Raise `msgspec.DecodeError` for a body that is not of this format."""


def read_optional(part: object, form: type[_Part]) -> _Part | None:
    """Garbled counts or probabilities are unknown, and do not spoil an answer that was paid for."""
    try:
        return msgspec.convert(part, form, strict=False)
    except msgspec.ValidationError:
        return None


def json_text(value: msgspec.Raw) -> str:
    """Arguments come as an object, or as a string that holds one. Repeated keys must survive."""
    text = bytes(value).decode()
    return msgspec.json.decode(value, type=str) if text.startswith('"') else text


def tokens_with_cache_apart(
    *, fresh: int, output: int | None, cache_read: int | None, cache_write: int | None
) -> Tokens:
    """For formats whose count of input leaves out what was read from, or written to, the cache."""
    read, written = cache_read or 0, cache_write or 0
    return Tokens(
        input=fresh + read + written, output=output or 0, cache_read=read, cache_write=written
    )
