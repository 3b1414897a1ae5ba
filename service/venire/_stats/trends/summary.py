"""One hour of one monitor as sums, so that a trend costs by the hour and not by the evaluation.

A summary has parts, each of which splits the hour by some metadata keys: the totals by none, one
part for each key, and a joint part by as many as fit. A part that grows too large is given up.
Where none can answer a question, the hour's evaluations are read one by one instead.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b

import msgspec
from msgspec import Struct

from venire._stats.rates.rows import Measure
from venire._stats.trends.facts import Facts, Sums, add_to

TOTALS, JOINT = "totals", "joint"
MAX_KEYS = 16
MAX_CELLS = 200
_MAX_TOTALS_BYTES = 64 * 2**10  # callers name authors and labels, and may name any number

Values = tuple[tuple[str, str], ...]  # metadata keys with their values, in the part's order
Cell = tuple[Measure | None, Values]
Change = tuple[Facts, int]  # with 1 where it is added, and -1 where it is taken away

_SUMS = msgspec.msgpack.Decoder(Sums)


class Part(Struct, array_like=True):
    keys: list[str]  # in the totals: those that the hour has had, although they split nothing
    cells: dict[Cell, bytes]  # packed, since a write touches few of them
    is_whole: bool = True

    def read(self) -> Iterator[tuple[Cell, Sums]]:
        return ((cell, _SUMS.decode(packed)) for cell, packed in self.cells.items())

    def add(self, cells: Iterable[tuple[Cell, Sums]], keys: Sequence[str]) -> None:
        """`cells` may be split by more than `keys`."""
        touched: dict[Cell, Sums] = {}
        for (measure, values), sums in cells:
            cell = (measure, tuple(pair for pair in values if pair[0] in keys))
            if cell not in touched:
                touched[cell] = _SUMS.decode(self.cells[cell]) if cell in self.cells else {}
            add_to(touched[cell], sums)
        for cell, sums in touched.items():
            # What has been taken away leaves no trace, and no rounding error.
            if left := {name: amount for name, amount in sums.items() if abs(amount) > 1e-11}:
                self.cells[cell] = msgspec.msgpack.encode(left)
            if not left.get("total"):
                self.cells.pop(cell, None)


def part_for(keys: Sequence[str]) -> str:
    """Return the name of the part that splits by these keys, if any does."""
    if len(keys) == 1:
        return blake2b(keys[0].encode(), digest_size=12).hexdigest()
    return JOINT if keys else TOTALS


def answering_part(parts: Mapping[str, Part], keys: Sequence[str]) -> Part | None:
    """`parts` must hold the totals, and `part_for(keys)` if the summary has it."""
    totals = parts[TOTALS]
    present = {key for key in keys if key in totals.keys or len(totals.keys) >= MAX_KEYS}
    if not present:
        return totals if totals.is_whole else None
    part = parts.get(part_for(keys))
    return part if part and present <= set(part.keys) else None


def updated(parts: dict[str, Part], changes: Sequence[Change]) -> dict[str, Part]:
    """Return the summary with these changes. `parts` is empty for a new hour, and is used up."""
    parts = parts or {TOTALS: Part([], {}), JOINT: Part([], {})}
    totals = parts[TOTALS]
    if not totals.is_whole:
        return parts
    for key in dict.fromkeys(key for facts, _ in changes for key in facts.metadata):
        if key not in totals.keys and len(totals.keys) < MAX_KEYS:
            totals.keys.append(key)
            parts[JOINT].keys.append(key)
            parts[part_for([key])] = Part([key], dict(totals.cells))  # none before has had it
    kept = {key for name, part in parts.items() if name != TOTALS for key in part.keys}
    cells = cells_of(changes, [key for key in totals.keys if key in kept])
    for name, part in parts.items():
        part.add(cells.items(), [] if name == TOTALS else part.keys)
    if len(totals.cells) > MAX_CELLS or sum(map(len, totals.cells.values())) > _MAX_TOTALS_BYTES:
        return {TOTALS: Part([], {}, is_whole=False)}
    while len(parts[JOINT].cells) > MAX_CELLS:
        parts[JOINT] = _without_widest_key(parts[JOINT])
    return {name: p for name, p in parts.items() if totals.cells and len(p.cells) <= MAX_CELLS}


def cells_of(changes: Iterable[Change], keys: Sequence[str]) -> dict[Cell, Sums]:
    cells: dict[Cell, Sums] = {}
    for facts, sign in changes:
        values = tuple((key, facts.metadata[key]) for key in keys if key in facts.metadata)
        add_to(cells.setdefault((facts.measure, values), {}), facts.all_sums(), sign)
    return cells


def _without_widest_key(part: Part) -> Part:
    pairs = {pair for _, values in part.cells for pair in values}
    widest = max(part.keys, key=lambda key: sum(pair[0] == key for pair in pairs))
    smaller = Part([key for key in part.keys if key != widest], {})
    smaller.add(part.read(), smaller.keys)
    return smaller
