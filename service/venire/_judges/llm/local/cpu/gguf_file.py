"""Reads a GGUF file's header. `gguf.GGUFReader` would spend many seconds on the vocabulary."""

import math
import struct
from pathlib import Path
from typing import IO, Any

import numpy as np
from gguf import GGUF_DEFAULT_ALIGNMENT, GGMLQuantizationType, GGUFReader, GGUFValueType
from gguf.quants import quant_shape_to_byte_shape
from msgspec import Struct
from numpy.typing import NDArray


class StoredTensor(Struct, frozen=True):
    type: GGMLQuantizationType
    rows: NDArray[np.uint8]  # mapped from the file


class GgufContents(Struct, frozen=True):
    metadata: dict[str, Any]
    tensors: dict[str, StoredTensor]


def read_gguf(path: Path) -> GgufContents | None:
    """None for a file that we cannot read. llama.cpp then runs it, or says what is wrong."""
    try:
        return _read(path)
    except (struct.error, ValueError, LookupError, TypeError, OSError, MemoryError, OverflowError):
        return None


def _read(path: Path) -> GgufContents:
    with path.open("rb") as file:
        _, _, tensor_count, key_count = _numbers(file, "IIQQ")
        metadata = {_text(file): _value(file, *_numbers(file, "I")) for _ in range(key_count)}
        places = [_place(file) for _ in range(tensor_count)]
        alignment = metadata.get("general.alignment", GGUF_DEFAULT_ALIGNMENT)
        start = math.ceil(file.tell() / alignment) * alignment
    data = np.memmap(path, mode="r")
    tensors = {}
    for name, shape, kind, offset in places:
        size = quant_shape_to_byte_shape(shape, kind)
        tensors[name] = StoredTensor(kind, np.ndarray(size, np.uint8, data, start + offset))
    return GgufContents(metadata, tensors)


def _place(file: IO[bytes]) -> tuple[str, list[int], GGMLQuantizationType, int]:
    name, (dimensions,) = _text(file), _numbers(file, "I")
    *shape, kind, offset = _numbers(file, f"{dimensions}QIQ")
    return name, shape[::-1], GGMLQuantizationType(kind), offset


def _value(file: IO[bytes], kind: int) -> Any:
    if kind == GGUFValueType.STRING:
        return _text(file)
    if kind == GGUFValueType.ARRAY:
        kind, count = _numbers(file, "IQ")
        return [_value(file, kind) for _ in range(count)]
    number = np.dtype(GGUFReader.gguf_scalar_to_np[GGUFValueType(kind)])
    return np.frombuffer(file.read(number.itemsize), number).item()


def _text(file: IO[bytes]) -> str:
    return file.read(*struct.unpack("<Q", file.read(8))).decode(errors="replace")


def _numbers(file: IO[bytes], form: str) -> tuple[int, ...]:
    return struct.unpack(f"<{form}", file.read(struct.calcsize(f"<{form}")))
