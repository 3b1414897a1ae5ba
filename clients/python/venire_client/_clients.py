"""The two clients. They share every method, and differ only in how they wait."""

from collections.abc import Mapping
from typing import Self

import httpx

from venire_client._audits import Audits
from venire_client._backups import Backups
from venire_client._batches import Batches
from venire_client._calibrations import Calibrations
from venire_client._connection import Connection
from venire_client._evaluations import Evaluations
from venire_client._history import History
from venire_client._rates import Rates
from venire_client._retries import Retries
from venire_client._review import Review
from venire_client._service import Service


class _Methods(
    Evaluations, Batches, Calibrations, Backups, Review, Audits, Rates, Service, History
):
    pass


class Client(_Methods):
    """A blocking client, which threads may share.

    `url` defaults to `VENIRE_URL`, else `http://127.0.0.1:8000`, and `api_key` to
    `VENIRE_API_KEY`. `transport` sets certificates, a proxy or the pool's size.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        retries: Retries | None = None,
        headers: Mapping[str, str] | None = None,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._connection = Connection(url, api_key=api_key, headers=headers, retries=retries)
        self._transport = transport
        self._http = httpx.Client(transport=transport)

    def __getstate__(self) -> tuple[Connection, httpx.BaseTransport | None]:
        """The settings, key included, without the open connections."""
        return self._connection, self._transport

    def __setstate__(self, state: tuple[Connection, httpx.BaseTransport | None]) -> None:
        self._connection, self._transport = state
        self._http = httpx.Client(transport=self._transport)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Methods):
    """`Client` for asyncio: each method is awaited. Use it on one event loop."""

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        retries: Retries | None = None,
        headers: Mapping[str, str] | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._connection = Connection(url, api_key=api_key, headers=headers, retries=retries)
        self._http = httpx.AsyncClient(transport=transport)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
