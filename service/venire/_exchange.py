"""The seam between judging and the models: a prompt goes out and a completion comes back."""

from typing import Any, Protocol

from msgspec import Struct


class Prompt(Struct, frozen=True, kw_only=True):
    """Either `schema` asks for one JSON object, or `choices` for the odds of a first word."""

    system: str
    user: str
    schema: dict[str, Any] | None = None
    choices: tuple[str, ...] = ()


class Tokens(Struct, frozen=True, kw_only=True):
    """What a call was billed. `input` includes both cache counts; `output` includes thinking."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    billed_usd: float | None = None  # where the vendor itself states the cost


class Completion(Struct, frozen=True, kw_only=True):
    """A reply that ended normally, with the vendor's thinking blocks left out.

    For a prompt with `choices`, `probabilities` holds each one's share of the whole vocabulary,
    so the sum shows how far the model kept to them, and `text` is what it said after choosing.
    """

    text: str
    tokens: Tokens | None  # None where the vendor reported no usage
    served_model: str | None = None
    probabilities: dict[str, float] | None = None


class Model(Protocol):
    @property
    def fingerprint(self) -> str:
        """Everything but the prompt that shapes a reply: endpoint, model, parameters. No key."""

    async def complete(self, prompt: Prompt) -> Completion:
        """Make exactly one call, or raise `JudgeError`. The caller owns retries and deadlines."""
