"""What each token of a byte-level vocabulary spells."""

from typing import Any

from gguf import TokenType
from gguf.vocab import bytes_to_unicode


class Pieces:
    def __init__(self, metadata: dict[str, Any]) -> None:
        self._texts: list[str] = metadata["tokenizer.ggml.tokens"]
        self._types: list[int] = metadata["tokenizer.ggml.token_type"]
        self._end: int | None = metadata.get("tokenizer.ggml.eos_token_id")
        self._bytes = {character: byte for byte, character in bytes_to_unicode().items()}

    def bytes_of(self, token: int) -> bytes | None:
        """None for a control token, with which a reply ends."""
        text, kind = self._texts[token], self._types[token]
        if token == self._end or kind in (TokenType.CONTROL, TokenType.UNUSED):
            return None
        if kind == TokenType.NORMAL and self._bytes.keys() >= set(text):
            return bytes(map(self._bytes.__getitem__, text))
        return text.encode()
