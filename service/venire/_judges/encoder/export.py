"""From PyTorch to ONNX. This needs the `train` extra."""

import shutil
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from venire._judges.encoder.files import CONFIG, GRAPH, TOKENIZER
from venire._judges.encoder.network import Network, padded
from venire._judges.encoder.windows import Windowing
from venire._judges.llm.local.errors import LoadError

_TRACED = [("A cat sat on the mat.", "A cat sat."), ("Rain.", "It is dry.")]
_CHECKED = [("Paris is the capital of France. " * 9, "Paris is in France."), *_TRACED]
_TOLERANCE = 1e-2


def load_network(folder: Path, **changes: Any) -> Any:
    """Only from safetensors, and with no code of the model's own."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return transformers.AutoModelForSequenceClassification.from_pretrained(
            folder,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            attn_implementation="eager",
            **changes,
        )
    except (OSError, ValueError) as error:
        raise LoadError(f"The model in {folder} cannot be loaded ({error}).") from error


def inputs_for(network: Any, windows: Any) -> dict[str, Any]:
    given = padded(windows, pad=network.config.pad_token_id or 0)
    if getattr(network.config, "type_vocab_size", 0) < 2:
        del given["token_type_ids"]
    return {name: torch.from_numpy(array).to(network.device) for name, array in given.items()}


def export(network: Any, *, tokenizer_from: Path, into: Path) -> None:
    network = network.cpu().eval()
    shutil.copyfile(tokenizer_from / TOKENIZER, into / TOKENIZER)
    network.config.to_json_file(into / CONFIG)
    windowing = Windowing(into, window_tokens=128)
    traced, checked = ([t[0][0] for t in windowing.windows(p)] for p in (_TRACED, _CHECKED))
    given = inputs_for(network, traced)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Logits(network, list(given)).eval(),
            tuple(given.values()),
            into / GRAPH,
            input_names=list(given),
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in given},
            dynamo=False,  # tracing takes seconds, and needs no further package
        )
        expected = network(**inputs_for(network, checked)).logits.numpy()
    # A trace may hold a length as a constant, and then be wrong in silence at any other.
    if not np.allclose(Network(into, threads=1).logits(checked), expected, atol=_TOLERANCE):
        raise LoadError("This model gives other answers as ONNX. Choose another encoder.")


class _Logits(torch.nn.Module):  # type: ignore[misc]  # PyTorch is not type-checked here
    def __init__(self, network: Any, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *given: Any) -> Any:
        return self.network(**dict(zip(self.names, given, strict=True))).logits
