"""Learns which models answer for the judges today, so that a fit trusts no other's ballots."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from venire._engine.ballot_fetcher import ServedModels


class ServedModelCheck:
    """Of one fit, on one replica."""

    def __init__(self) -> None:
        self._served_models: ServedModels = set()
        self._first: asyncio.Event | None = None

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[ServedModels]:
        """The first label goes alone, or each one in flight would pay to learn the same."""
        if self._first:
            await self._first.wait()
        self._first = self._first or asyncio.Event()
        try:
            yield self._served_models
        finally:
            self._first.set()
