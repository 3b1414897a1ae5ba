"""One pass of tokens through the model."""

from collections.abc import Callable, Sequence

import gguf
import numpy as np
from numpy.typing import NDArray

from venire._judges.llm.local.cpu.gguf_file import StoredTensor
from venire._judges.llm.local.cpu.graphs import head_session, layer_session
from venire._judges.llm.local.cpu.shape import Shape

Floats = NDArray[np.float32]


class ChatNetwork:
    def __init__(
        self,
        tensors: dict[str, StoredTensor],
        shape: Shape,
        *,
        context_tokens: int,
        threads: int,
        on_share: Callable[[float], None],
    ) -> None:
        self._shape = shape
        self._embeddings = tensors["token_embd.weight"]
        self._head = head_session(tensors, shape, threads=threads)
        self._layers = []
        for layer in range(shape.block_count):
            on_share(layer / shape.block_count)
            self._layers.append(layer_session(tensors, shape, layer, threads=threads))
        speeds = shape.rope_freq_base ** -(np.arange(0, shape.head_size, 2) / shape.head_size)
        angles = np.outer(np.arange(context_tokens), speeds)
        self._cos, self._sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

    def empty_cache(self, *, texts: int, tokens: int) -> Floats:
        """Return room for keys and values, by layer, key or value, text, head and position."""
        shape = self._shape
        heads = shape.attention_head_count_kv
        return np.zeros((shape.block_count, 2, texts, heads, tokens, shape.head_size), np.float32)

    def advance(self, tokens: Sequence[Sequence[int]], cache: Floats, *, at: list[int]) -> Floats:
        """Read each text's tokens at its position, into `cache`, and return their last states.

        Either there is one text, or each has one token.
        """
        stored = self._embeddings
        x = gguf.dequantize(stored.rows[np.array(tokens)], stored.type)
        x *= self._shape.embedding_scale
        last = np.array(at, np.int32) + len(tokens[0]) - 1
        longest = np.array([last.max() + 1], np.int32)
        given = {"last_positions": last, "longest": longest, "cos": self._cos, "sin": self._sin}
        for session, (keys, values) in zip(self._layers, cache, strict=True):
            binding, result = session.io_binding(), np.empty_like(x)
            for name, array in (given | {"x": x, "past_keys": keys, "past_values": values}).items():
                binding.bind_cpu_input(name, array)
            # With one buffer for the past and the present, only the new positions are written.
            for output, array in zip(session.get_outputs(), (result, keys, values), strict=True):
                binding.bind_output(
                    output.name, "cpu", 0, np.float32, array.shape, array.ctypes.data
                )
            session.run_with_iobinding(binding)
            x = result
        return x

    def log_probabilities(self, states: Floats) -> Floats:
        """Return, for each of these states, every token's log-probability of coming next."""
        found: Floats = self._head.run(None, {"x": states[None]})[0][0]
        return found
