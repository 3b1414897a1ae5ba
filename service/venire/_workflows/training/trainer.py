"""Tries each kind of model in turn, and keeps the one that does best on groups held out."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

import msgspec

from venire._judges.trained.features import Features
from venire._judges.trained.linear import LinearModel
from venire._judges.trained.manifest import (
    Figures,
    Fooling,
    LearntQuestion,
    Manifest,
    ModelKind,
    StoredEncoder,
    TrainingReport,
)
from venire._panel.item.learnt import group_key
from venire._panel.rubrics import Library
from venire._workflows.training.changes import Changes
from venire._workflows.training.examples import TaughtItem
from venire._workflows.training.measuring import beats_any_constant, figures_of, fooling_of
from venire._workflows.training.regression import FOLDS, FeatureRegression, FeaturesOf
from venire._workflows.training.splitting import folds_of, split


class TrainingProgress(Protocol):
    def say(self, line: str) -> None: ...

    def status(self, text: str, *, done: int = 0, total: int | None = None) -> None: ...


def own_features(example: TaughtItem) -> Sequence[Features]:
    return example.features


@dataclass(frozen=True, kw_only=True)
class TrialModel:
    """One model, fitted without the groups that are held out."""

    kind: ModelKind
    model: LinearModel
    to_serve: LinearModel  # the same, with those groups too where that is cheap
    features_of: FeaturesOf = own_features
    encoder: StoredEncoder | None = None
    encoder_folder: Path | None = None
    note: str = ""

    def odds(self, example: TaughtItem) -> list[float]:
        return self.model.odds(self.features_of(example))


class Trainer:
    def __init__(
        self,
        examples: Sequence[TaughtItem],
        questions: list[LearntQuestion],
        *,
        passed_over: Collection[tuple[str, str | None]],
        rubrics: Library,
        reserve: float,
        progress: TrainingProgress,
    ) -> None:
        self._questions, self._changes, self.progress = questions, Changes(rubrics), progress
        self.split, self._passed_over = split(examples, reserve=reserve), passed_over
        progress.status("Making changed copies")
        self._copies = {each: self._changes.to_learn_from(each) for each in self.split.used}
        constant = FeatureRegression(self.split.training, lambda _: [{}]).model()
        self.constant = TrialModel(kind="constant", model=constant, to_serve=constant)
        self._tried = [figures_of("constant", self.constant.odds, self.split.held_out)]
        self._best, self._least_loss = self.constant, self._tried[0].loss
        self._fooling: list[Fooling] = []

    @property
    def has_learnt(self) -> bool:
        return self._best is not self.constant

    @property
    def digest(self) -> str:
        """Of all that a step's result depends on, but for the encoder."""
        parts = (self.with_copies(self.split.training), self.split.held_out)
        rows = [[(each.texts, each.label, each.weight) for each in part] for part in parts]
        return hashlib.sha256(msgspec.json.encode((self._questions, rows))).hexdigest()[:16]

    def with_copies(self, examples: Sequence[TaughtItem]) -> list[TaughtItem]:
        return [*examples, *filter(None, map(self._copies.get, examples))]

    def regressed(
        self, features_of: FeaturesOf, *, among: Callable[[TaughtItem], bool] = lambda _: True
    ) -> tuple[LinearModel, LinearModel]:
        """Return a `TrialModel`'s two models. A copy is in the fold of its original."""
        originals = list(filter(among, self.split.training))
        folds = folds_of(originals, FOLDS)
        copied = [row for row, each in enumerate(originals) if self._copies[each]]
        regression = FeatureRegression(self.with_copies(originals), features_of)
        ridge = regression.best_ridge(folds[[*range(len(originals)), *copied]])
        whole = FeatureRegression(
            self.with_copies(list(filter(among, self.split.used))), features_of
        )
        return regression.model(ridge), whole.model(ridge)

    def quick(self) -> TrialModel:
        self.progress.status("Training the quick model")
        model, to_serve = self.regressed(own_features)
        return TrialModel(kind="quick", model=model, to_serve=to_serve)

    def consider(self, trial: TrialModel) -> Figures:
        held_out = self.split.held_out
        self.progress.status("Testing on the groups that were held out")
        figures = figures_of(trial.kind, trial.odds, held_out, note=trial.note)
        self._tried.append(figures)
        if figures.loss < self._least_loss and beats_any_constant(trial.odds, held_out):
            self.progress.status("Trying to fool it")
            self._fooling = fooling_of(trial.odds, held_out, self._changes)
            self._best, self._least_loss = trial, figures.loss
        return figures

    def report(self) -> TrainingReport:
        return TrainingReport(
            sources=dict(Counter(each.source for each in self.split.used)),
            added=sum(map(bool, self._copies.values())),
            reserved=len(self.split.reserved),
            held_out=len(self.split.held_out),
            is_held_out_human=all(each.source == "human" for each in self.split.held_out),
            tried=list(self._tried),
            kept=self._best.kind,
            fooling=self._fooling,
        )

    def judge(self) -> tuple[Manifest, Path | None]:
        """Return the best so far, and where its encoder is."""
        learnt = list(self._counted_as_learnt())
        manifest = Manifest(
            trained_at=datetime.now(UTC).replace(microsecond=0),
            questions=self._questions,
            report=self.report(),
            encoder=self._best.encoder,
            model=self._best.to_serve,
            learnt_items=sorted({key for key, _ in learnt}),
            learnt_groups=sorted({group_key(group) for _, group in learnt if group}),
        )
        return manifest, self._best.encoder_folder

    def _counted_as_learnt(self) -> Iterator[tuple[str, str | None]]:
        """Yield the key and group of each item that no fit may certify on.

        Those held out chose among the models. Those passed over are the easiest or the hardest,
        so labels on them alone would be no random sample.
        """
        yield from ((each.key, each.group) for each in self.split.used)
        keys = {each.key for each in self.split.reserved}
        groups = {each.group for each in self.split.reserved} - {None}
        yield from ((k, g) for k, g in self._passed_over if k not in keys and g not in groups)
