import json

import gguf
import numpy as np
import pytest

from venire._judges.llm.local import LoadError
from venire._judges.llm.local.conversion import Conversion, quantize

CONFIG = {
    "model_type": "granite",
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_attention_heads": 8,
    "num_hidden_layers": 1,
    "max_position_embeddings": 64,
    "rms_norm_eps": 1e-5,
    "vocab_size": 5,
    "logits_scaling": 8.0,
}
TOKENIZER = {
    "pre_tokenizer": {"type": "ByteLevel"},
    "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
    "added_tokens": [{"id": 3, "content": "<end>", "special": True}],
}
SETTINGS = {"eos_token": "<end>", "chat_template": "{{ messages }}"}


def convert(folder, *, config=CONFIG, tokenizer=TOKENIZER, settings=SETTINGS, dtype="BF16"):
    """Convert a model whose one tensor holds n throughout row n."""
    described = {"config": config, "tokenizer": tokenizer, "tokenizer_config": settings}
    files = {f"{name}.json": folder / name for name in described}
    for name, content in described.items():
        (folder / name).write_text(json.dumps(content))
    rows = np.arange(32, dtype="f4").repeat(32)
    data = (rows.view("u4") >> 16).astype("<u2").tobytes()
    entry = {"dtype": dtype, "shape": [32, 32], "data_offsets": [0, len(data)]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode()
    (folder / "weights").write_bytes(len(header).to_bytes(8, "little") + header + data)
    Conversion("org/m", files).write([folder / "weights"], folder / "m.gguf", lambda _: None)
    return gguf.GGUFReader(folder / "m.gguf")


def test_each_heads_halves_are_interleaved_and_the_scales_are_kept(tmp_path):
    converted = convert(tmp_path)
    (tensor,) = converted.tensors
    rows = gguf.dequantize(tensor.data, tensor.tensor_type)[:8, 0].round().tolist()
    assert (tensor.name, rows) == ("blk.0.attn_q.weight", [0, 2, 1, 3, 4, 6, 5, 7])
    assert converted.fields["granite.logit_scale"].contents() == 8


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"config": CONFIG | {"rope_scaling": {"rope_type": "yarn"}}}, "position embeddings"),
        ({"config": {"model_type": "llama"}}, "lacks 'num_attention_heads'"),
        ({"tokenizer": TOKENIZER | {"pre_tokenizer": {"type": "Metaspace"}}}, "kind of tokenizer"),
        ({"settings": {"eos_token": "<end>"}}, "no chat template"),
        ({"dtype": "F8_E4M3"}, "stored as F8_E4M3"),
    ],
)
def test_a_model_that_would_convert_wrongly_is_refused(tmp_path, change, cause):
    with pytest.raises(LoadError, match=cause):
        convert(tmp_path, **change)


def test_four_bit_weights_are_the_bytes_that_llama_cpp_would_write():
    rows = np.random.default_rng(0).normal(size=(64, 256)).round(1).astype("f4")  # so with ties
    rows[0] = 0
    kind = gguf.GGMLQuantizationType.Q4_0
    assert quantize(rows, kind).tobytes() == gguf.quantize(rows, kind).tobytes()
