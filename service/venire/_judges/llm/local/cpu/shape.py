"""Whether a GGUF file holds a network that we can build, and its sizes."""

import msgspec
from gguf import GGMLQuantizationType
from msgspec import Struct

from venire._judges.llm.local.cpu.blocks import READERS
from venire._judges.llm.local.cpu.gguf_file import GgufContents

_ARCHITECTURES = ("llama", "smollm3", "granite")
_IN_A_LAYER = (
    *("attn_norm", "attn_q", "attn_k", "attn_v", "attn_output"),
    *("ffn_norm", "ffn_gate", "ffn_up", "ffn_down"),
)
_SMOLLM3_UNROTATED_EVERY = 4


class Shape(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The architecture's keys. One that we do not know could change the arithmetic."""

    architecture: str
    block_count: int
    context_length: int
    embedding_length: int
    feed_forward_length: int
    vocab_size: int = 0
    attention_head_count: int
    attention_head_count_kv: int
    attention_key_length: int = 0
    attention_value_length: int = 0
    attention_layer_norm_rms_epsilon: float
    attention_scale: float = 0.0  # 0 for the usual one
    rope_dimension_count: int
    rope_freq_base: float = 10_000.0
    embedding_scale: float = 1.0
    residual_scale: float = 1.0
    logit_scale: float = 1.0

    @property
    def head_size(self) -> int:
        return self.attention_key_length or self.embedding_length // self.attention_head_count

    def rotates(self, layer: int) -> bool:
        return self.architecture != "smollm3" or (layer + 1) % _SMOLLM3_UNROTATED_EVERY != 0


def shape_of(contents: GgufContents) -> Shape | None:
    """None for anything but a plain, quantized Llama with a byte-level tokenizer."""
    metadata = contents.metadata
    architecture = metadata.get("general.architecture")
    if architecture not in _ARCHITECTURES or metadata.get("tokenizer.ggml.model") != "gpt2":
        return None
    keys = {
        key.partition(".")[2].replace(".", "_"): value
        for key, value in metadata.items()
        if key.startswith(f"{architecture}.")
    }
    try:
        shape = msgspec.convert(keys | {"architecture": architecture}, Shape)
    except msgspec.ValidationError:
        return None
    head_sizes = {shape.rope_dimension_count, shape.attention_value_length or shape.head_size}
    is_plain = head_sizes == {shape.head_size} and shape.head_size % 16 == 0
    return shape if is_plain and _has_known_tensors(contents, shape) else None


def _has_known_tensors(contents: GgufContents, shape: Shape) -> bool:
    layers = (f"blk.{layer}.{name}" for layer in range(shape.block_count) for name in _IN_A_LAYER)
    wanted = {f"{name}.weight" for name in ("token_embd", "output_norm", *layers)}
    return contents.tensors.keys() - {"output.weight"} == wanted and all(
        tensor.type == GGMLQuantizationType.F32 if "_norm" in name else tensor.type in READERS
        for name, tensor in contents.tensors.items()
    )
