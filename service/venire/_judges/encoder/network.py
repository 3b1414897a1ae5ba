"""An encoder's ONNX graph, run on windows of tokens."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from venire._judges.encoder.files import GRAPH, read_config
from venire._judges.encoder.windows import Window

Floats = NDArray[np.float64]

# A CPU gains nothing from larger batches, and loses what it spends on padding.
_BATCH_TOKENS = 512
_MOST_PADDING = 1.1


class Network:
    def __init__(self, folder: Path, *, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Threads that spin while they wait take the core from the event loop.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._pad = read_config(folder).pad_token_id or 0

    def logits(self, windows: Sequence[Window]) -> list[Floats]:
        found: dict[int, Floats] = {}
        for batch in batches_of([len(window.ids) for window in windows]):
            given = padded([windows[index] for index in batch], pad=self._pad)
            outputs = self._session.run(None, {name: given[name] for name in self._inputs})
            found.update(zip(batch, outputs[0].astype(np.float64), strict=True))
        return [found[index] for index in range(len(windows))]


def padded(windows: Sequence[Window], *, pad: int) -> dict[str, NDArray[np.int64]]:
    shape = (len(windows), max(len(window.ids) for window in windows))
    ids = np.full(shape, pad, np.int64)
    types, mask = np.zeros_like(ids), np.zeros_like(ids)
    for row, window in enumerate(windows):
        length = len(window.ids)
        ids[row, :length], types[row, :length], mask[row, :length] = window.ids, window.types, 1
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}


def batches_of(
    lengths: Sequence[int], *, tokens: int = _BATCH_TOKENS, padding: float = _MOST_PADDING
) -> Iterator[list[int]]:
    """Windows of like length go together."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * lengths[index] > tokens
        if batch and (is_full or lengths[index] > padding * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
