"""A child process: fetches an encoder, and converts it to ONNX where it does not come so."""

import shutil
import tempfile
from pathlib import Path

from venire._judges.encoder.extras import has_extra, how_to_install
from venire._judges.encoder.files import (
    DESCRIPTIONS,
    GRAPH,
    TOKENIZER,
    TOKENIZER_CONFIG,
    EncoderSource,
    read_config,
)
from venire._judges.encoder.model import PrepareEncoderArgs
from venire._judges.llm.local.child import ChildMessage, Reporter, run_child
from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.hub import snapshot

WEIGHTS = ("model*.safetensors", "model.safetensors.index.json")
_GRAPHS = (f"{GRAPH}*", f"onnx/{GRAPH}*")


def fetch(source: EncoderSource, *patterns: str) -> Path:
    """Return a folder with the model's descriptions, and whichever of `patterns` it has."""
    if source.folder:
        return Path(source.folder)
    return snapshot(source.name, [*DESCRIPTIONS, *patterns])


def _prepare(args: PrepareEncoderArgs, report: Reporter) -> None:
    source, models_dir = args.source, Path(args.models_dir)
    target = source.location(models_dir)
    report(ChildMessage("milestone", f"preparing {source.name}, once, in {target.parent}"))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".unfinished", dir=target.parent) as temporary:
            made = Path(temporary, "encoder")
            made.mkdir()
            _fill(made, source)
            if not target.exists():  # another replica may have been quicker
                made.rename(target)
    except OSError as error:
        raise LoadError(
            f"Could not write models to {models_dir} ({error.strerror or error}). "
            "Make room there, or set VENIRE_MODELS_DIR to a folder that you may write to."
        ) from error
    report(ChildMessage("done"))


def _fill(folder: Path, source: EncoderSource) -> None:
    _require_pair_classifier(fetch(source), source.name)
    found = fetch(source, *_GRAPHS)
    if graph := list(found.glob(_GRAPHS[0])) or list(found.glob(_GRAPHS[1])):
        for path in filter(Path.is_file, [*graph, *(found / name for name in DESCRIPTIONS)]):
            shutil.copyfile(path, folder / path.name)
        return
    if not has_extra("train"):
        fault = f"{source.name} has no {GRAPH}, and converting it needs PyTorch, this once."
        raise LoadError(f"{fault} {how_to_install('train')}")
    from venire._judges.encoder.export import export, load_network

    found = fetch(source, *WEIGHTS)
    export(load_network(found), tokenizer_from=found, into=folder)


def _require_pair_classifier(folder: Path, name: str) -> None:
    """Any other model would give numbers too, and they would mean nothing."""
    if not (folder / TOKENIZER).is_file():
        raise LoadError(f"{name} has no {TOKENIZER}.")
    if not read_config(folder).has_classifier:
        raise LoadError(
            f"{name} is not an NLI model, a cross-encoder or a reward model: it has no "
            "classifier. `venire train --encoder` can teach it one."
        )
    described = folder / TOKENIZER_CONFIG
    if described.is_file() and b'"chat_template"' in described.read_bytes():
        raise LoadError(f"{name} reads chats, not pairs of texts. Seat it as a `python` judge.")


if __name__ == "__main__":
    run_child(PrepareEncoderArgs, _prepare)
