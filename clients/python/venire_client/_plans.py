"""One body for the sync and the async form of each method.

A method is written as a plan: a generator that does no I/O. It yields a `Send` and is given the
response, or yields a `Sleep`. `run` and `run_async` carry the steps out.
"""

import asyncio
import functools
import time
from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload

import httpx

if TYPE_CHECKING:
    from venire_client._clients import AsyncClient, Client

_P = ParamSpec("_P")
_T = TypeVar("_T")


@dataclass(frozen=True)
class Send:
    request: httpx.Request

    def take(self, http: httpx.Client) -> httpx.Response:
        return http.send(self.request)

    async def take_async(self, http: httpx.AsyncClient) -> httpx.Response:
        return await http.send(self.request)


@dataclass(frozen=True)
class Sleep:
    seconds: float

    def take(self, _: httpx.Client) -> None:
        time.sleep(self.seconds)

    async def take_async(self, _: httpx.AsyncClient) -> None:
        await asyncio.sleep(self.seconds)


Plan = Generator[Send | Sleep, Any, _T]


def run(plan: Plan[_T], http: httpx.Client) -> _T:
    try:
        step = next(plan)
        while True:
            try:
                response = step.take(http)
            except BaseException as error:  # noqa: BLE001 - the plan raises what it cannot handle
                step = plan.throw(error)
            else:
                step = plan.send(response)
    except StopIteration as end:
        value: _T = end.value
        return value


async def run_async(plan: Plan[_T], http: httpx.AsyncClient) -> _T:
    try:
        step = next(plan)
        while True:
            try:
                response = await step.take_async(http)
            except BaseException as error:  # noqa: BLE001 - the plan raises what it cannot handle
                step = plan.throw(error)
            else:
                step = plan.send(response)
    except StopIteration as end:
        value: _T = end.value
        return value


class operation(Generic[_P, _T]):  # noqa: N801 - a decorator, like `property`
    """Makes a plan a plain method of `Client`, and a coroutine method of `AsyncClient`."""

    def __init__(self, plan: Callable[Concatenate[Any, _P], Plan[_T]]) -> None:
        @functools.wraps(plan)
        def blocking(client: "Client", /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
            return run(plan(client, *args, **kwargs), client._http)

        @functools.wraps(plan)
        async def awaitable(client: "AsyncClient", /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
            return await run_async(plan(client, *args, **kwargs), client._http)

        self._blocking, self._awaitable = blocking, awaitable

    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[_P, _T]: ...
    @overload
    def __get__(
        self, client: "AsyncClient", owner: type
    ) -> Callable[_P, Coroutine[Any, Any, _T]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        method: Any = self._awaitable if hasattr(owner, "__aenter__") else self._blocking
        return method.__get__(client, owner)
