"""Learns which models answer for the judges today, so that a fit trusts no other's ballots."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from venire._engine.clerk import Answering


class Vetting:
    """Of one fit, on one replica."""

    def __init__(self) -> None:
        self._answering: Answering = set()
        self._first: asyncio.Event | None = None

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Answering]:
        """The first label goes alone, or each one in flight would pay to learn the same."""
        if self._first:
            await self._first.wait()
        self._first = self._first or asyncio.Event()
        try:
            yield self._answering
        finally:
            self._first.set()
