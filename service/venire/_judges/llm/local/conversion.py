"""Converts a Llama-like model from safetensors to a quantized GGUF file, one tensor at a time."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import MODEL_ARCH, GGMLQuantizationType
from numpy.typing import NDArray

from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.vocabulary import add_vocabulary
from venire._judges.llm.local.weights import Tensor, read_tensors

_ARCHITECTURES = {
    "llama": MODEL_ARCH.LLAMA,
    "smollm3": MODEL_ARCH.SMOLLM3,
    "granite": MODEL_ARCH.GRANITE,
}
_SCALES = {
    "attention_multiplier": gguf.GGUFWriter.add_attention_scale,
    "embedding_multiplier": gguf.GGUFWriter.add_embedding_scale,
    "residual_multiplier": gguf.GGUFWriter.add_residual_scale,
    "logits_scaling": gguf.GGUFWriter.add_logit_scale,
}
_EMBEDDINGS = ("token_embd.weight", "output.weight")
_ROTATED = (".attn_q.", ".attn_k.")
_FOUR_BIT_PARAMETERS = 1e9  # smaller models lose too much at four bits
_BLOCK_VALUES = 32
# Of the 16-bit weights' size. At four bits, that depends on how much of a model is embeddings.
_EIGHT_BIT_SHARE, _FOUR_BIT_SHARE = 0.54, 0.33


class Conversion:
    """Reads the model's description, and raises `LoadError` if it cannot be converted."""

    def __init__(self, name: str, files: Mapping[str, Path]) -> None:
        self._name = name
        with self._translated():
            config = json.loads(files["config.json"].read_bytes())
            if (kind := config.get("model_type")) not in _ARCHITECTURES:
                raise ValueError(f"its architecture is {kind}, not {' or '.join(_ARCHITECTURES)}")
            architecture = _ARCHITECTURES[kind]
            heads = config["num_attention_heads"]
            self._head_size: int = config.get("head_dim") or config["hidden_size"] // heads
            self._names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
            self._writer = gguf.GGUFWriter(None, gguf.MODEL_ARCH_NAMES[architecture])
            self._add_shape(config)
            add_vocabulary(self._writer, files, size=config["vocab_size"])

    def write(self, weights: list[Path], target: Path, on_share: Callable[[float], None]) -> None:
        with self._translated(), closing(self._writer) as writer:
            tensors = {self._gguf_name(t): t for path in weights for t in read_tensors(path)}
            total = sum(math.prod(tensor.shape) for tensor in tensors.values())
            types = {name: _storage(name, tensor, total) for name, tensor in tensors.items()}
            for name, tensor in tensors.items():
                shape = gguf.quant_shape_to_byte_shape(tensor.shape, types[name])
                writer.add_tensor_info(name, shape, np.dtype("u1"), math.prod(shape), types[name])
            writer.write_header_to_file(target)
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            done = 0
            for name, tensor in tensors.items():
                on_share(done / total)
                chunks = [quantize(rows, types[name]) for rows in self._chunks(name, tensor)]
                writer.write_tensor_data(np.concatenate(chunks))
                done += math.prod(tensor.shape)

    def _add_shape(self, config: dict[str, Any]) -> None:
        rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
        if rope.get("rope_type", rope.get("type", "default")) != "default":
            raise ValueError("it scales its position embeddings")
        writer, heads = self._writer, config["num_attention_heads"]
        writer.add_name(self._name)
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        writer.add_vocab_size(config["vocab_size"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_head_count(heads)
        writer.add_head_count_kv(config.get("num_key_value_heads", heads))
        writer.add_key_length(self._head_size)
        writer.add_value_length(self._head_size)
        writer.add_rope_dimension_count(self._head_size)
        writer.add_rope_freq_base(rope.get("rope_theta") or config.get("rope_theta", 10_000))
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        for key, add in _SCALES.items():
            if key in config:
                add(writer, config[key])

    def _gguf_name(self, tensor: Tensor) -> str:
        name = self._names.get_name(tensor.name, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise ValueError(f"llama.cpp does not support its tensor {tensor.name}")
        return name

    def _chunks(self, name: str, tensor: Tensor) -> Iterator[NDArray[np.float32]]:
        """Yield one attention head's worth of rows at a time."""
        for start in range(0, tensor.shape[0], self._head_size):
            rows = tensor.rows(start, start + self._head_size)
            if any(part in name for part in _ROTATED):
                # Hugging Face rotates a head's halves against each other; llama.cpp, neighbours.
                rows = rows.reshape(2, len(rows) // 2, -1).swapaxes(0, 1).reshape(rows.shape)
            yield rows

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise LoadError(
                f"Cannot convert {self._name}: {cause}. "
                "Name a repository that holds its GGUF files, or a .gguf file."
            ) from error


def converted_bytes(weights_bytes: int) -> int:
    """Estimate the size of the GGUF file."""
    is_small = weights_bytes / 2 < _FOUR_BIT_PARAMETERS
    return int(weights_bytes * (_EIGHT_BIT_SHARE if is_small else _FOUR_BIT_SHARE))


def quantize(rows: NDArray[np.float32], kind: GGMLQuantizationType) -> NDArray[Any]:
    """The very bytes of `gguf.quantize`, sooner for Q4_0: numpy is slow along a short axis."""
    if kind != GGMLQuantizationType.Q4_0:
        return gguf.quantize(rows, kind)
    blocks = rows.reshape(-1, _BLOCK_VALUES).T.copy()
    highest, lowest = blocks.max(axis=0), blocks.min(axis=0)
    extremes = np.where(highest > -lowest, highest, lowest)
    tied = np.flatnonzero(highest == -lowest)
    extremes[tied] = blocks[np.abs(blocks[:, tied]).argmax(axis=0), tied]
    scales = extremes / -8
    blocks *= np.divide(1, scales, out=np.zeros_like(scales), where=scales != 0)
    blocks += 8.5
    low, high = np.split(np.minimum(blocks, 15, out=blocks).astype(np.uint8), 2)
    packed = [scales.astype("<f2").view(np.uint8).reshape(-1, 2), (low | high * 16).T]
    return np.hstack(packed).reshape(len(rows), -1)


def _storage(name: str, tensor: Tensor, parameters: int) -> GGMLQuantizationType:
    if len(tensor.shape) == 1 or tensor.shape[-1] % _BLOCK_VALUES:
        return GGMLQuantizationType.F32
    if name in _EMBEDDINGS or parameters < _FOUR_BIT_PARAMETERS:
        return GGMLQuantizationType.Q8_0
    return GGMLQuantizationType.Q4_0
