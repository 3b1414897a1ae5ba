"""The seam between judging and the models: a prompt goes out and a completion comes back."""

from typing import Any, Literal, Protocol

from msgspec import UNSET, Struct, UnsetType

MediaType = Literal["image/png", "image/jpeg", "image/gif", "image/webp"]


class Image(Struct, frozen=True, kw_only=True):
    """`caption` is sent as text just before the image, so that the prompt can refer to it."""

    media_type: MediaType
    base64: str
    caption: str = ""


class Field(Struct, frozen=True, kw_only=True):
    """A key of the JSON reply, and all its values as written less quotes: `pass`, `4`, `null`."""

    key: str
    values: tuple[str, ...]


class Prompt(Struct, frozen=True, kw_only=True):
    """`schema` asks for one JSON object, `choices` for the odds of each, and neither for free text.

    `system` is the part that vendors are asked to cache, and may be empty. At the Decisions
    endpoint it is the question, and needs 2 to 255 distinct `choices`. `images` go before `user`.
    """

    system: str
    user: str
    schema: dict[str, Any] | None = None
    choices: tuple[str, ...] = ()
    images: tuple[Image, ...] = ()
    odds_of: Field | None = None  # ignored by a judge without `token_probabilities`
    # So much of `user` is worth caching too. Unset, it is not encoded into the prompt's digest.
    recurring_characters: int | UnsetType = UNSET


class CompactPrompt(Prompt, frozen=True, kw_only=True):
    """For a local model. A type of its own, since cached ballots rest on the fields of `Prompt`."""

    breaks: tuple[int, ...]  # places in `user` up to which other prompts are likely to be the same
    explains: bool  # whether a justification is written after the choice


class Tokens(Struct, frozen=True, kw_only=True):
    """What a call was billed. `input` includes both cache counts; `output` includes thinking."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    billed_usd: float | None = None  # where the vendor itself states the cost


class Completion(Struct, frozen=True, kw_only=True):
    """A reply that ended normally, with the vendor's thinking blocks left out.

    `probabilities` holds the share of the whole vocabulary for each of the prompt's `choices`, or
    for each value of its `odds_of`, so the sum shows how far the model kept to them. It is None
    where the server gave none, or its tokens do not tell the values apart. With `choices`, `text`
    is what the model said after choosing, if anything.
    """

    text: str
    tokens: Tokens | None  # None where the vendor reported no usage
    served_model: str | None = None
    probabilities: dict[str, float] | None = None


class Abilities(Struct, frozen=True, kw_only=True):
    """Which prompts a judge can take. Known from the config alone."""

    sees_images: bool = False  # else a prompt with images fails as `refused`
    takes_schema: bool = True
    takes_free_text: bool = True
    takes_choices: bool = False
    token_probabilities: bool = False  # it will try to answer `odds_of`


class Perplexity(Struct, frozen=True, kw_only=True):
    mean_log: float  # nats for each token of the text; lower is more familiar
    text_tokens: int
    tokens: Tokens | None


class PerplexityMeter(Protocol):
    async def __call__(self, *, prefix: str, text: str) -> Perplexity | None:
        """Read `text` straight after `prefix`, with no chat template. None for an empty text.

        Raise `JudgeError` as `Model.complete` does.
        """


class Model(Protocol):
    @property
    def fingerprint(self) -> str:
        """Everything but the prompt that shapes a reply: endpoint, model, parameters. No key."""

    @property
    def perplexity(self) -> PerplexityMeter | None:
        """None for the many models that cannot score a given text."""

    async def complete(self, prompt: Prompt) -> Completion:
        """Make exactly one call, or raise `JudgeError`. The caller owns retries and deadlines."""
