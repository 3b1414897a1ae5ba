"""Calls a user's function so that nothing it does can stop or stall the service."""

import asyncio
import inspect
import json
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import msgspec

from venire._schema.errors import JudgeError

_MAX_HUNG_THREADS = 64


class FunctionCaller:
    def __init__(self, function: Callable[[dict[str, Any]], Any], *, threads: int) -> None:
        self._function = function
        self._is_async = inspect.iscoroutinefunction(function)
        self._threads = threading.Semaphore(threads + _MAX_HUNG_THREADS)
        # A call that timed out gives up its slot, but its thread may still be in the function.
        self._alone = threading.Lock() if threads == 1 else nullcontext()

    async def __call__(self, body: bytes) -> str:
        reply = self._call(body) if self._is_async else await self._call_in_thread(body)
        try:
            if inspect.isawaitable(reply):
                reply = await reply
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            task = asyncio.current_task()
            if task and task.cancelling():  # we cancelled it, and not it itself
                raise asyncio.CancelledError from error
            raise _raised(error) from error
        return _as_json(reply)

    def _call(self, body: bytes) -> Any:
        try:
            return self._function(msgspec.json.decode(body))  # its own copy, to change at will
        except BaseException as error:
            raise _raised(error) from error

    def _call_in_thread(self, body: bytes) -> asyncio.Future[Any]:
        """Not in an executor: a hung call would keep its worker, and keep Python from exiting."""
        if not self._threads.acquire(blocking=False):
            raise JudgeError("timeout", "too many earlier calls have not returned", retry="later")
        future: Future[Any] = Future()

        def run() -> None:
            try:
                with self._alone:
                    if future.set_running_or_notify_cancel():
                        future.set_result(self._call(body))
            except JudgeError as error:
                future.set_exception(error)
            finally:
                self._threads.release()

        threading.Thread(target=run, name="venire-judge", daemon=True).start()
        return asyncio.wrap_future(future)


def _raised(error: BaseException) -> JudgeError:
    """The message may quote the item, so only the type and the place are repeated."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    detail = f"the function raised {type(error).__name__} at {place}"
    return JudgeError("unavailable", detail, retry="later")


def _as_json(reply: object) -> str:
    try:
        # Not msgspec, which would write NaN as null: a score of null is an abstention.
        return json.dumps(reply, allow_nan=False, default=_plain)
    except Exception:  # noqa: BLE001  `_plain` runs the user's code
        detail = "the function returned NaN, or something else that JSON cannot hold"
        raise JudgeError("unreadable", detail) from None


def _plain(value: Any) -> object:
    return dict(value) if isinstance(value, Mapping) else value.tolist()  # NumPy's and PyTorch's
