"""Lays GGUF's quantized blocks out as ONNX Runtime's MatMulNBits takes them."""

from collections.abc import Callable

import gguf
import numpy as np
from gguf import GGMLQuantizationType
from gguf.quants import Q4_K
from msgspec import Struct
from numpy.typing import NDArray

from venire._judges.llm.local.cpu.gguf_file import StoredTensor

BLOCK_VALUES = 32
_ROWS_AT_ONCE = 256  # so that each step's arrays stay in the CPU's cache

_Bytes = NDArray[np.uint8]
_Floats = NDArray[np.float32]


class Blocks(Struct, frozen=True):
    """A weight is (value - half the range of `bits`) * its block's scale + its block's offset."""

    bits: int
    values: _Bytes  # by row and block
    scales: _Floats
    offsets: _Floats | None = None


def blocks_of(tensor: StoredTensor) -> Blocks:
    rows, read = tensor.rows, READERS[tensor.type]
    parts = [read(rows[at : at + _ROWS_AT_ONCE]) for at in range(0, len(rows), _ROWS_AT_ONCE)]
    bits, offsets = parts[0].bits, [part.offsets for part in parts if part.offsets is not None]
    values = np.concatenate([part.values for part in parts])
    return Blocks(
        bits,
        values.reshape(len(rows), -1, BLOCK_VALUES * bits // 8),
        np.concatenate([part.scales for part in parts]).reshape(len(rows), -1),
        np.concatenate(offsets).reshape(len(rows), -1) if offsets else None,
    )


def _q4_0(rows: _Bytes) -> Blocks:
    blocks = rows.view("<f2, V16")
    return Blocks(4, _paired(_bytes_of(blocks["f1"])), blocks["f0"].astype(np.float32))


def _q8_0(rows: _Bytes) -> Blocks:
    blocks = rows.view("<f2, V32")
    return Blocks(8, _bytes_of(blocks["f1"]) ^ np.uint8(128), blocks["f0"].astype(np.float32))


def _q4_k(rows: _Bytes) -> Blocks:
    blocks = rows.view("<f2, <f2, V12, V128").reshape(-1)
    scales, minimums = Q4_K.get_scale_min(_bytes_of(blocks["f2"]))
    scales = scales * blocks["f0"].astype(np.float32)[:, None]
    minimums = minimums * blocks["f1"].astype(np.float32)[:, None]
    values = _paired(_bytes_of(blocks["f3"]).reshape(-1, BLOCK_VALUES))
    return Blocks(4, values, scales, 8 * scales - minimums)


def _q6_k(rows: _Bytes) -> Blocks:
    """The one type that is rounded: there is no kernel for six bits, so it gets eight."""
    weights = gguf.dequantize(rows, GGMLQuantizationType.Q6_K).reshape(-1, BLOCK_VALUES)
    scales = np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-30) / 127
    return Blocks(8, (weights / scales + 128.5).astype(np.uint8), scales)


def _bytes_of(field: NDArray[np.generic]) -> _Bytes:
    return np.ascontiguousarray(field).view(np.uint8).reshape(-1, field.itemsize)


def _paired(runs: _Bytes) -> _Bytes:
    """GGUF puts a run's first half in the low four bits. ONNX wants neighbours to share a byte."""
    pairs = runs.view("<u2")
    shifted = pairs >> 4
    halves = (pairs & 0x0F) | (shifted & 0xF0), (shifted & 0x0F) | (pairs >> 8 & 0xF0)
    whole = f"V{pairs.shape[1]}"
    return np.hstack([half.astype(np.uint8).view(whole) for half in halves]).view(np.uint8)


READERS: dict[GGMLQuantizationType, Callable[[_Bytes], Blocks]] = {
    GGMLQuantizationType.Q4_0: _q4_0,
    GGMLQuantizationType.Q4_K: _q4_k,
    GGMLQuantizationType.Q6_K: _q6_k,
    GGMLQuantizationType.Q8_0: _q8_0,
}
