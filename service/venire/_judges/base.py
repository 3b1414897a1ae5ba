"""The judge seam: an item goes in, and a reading comes out.

A kind of judge checks its table into a `JudgeSetup`, which opens a `JudgeBackend`. The backend
makes each outgoing call through a `CallContext`, and so gets caching, limits, retries, a breaker,
billing and estimates without knowing of them.
"""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct, structs

from venire._panel.item.item import Item
from venire._panel.panel import JudgeInfo
from venire._panel.reply_text import UnreadableError
from venire._schema.api.ballots import BallotSource, Order, Verdict
from venire._schema.api.claims import ClaimVote
from venire._schema.completion import Completion, PerplexityMeter, Tokens
from venire._schema.config.tables import JudgeConfig, Price, ProfileConfig
from venire._schema.errors import JudgeError

if TYPE_CHECKING:
    import httpx

    from venire._judges.llm.local import LocalModels

FREE = Price(input=0, output=0)
USUAL_CONCURRENCY = 256
_BYTES_PER_TOKEN = 4
_USUAL_OUTPUT_TOKENS = 100
_USUAL_IMAGE_TOKENS = 1000


class Reading(Struct, frozen=True, kw_only=True):
    """A judge's answer, in the order that it saw. A null verdict means that it cannot judge."""

    verdict: Verdict | None
    confidence: float
    source: BallotSource
    justification: str | None
    undecided: float = 0.0  # the share of its odds or samples that could not tell
    served_model: str | None = None
    parts: "tuple[Reading, ...]" = ()  # in place of a verdict, where one call asked about several
    claims: tuple[ClaimVote, ...] = ()  # for an item with an `answer`: one for each claim


class OutgoingCall(Struct, frozen=True, kw_only=True):
    """One call to a judge. Its reply is cached unread, so that a better reader applies to it."""

    digest: str  # of all that is sent; calls with one digest share one reply
    text: str  # the caller's text as sent, which a reply must not bring into a log
    tokens: Tokens  # an estimate
    send: Callable[[], Awaitable[Completion]]  # exactly one attempt; raises `JudgeError`
    read: Callable[[Completion], Reading]  # raises `UnreadableError`

    def reading_of(self, completion: Completion) -> Reading:
        try:
            return structs.replace(self.read(completion), served_model=completion.served_model)
        except UnreadableError as error:
            raise JudgeError("unreadable", str(error), retry="later") from error


class CallContext(Protocol):
    @property
    def memo(self) -> dict[Hashable, object]:
        """Shared by all judges of one request, for work that several of them need."""

    async def call(self, call: OutgoingCall) -> Reading:
        """Return the call's reading, or raise `JudgeError`."""


class JudgeBackend(Protocol):
    @property
    def fingerprint(self) -> str:
        """Everything but the item that shapes a reply. No key. Cached replies rest on it."""

    @property
    def perplexity(self) -> PerplexityMeter | None:
        """None for the many judges that cannot score a given text."""

    async def ask(self, item: Item, order: Order | None, context: CallContext) -> Reading:
        """Judge the item in this order, or raise `JudgeError`."""


@dataclass(frozen=True, kw_only=True)
class SetupSources:
    """What a judge's table may refer to."""

    environ: Mapping[str, str] = field(repr=False)
    profiles: Mapping[str, ProfileConfig] = field(default_factory=dict)
    objects: Mapping[str, object] = field(default_factory=dict)  # given in Python, by judge
    folder: Path | None = None  # the config file's


@dataclass(frozen=True, kw_only=True)
class SharedResources:
    """What a running service lends to its judges."""

    transport: "httpx.AsyncBaseTransport"
    local_models: "LocalModels"


@dataclass(frozen=True, kw_only=True)
class JudgeSetup:
    """A judge's table, checked. Nothing has been called or loaded yet."""

    info: JudgeInfo
    config: JudgeConfig
    open: Callable[[SharedResources], JudgeBackend]
    price: Price | None
    concurrency: int
    timeout_seconds: float = 60.0  # a request's default deadline is its slowest judge's
    hedges: bool = True  # whether a stand-in is asked when this judge is late
    gives_perplexity: bool = False
    key_variable: str | None = None
    advise: Callable[[JudgeError], str | None] = lambda _: None  # what `venire doctor` suggests
    abilities: object = None  # what `info.cannot_take` goes by, which cached replies rest on
    prompt_form: object = None  # a prompt of its own, which calibrations and batches rest on


def estimated_tokens(size_bytes: int, *, images: int = 0) -> Tokens:
    read = size_bytes // _BYTES_PER_TOKEN + images * _USUAL_IMAGE_TOKENS
    return Tokens(input=read, output=_USUAL_OUTPUT_TOKENS)
