"""What a trained judge learnt from. Its votes on those items say nothing of how good it is."""

import hashlib

from msgspec import Struct

from venire._panel.item.item import Item
from venire._panel.item.near_duplicates import near_digest

_KEY_BYTES = 8


class Learnt(Struct, frozen=True):
    """Trained judges store these keys, so the way to make them must not change."""

    items: frozenset[str]
    groups: frozenset[str]

    def covers(self, item: Item, group: str | None) -> bool:
        is_of_group = group is not None and group_key(group) in self.groups
        return is_of_group or item_key(item) in self.items


def item_key(item: Item) -> str:
    return near_digest(item)[:_KEY_BYTES].hex()


def group_key(group: str) -> str:
    return hashlib.sha256(group.encode(errors="replace")).digest()[:_KEY_BYTES].hex()
