"""One encoder in a running service, from its first download to its answers."""

import asyncio
import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec import Struct

from venire._judges.encoder.batcher import Batcher
from venire._judges.encoder.files import CONFIG, GRAPH, EncoderSource, read_config
from venire._judges.llm.local.child import ChildMessage, Reporter, spawn
from venire._judges.llm.local.errors import LoadError
from venire._schema.errors import JudgeError

if TYPE_CHECKING:
    from venire._judges.encoder.network import Floats
    from venire._judges.encoder.windows import Window

TextPair = tuple[str, str]
_T = TypeVar("_T")

_BATCH_WINDOWS = 32


class PrepareEncoderArgs(Struct, frozen=True, kw_only=True):
    source: EncoderSource
    models_dir: str


class Support(NamedTuple):
    """How likely the first text bears out the second, and which of its characters do so best."""

    probability: float
    start: int
    end: int


class WindowReading(NamedTuple):
    logits: "Floats"
    start: int
    end: int


class Encoder:
    def __init__(
        self, source: EncoderSource, *, window_tokens: int | None = None, is_trained: bool = False
    ) -> None:
        """With `is_trained`, a trained judge has learnt what its outputs mean."""
        self._source, self._window_tokens, self._is_trained = source, window_tokens, is_trained
        self._batcher: Batcher[Window, Floats] | None = None

    @property
    def is_nli(self) -> bool:
        return self.config.entailment is not None

    async def start(self, report: Reporter, *, models_dir: Path, threads: int) -> None:
        """Download, convert and load it, or raise `LoadError`."""
        folder = await prepared(self._source, models_dir, report)
        report(ChildMessage("milestone", f"loading {self._source.name} into memory"))
        await asyncio.to_thread(self._load, folder, threads)

    async def stop(self) -> None:
        if self._batcher:
            await self._batcher.stop()

    async def read(self, pairs: Sequence[TextPair]) -> list[list[list[WindowReading]]]:
        """For each pair: a row for each piece of the second text, against all of the first."""
        assert self._batcher, "requests wait until the models are loaded"
        tables = await asyncio.to_thread(self._windowing.windows, pairs)
        try:
            windows = [window for table in tables for row in table for window in row]
            logits = iter(await self._batcher.results(windows))
        except Exception as error:
            raise JudgeError("unavailable", "the encoder could not read the item") from error
        return [
            [[WindowReading(next(logits), w.start, w.end) for w in row] for row in table]
            for table in tables
        ]

    async def support(self, pairs: Sequence[TextPair]) -> list[Support]:
        def log_odds(window: WindowReading) -> float:
            return self.config.log_odds(window.logits)

        windows = (deciding(table, log_odds) for table in await self.read(pairs))
        return [Support((1 + math.tanh(log_odds(w) / 2)) / 2, w.start, w.end) for w in windows]

    def _load(self, folder: Path, threads: int) -> None:
        from venire._judges.encoder.network import Network
        from venire._judges.encoder.windows import Windowing

        self.config = read_config(folder)
        if not (self._is_trained or self.config.says_what_is_good):
            raise LoadError(
                f"{self._source.name} does not say which of its classes is the good one: "
                f"{', '.join(self.config.id2label.values())}. In a copy of its folder, name that "
                f"one `good` or `entailment` in {CONFIG}, or use `venire train --encoder`."
            )
        try:
            tokens = self.config.window_tokens(self._window_tokens)
            self._windowing = Windowing(folder, window_tokens=tokens)
            network = Network(folder, threads=threads)
            [logits] = network.logits(self._windowing.windows([("a", "b")])[0][0])
        except Exception as error:  # both libraries raise bare exceptions
            raise LoadError(f"The encoder in {folder} cannot be loaded ({error}).") from error
        if logits.shape != (len(self.config.id2label),):
            raise LoadError(f"{self._source.name} is no classifier of pairs of texts.")
        self._batcher = Batcher(network.logits, size=_BATCH_WINDOWS)


async def prepared(source: EncoderSource, models_dir: Path, report: Reporter) -> Path:
    """Return the folder with its ONNX graph. A child makes it, so PyTorch stays out of here."""
    folder = source.location(models_dir)
    if not (folder / GRAPH).is_file():
        args = PrepareEncoderArgs(source=source, models_dir=str(models_dir))
        async with spawn("venire._judges.encoder.prepare", args) as child:
            await child.result(report)
    return folder


def deciding(table: Iterable[Iterable[_T]], log_odds: Callable[[_T], float]) -> _T:
    """Any window of the first text may bear out a piece of the second, and all pieces must be."""
    return min((max(row, key=log_odds) for row in table), key=log_odds)
