"""A Redis command, encoded, with the future that takes its reply."""

import asyncio
from typing import Any

from msgspec import Struct

Argument = str | bytes | int | float

# redis-py finds the key of these only if the name and the subcommand come as one word.
_HAVE_SUBCOMMANDS = frozenset({"MEMORY", "OBJECT", "XGROUP", "XINFO"})


class QueuedCommand(Struct):
    """`reply` is None if nobody waits for it."""

    name: str
    arguments: list[bytes]
    size_bytes: int
    reply: asyncio.Future[Any] | None

    def resolve(self, result: object) -> None:
        if self.reply is not None and not self.reply.done():
            self.reply.set_result(result)

    def fail(self, error: Exception) -> None:
        if self.reply is not None and not self.reply.done():
            self.reply.set_exception(error)
            # A caller of several commands stops at the first failure; asyncio would log the rest.
            self.reply.exception()


def encode(words: tuple[Argument, ...], reply: asyncio.Future[Any] | None) -> QueuedCommand:
    """Raise TypeError or ValueError now: in redis-py, one bad argument fails a whole pipeline."""
    name, *rest = words
    if name in _HAVE_SUBCOMMANDS and rest:
        name = f"{name!s} {rest.pop(0)!s}"
    arguments = [word if isinstance(word, bytes) else _to_bytes(word) for word in rest]
    return QueuedCommand(str(name), arguments, sum(map(len, arguments)), reply)


def _to_bytes(word: object) -> bytes:
    if not isinstance(word, (str, int, float)):
        raise TypeError(type(word).__name__)
    return str(word).encode()
