"""A least-recently-used cache in this process, bounded in bytes."""

from collections import OrderedDict

_ENTRY_OVERHEAD_BYTES = 400  # the key, the tuple and the table's own share


class Memory:
    def __init__(self, *, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._entries: OrderedDict[str, tuple[float, bytes]] = OrderedDict()
        self.bytes_held = 0

    def get(self, key: str, *, stored_after: float) -> bytes | None:
        entry = self._entries.get(key)
        if entry is None or entry[0] <= stored_after:
            return None
        self._entries.move_to_end(key)
        return entry[1]

    def put(self, key: str, value: bytes, *, now: float) -> None:
        self.discard(key)
        if len(value) + _ENTRY_OVERHEAD_BYTES > self._max_bytes:
            return  # it would push out every other entry, and then itself
        self._entries[key] = (now, value)
        self.bytes_held += len(value) + _ENTRY_OVERHEAD_BYTES
        while self.bytes_held > self._max_bytes:
            self.discard(next(iter(self._entries)))

    def discard(self, key: str) -> None:
        if entry := self._entries.pop(key, None):
            self.bytes_held -= len(entry[1]) + _ENTRY_OVERHEAD_BYTES
