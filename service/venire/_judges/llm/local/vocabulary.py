"""Writes a Hugging Face byte-level BPE tokenizer, and its chat template, as GGUF metadata."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gguf import GGUFWriter, TokenType

_LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

# llama.cpp knows each way of splitting text by a name. A wrong one would load, and judge worse.
_PRE_TOKENIZERS = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (_LLAMA_3_WORDS, "ByteLevel"): "smaug-bpe",
}


def add_vocabulary(writer: GGUFWriter, files: Mapping[str, Path], *, size: int) -> None:
    tokenizer = json.loads(files["tokenizer.json"].read_bytes())
    settings = json.loads(files["tokenizer_config.json"].read_bytes())
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(tokenizer))

    tokens = [f"[PAD{index}]" for index in range(size)]
    types = [TokenType.UNUSED] * size
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = text, TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])

    writer.add_eos_token_id(tokens.index(_text_of(settings["eos_token"])))
    if settings.get("bos_token"):
        writer.add_bos_token_id(tokens.index(_text_of(settings["bos_token"])))
    writer.add_add_bos_token(False)  # a chat template that wants one writes it itself

    template_file = files.get("chat_template.jinja")
    template = template_file.read_text("utf-8") if template_file else settings.get("chat_template")
    if not template:
        raise ValueError("it has no chat template")
    writer.add_chat_template(template)


def _pre_tokenizer(tokenizer: dict[str, Any]) -> str:
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(
        step.get("pattern", {}).get("Regex") or step.get("type")
        for step in splitter.get("pretokenizers", [splitter])
    )
    if tokenizer["model"].get("type", "BPE") != "BPE" or steps not in _PRE_TOKENIZERS:
        raise ValueError("its kind of tokenizer is not supported")
    return _PRE_TOKENIZERS[steps]


def _text_of(token: str | dict[str, str]) -> str:
    return token if isinstance(token, str) else token["content"]
