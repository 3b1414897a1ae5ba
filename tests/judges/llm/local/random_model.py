"""A network of any architecture with random weights, converted as a model from the hub is."""

import json

import numpy as np
from gguf.vocab import bytes_to_unicode

from venire._judges.llm.local.conversion import Conversion

_WIDTH, _LAYERS, _TOKENS = 64, 4, 258
_CONFIG = {
    "hidden_size": _WIDTH,
    "intermediate_size": _WIDTH,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "num_hidden_layers": _LAYERS,
    "max_position_embeddings": 256,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500.0,
    "vocab_size": _TOKENS,
}
_TOKENIZER = {
    "pre_tokenizer": {"type": "ByteLevel"},
    "model": {
        "vocab": {text: byte for byte, text in bytes_to_unicode().items()} | {"ab": 256},
        "merges": ["a b"],
    },
    "added_tokens": [{"id": 257, "content": "<end>", "special": True}],
}
_SETTINGS = {
    "eos_token": "<end>",
    "chat_template": "{% for each in messages %}{{ each.content }}<end>{% endfor %}",
}
_SQUARE, _HALF = (_WIDTH, _WIDTH), (_WIDTH // 2, _WIDTH)
_IN_A_LAYER = {
    "input_layernorm": (_WIDTH,),
    "post_attention_layernorm": (_WIDTH,),
    **{f"self_attn.{part}_proj": _HALF if part in "kv" else _SQUARE for part in "qkvo"},
    **{f"mlp.{part}_proj": _SQUARE for part in ("gate", "up", "down")},
}


def write_random_model(folder, **config):
    described = {"config": _CONFIG | config, "tokenizer": _TOKENIZER, "tokenizer_config": _SETTINGS}
    for name, content in described.items():
        (folder / name).write_text(json.dumps(content))
    (folder / "weights").write_bytes(_safetensors())
    conversion = Conversion("random", {f"{name}.json": folder / name for name in described})
    conversion.write([folder / "weights"], folder / "random.gguf", lambda _: None)
    return folder / "random.gguf"


def _safetensors():
    shapes = {"embed_tokens": (_TOKENS, _WIDTH), "norm": (_WIDTH,)}
    for layer in range(_LAYERS):
        shapes |= {f"layers.{layer}.{name}": shape for name, shape in _IN_A_LAYER.items()}
    random, entries, data = np.random.default_rng(0), {}, b""
    for name, shape in shapes.items():
        values = random.normal(len(shape) == 1, 0.15, shape).astype("<f4").tobytes()
        offsets = [len(data), len(data) + len(values)]
        entries[f"model.{name}.weight"] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        data += values
    header = json.dumps(entries).encode()
    return len(header).to_bytes(8, "little") + header + data
