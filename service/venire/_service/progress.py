"""The progress line of `evaluate_many`."""

import math
import sys
import time
from collections import Counter
from contextlib import suppress
from typing import Self

from rich.console import Console

from venire._service.results import describe_counts

_REDRAW_SECONDS = 0.2
_BAR_CHARACTERS = 12


class ProgressLine:
    """One line on standard error. Notebooks can redraw that too, with no widget installed."""

    def __init__(self, total: int, *, shown: bool | None) -> None:
        """With `shown` None, it is shown in a terminal or a notebook, and not on a pipe."""
        console = Console(stderr=True)
        self._shown = console.is_interactive or console.is_jupyter if shown is None else shown
        self._total = total
        self._counts: Counter[str] = Counter()
        self._drawn_at = -math.inf

    def __enter__(self) -> Self:
        self._draw()
        return self

    def __exit__(self, *_: object) -> None:
        self._draw(end="\n")

    def count(self, status: str) -> None:
        self._counts[status] += 1
        if time.monotonic() > self._drawn_at + _REDRAW_SECONDS:
            self._draw()

    def _draw(self, end: str = "") -> None:
        if not (self._shown and self._total):
            return
        self._drawn_at, done = time.monotonic(), self._counts.total()
        bar = ("#" * (_BAR_CHARACTERS * done // self._total)).ljust(_BAR_CHARACTERS)
        line = f"[{bar}] {done:,} of {self._total:,}: {describe_counts(self._counts)}"
        with suppress(OSError):  # a closed terminal must not cost the results
            sys.stderr.write(f"\r{line}{end}")
            sys.stderr.flush()
