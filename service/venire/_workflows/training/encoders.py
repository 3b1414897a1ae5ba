"""The trials that have an encoder: first as it is, and then fine-tuned."""

import asyncio
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from huggingface_hub.utils.tqdm import disable_progress_bars

from venire._judges.encoder.extras import has_extra, how_to_install
from venire._judges.encoder.files import GRAPH, EncoderSource, read_config, source_of
from venire._judges.encoder.model import prepared
from venire._judges.encoder.network import Network
from venire._judges.encoder.prepare import WEIGHTS, fetch
from venire._judges.encoder.windows import Windowing
from venire._judges.llm.local.machine import usable_cores
from venire._judges.trained.encoding import LOG_ODDS, encoder_features, output_name, pairs_of
from venire._judges.trained.features import Features
from venire._judges.trained.linear import LinearModel
from venire._judges.trained.manifest import StoredEncoder
from venire._panel.tasks.shapes import Categorical
from venire._workflows.training.examples import TaughtItem
from venire._workflows.training.regression import blend
from venire._workflows.training.trainer import Trainer, TrialModel

_READING_SHARE = 1 / 4  # of the time, where fine-tuning follows
_FEWEST_READ = 200  # whatever the time


class _Reader:
    """Adds an encoder's outputs to an example's features, just as serving does."""

    def __init__(self, folder: Path, *, base: str, classifies: bool, steps: Path) -> None:
        self._config, self._classifies = read_config(folder), classifies
        own = source_of(str(folder.absolute()))
        assert own, "it is a folder"
        tokens = self._config.window_tokens()
        self._windowing = Windowing(folder, window_tokens=tokens)
        self._network = Network(folder, threads=usable_cores())
        stored = StoredEncoder(base=base, digest=own.digest, window_tokens=tokens)
        self.trial = partial(TrialModel, features_of=self, encoder=stored, encoder_folder=folder)
        self._log = steps / f"{stored.folder_name}.jsonl"
        self._known: dict[str, Features] = {}
        for line in self._log.read_bytes().splitlines() if self._log.exists() else ():
            with suppress(msgspec.DecodeError):  # the run was stopped within this line
                self._known |= msgspec.json.decode(line, type=dict[str, Features])

    def __call__(self, example: TaughtItem) -> list[Features]:
        pairs = zip(example.features, pairs_of(example.texts), strict=True)
        return [features | self._read(pair) for features, pair in pairs]

    def _read(self, pair: tuple[str, str]) -> Features:
        key = hashlib.sha256(msgspec.json.encode(pair)).hexdigest()[:32]
        if key not in self._known:
            [table] = self._windowing.windows([pair])
            logits = [[each.tolist() for each in self._network.logits(row)] for row in table]
            found = encoder_features(logits, self._config, classifies=self._classifies)
            self._known[key] = found
            with self._log.open("ab") as log:
                log.write(msgspec.json.encode({key: found}) + b"\n")
        return self._known[key]


def encoder_trials(
    trainer: Trainer,
    quick: TrialModel,
    source: EncoderSource,
    *,
    seconds: float,
    models_dir: Path,
    steps: Path,
) -> Iterator[TrialModel]:
    """Raise `LoadError` or `JudgeError`. Downloads and tests are not counted in `seconds`."""
    progress, tunes = trainer.progress, has_extra("train")
    classifies = isinstance(trainer.split.used[0].item.task.shape, Categorical)
    reader_of = partial(_Reader, base=source.name, classifies=classifies, steps=steps)
    disable_progress_bars()  # they would be drawn over ours
    progress.status(f"Fetching {source.name}")
    # As it is, an encoder knows nothing of the caller's labels.
    if read_config(fetch(source)).has_classifier and not classifies:
        folder = asyncio.run(prepared(source, models_dir, lambda told: progress.status(told.text)))
        reader, began = reader_of(folder), time.monotonic()
        read = _read_until(began + seconds * (_READING_SHARE if tunes else 1), reader, trainer)
        seconds -= min(time.monotonic() - began, seconds * _READING_SHARE)
        model, to_serve = trainer.regressed(reader, among=read.__contains__)
        is_whole = len(read) == len(trainer.split.used)
        note = "" if is_whole else f"there was time to read {len(read):,} examples"
        yield reader.trial(kind="quick_with_encoder", model=model, to_serve=to_serve, note=note)
    if not tunes:
        progress.say(f"Fine-tuning is left out. {how_to_install('train')}")
        return
    alone = _from_encoder_alone(trainer.constant.model, classifies=classifies)
    name = hashlib.sha256(msgspec.json.encode(source)).hexdigest()[:12]
    note = _fine_tune(trainer, source, alone, seconds=seconds, into=steps / name)
    trial = partial(reader_of(steps / name).trial, note=note)
    # The blend is likelier to win, and only a model that leads is put through the changes.
    model, to_serve = blend(alone, quick.model), blend(alone, quick.to_serve)
    yield trial(kind="fine_tuned_and_quick", model=model, to_serve=to_serve)
    yield trial(kind="fine_tuned", model=alone, to_serve=alone)


def _read_until(deadline: float, reader: _Reader, trainer: Trainer) -> set[TaughtItem]:
    read: set[TaughtItem] = set()
    examples: Sequence[TaughtItem] = list(
        dict.fromkeys(trainer.split.training + trainer.split.used)
    )
    for example in examples:
        if time.monotonic() > deadline and len(read) >= _FEWEST_READ:
            break
        told = f"The encoder has read {len(read):,} of {len(examples):,} examples"
        trainer.progress.status(told, done=len(read), total=len(examples))
        for each in trainer.with_copies([example]):
            reader(each)
        read.add(example)
    return read


def _from_encoder_alone(constant: LinearModel, *, classifies: bool) -> LinearModel:
    """The encoder is tuned to give the scores of this model."""
    by_label = {output_name(index): row for index, row in enumerate(constant.loadings)}
    weights = by_label if classifies else {LOG_ODDS: [1.0]}
    return LinearModel(bias=constant.bias, loadings=constant.loadings, weights=weights)


def _fine_tune(
    trainer: Trainer, source: EncoderSource, model: LinearModel, *, seconds: float, into: Path
) -> str:
    """Return a note on how far it came."""
    note = into.with_suffix(".txt")
    if not (into / GRAPH).exists():
        trainer.progress.status("Loading PyTorch")
        # Threads that spin while they wait make it crawl on a busy machine.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        from venire._workflows.training.fine_tuning import FineTuning

        examples = trainer.with_copies(trainer.split.training)
        saved = into.with_suffix(".safetensors")
        tuning = FineTuning(fetch(source, *WEIGHTS), examples, model, saved=saved)
        note.write_text(tuning.run(seconds=seconds, progress=trainer.progress))
        trainer.progress.status("Converting it to ONNX")
        with TemporaryDirectory(dir=into.parent) as temporary:
            (draft := Path(temporary, "encoder")).mkdir()
            tuning.export(draft)
            draft.rename(into)
    return note.read_text()
