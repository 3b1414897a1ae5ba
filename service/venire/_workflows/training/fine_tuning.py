"""Fine-tunes an encoder, within a time limit. This needs the `train` extra."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import safetensors.torch
import torch

from venire._judges.encoder.export import export, inputs_for, load_network
from venire._judges.encoder.files import EncoderConfig, read_config
from venire._judges.encoder.model import deciding
from venire._judges.encoder.network import batches_of
from venire._judges.encoder.windows import Window, Windowing
from venire._judges.llm.local.machine import usable_cores
from venire._judges.trained.encoding import pairs_of
from venire._judges.trained.linear import LinearModel
from venire._workflows.training.examples import TaughtItem
from venire._workflows.training.trainer import TrainingProgress

_PASSES = 3
_BATCH = 16
_SORTED_TOGETHER = 8 * _BATCH  # by length, to save on padding
_TOKENS_AT_ONCE = 4096  # which bounds the memory
_LEARNING_RATE = 4e-5
_WARM_UP = 0.06  # of the run
_STATE = "tuning.state"


class FineTuning:
    def __init__(
        self, base: Path, examples: Sequence[TaughtItem], model: LinearModel, *, saved: Path
    ) -> None:
        """`model` turns the encoder's scores into odds. A run that is stopped goes to `saved`."""
        torch.manual_seed(0)
        torch.set_num_threads(usable_cores())
        self._base, self._examples, self._saved = base, examples, saved
        self._classifies = len(model.loadings) > 1
        head = {"num_labels": len(model.loadings), "ignore_mismatched_sizes": True}
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self._network = load_network(base, **head if self._classifies else {}).to(self._device)
        # Few of a large vocabulary's words are seen, yet a step would have to visit them all.
        self._network.get_input_embeddings().requires_grad_(requires_grad=False)
        self._tuned = {n: p for n, p in self._network.named_parameters() if p.requires_grad}
        self._config = EncoderConfig(id2label=self._network.config.id2label)
        self._windowing = Windowing(base, window_tokens=read_config(base).window_tokens())
        self._bias, self._loadings = self._tensor(model.bias), self._tensor(model.loadings)
        self._random = Random(0)
        self._seen, self._done = 0, 0.0  # examples, and the share of the run
        if saved.exists():
            state = safetensors.torch.load_file(saved)
            seen, self._done = state.pop(_STATE).tolist()
            self._seen = int(seen)
            self._network.load_state_dict(state, strict=False)

    def run(self, *, seconds: float, progress: TrainingProgress) -> str:
        """The learning rate falls with the passes or with the time, whichever runs out first."""
        optimizer = torch.optim.AdamW(self._tuned.values(), fused=True)
        began, total = time.monotonic() - self._done * seconds, _PASSES * len(self._examples)
        batches = self._batches()
        try:
            while self._done < 1:
                told = f"Fine-tuning on the {str(self._device).upper()}: {self._done:.0%}"
                progress.status(told, done=int(100 * self._done), total=100)
                pace = min((self._done + _BATCH / total) / _WARM_UP, 1 - self._done)
                optimizer.param_groups[0]["lr"] = _LEARNING_RATE * pace
                self._step(batch := next(batches), optimizer)
                self._seen += len(batch)
                self._done = max(self._seen / total, (time.monotonic() - began) / seconds)
        finally:
            self._save()
        passes = self._seen / len(self._examples)
        return "" if self._seen >= total else f"there was time for {passes:.1f} of {_PASSES} passes"

    def export(self, into: Path) -> None:
        export(self._network, tokenizer_from=self._base, into=into)

    def _batches(self) -> Iterator[list[TaughtItem]]:
        for number in count(self._seen):
            random = Random(number)
            order = random.sample(self._examples, len(self._examples))
            for start in range(0, len(order), _SORTED_TOGETHER):
                alike = sorted(order[start : start + _SORTED_TOGETHER], key=lambda e: e.item.size)
                batches = [alike[at : at + _BATCH] for at in range(0, len(alike), _BATCH)]
                yield from random.sample(batches, len(batches))

    def _step(self, batch: Sequence[TaughtItem], optimizer: Any) -> None:
        self._network.eval()
        windows = [
            list(map(self._window, self._windowing.windows(pairs_of(e.texts)))) for e in batch
        ]
        self._network.train()
        outputs = len(windows[0])
        lengths = [outputs * max(len(window.ids) for window in each) for each in windows]
        for part in batches_of(lengths, tokens=_TOKENS_AT_ONCE, padding=2.0):
            scores = self._scores([window for at in part for window in windows[at]])
            if outputs == 2:
                scores = scores[0::2] - scores[1::2]
            logs = torch.log_softmax(self._bias + scores @ self._loadings, dim=1)
            targets = self._tensor([batch[at].weight * batch[at].target for at in part])
            (-(targets * logs).sum() / _BATCH).backward()
        torch.nn.utils.clip_grad_norm_(self._tuned.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    def _window(self, table: list[list[Window]]) -> Window:
        """A long pair teaches through the window that decides it when it is served."""
        windows = [window for row in table for window in row]
        if self._classifies or len(windows) == 1:
            return self._random.choice(windows)
        with torch.no_grad():
            return deciding(table, lambda window: float(self._scores([window])))

    def _scores(self, windows: Sequence[Window]) -> Any:
        """As `encoder_features` reads them."""
        kind = self._network.device.type
        with torch.autocast(kind, torch.bfloat16, enabled=_has_fast_bfloat16(kind)):
            logits = self._network(**inputs_for(self._network, windows)).logits.float()
        if self._classifies or logits.shape[1] == 1:
            return logits
        good = self._config.good_output
        others = [index for index in range(logits.shape[1]) if index != good]
        return logits[:, [good]] - logits[:, others].logsumexp(dim=1, keepdim=True)

    def _save(self) -> None:
        state = {name: each.detach().cpu().contiguous() for name, each in self._tuned.items()}
        state[_STATE] = torch.tensor([self._seen, self._done], dtype=torch.float64)
        safetensors.torch.save_file(state, draft := self._saved.with_suffix(".draft"))
        draft.replace(self._saved)

    def _tensor(self, values: object) -> Any:
        return torch.from_numpy(np.array(values, np.float32)).to(self._device)


def _has_fast_bfloat16(device: str) -> bool:
    """It more than doubles the speed where the hardware has it, and crawls where it is emulated."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
