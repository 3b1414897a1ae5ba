"""Which master a command goes to."""

from functools import cached_property

from msgspec import Struct
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from venire._store.link import Argument
from venire._store.location import Node

_SCRIPT_COMMANDS = frozenset({"EVAL", "EVAL_RO", "EVALSHA", "EVALSHA_RO", "FCALL", "FCALL_RO"})
_STREAM_READS = frozenset({"XREAD", "XREADGROUP"})
_COMMANDS_WITH_SUBCOMMAND = frozenset({"MEMORY", "OBJECT", "XGROUP", "XINFO"})


class Routes(Struct, frozen=True, dict=True):
    """Each span is a first slot, a last slot and their master, in order of slots."""

    spans: tuple[tuple[int, int, Node], ...]

    @classmethod
    def to(cls, master: Node) -> "Routes":
        return cls(((0, REDIS_CLUSTER_HASH_SLOTS - 1, master),))

    @cached_property
    def masters(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(master for _, _, master in self.spans))

    @cached_property
    def complete(self) -> bool:
        return len(self._master_of_slot) == REDIS_CLUSTER_HASH_SLOTS

    @cached_property
    def _master_of_slot(self) -> list[Node]:
        return [master for first, last, master in self.spans for _ in range(first, last + 1)]

    def master_for(self, command: tuple[Argument, ...]) -> Node:
        if len(self.spans) == 1:
            return self.spans[0][2]
        key = _first_key(command)
        return self._master_of_slot[key_slot(key if isinstance(key, bytes) else str(key).encode())]


def _first_key(command: tuple[Argument, ...]) -> Argument:
    """A wrong guess costs only a redirection."""
    name = str(command[0]).upper()
    position = 1
    if name in _SCRIPT_COMMANDS:
        position = 3
    elif name in _COMMANDS_WITH_SUBCOMMAND:
        position = 2
    elif name in _STREAM_READS and "STREAMS" in command:
        position = command.index("STREAMS") + 1
    return command[position] if position < len(command) else b""
