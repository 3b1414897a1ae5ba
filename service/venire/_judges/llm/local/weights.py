"""Reads safetensors files a few rows at a time. numpy has no bfloat16, so their library cannot."""

import json
import math
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


class Tensor(Struct, frozen=True, kw_only=True):
    name: str
    shape: tuple[int, ...]
    dtype: str
    path: Path
    offset: int

    def rows(self, start: int, stop: int) -> NDArray[np.float32]:
        stored = np.dtype(_STORED_AS[self.dtype])
        width = math.prod(self.shape[1:])
        count = (min(stop, self.shape[0]) - start) * width
        offset = self.offset + start * width * stored.itemsize
        values = np.fromfile(self.path, stored, count, offset=offset).reshape(-1, *self.shape[1:])
        if self.dtype == "BF16":  # the upper half of a float32
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32)


def read_tensors(path: Path) -> list[Tensor]:
    with path.open("rb") as file:
        header_bytes = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(header_bytes, path.stat().st_size)))
    header.pop("__metadata__", None)
    if unknown := {entry["dtype"] for entry in header.values()} - set(_STORED_AS):
        raise ValueError(f"its weights are stored as {', '.join(sorted(unknown))}")
    return [
        Tensor(
            name=name,
            shape=tuple(entry["shape"]),
            dtype=entry["dtype"],
            path=path,
            offset=8 + header_bytes + entry["data_offsets"][0],
        )
        for name, entry in header.items()
    ]
