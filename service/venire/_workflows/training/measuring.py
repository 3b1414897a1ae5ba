"""How well a model does on the groups that were held out, and what still fools it."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import stdtrit

from venire._judges.encoder.odds import verdict_of
from venire._judges.trained.manifest import Figures, Fooling, ModelKind
from venire._panel.tasks.shapes import TIE, Numeric
from venire._stats.rates.intervals import Floats, plain_mean
from venire._workflows.training.changes import Changes
from venire._workflows.training.examples import TaughtItem
from venire._workflows.training.splitting import groups_of

OddsOf = Callable[[TaughtItem], Sequence[float]]

_CONFIDENCE = 0.95
_LEAST_GAIN = 0.02  # of the constant guess's loss
_MOST_TRIES = 100  # of each change


def figures_of(
    kind: ModelKind, odds_of: OddsOf, held_out: Sequence[TaughtItem], *, note: str = ""
) -> Figures:
    right = np.array([_credit(each, odds_of(each)) for each in held_out], np.float64)
    accuracy = plain_mean(right, groups_of(held_out), _CONFIDENCE)
    loss = float(_losses(odds_of, held_out).mean())
    return Figures(
        kind=kind, accuracy=accuracy.value, interval=accuracy.interval, loss=loss, note=note
    )


def beats_any_constant(odds_of: OddsOf, held_out: Sequence[TaughtItem]) -> bool:
    """Whether its loss is lower by more than chance would make it, where groups move together.

    The constant is the best in hindsight, or a model would win by a luckier share of passes alone.
    """
    constant = np.mean([each.target for each in held_out], axis=0)
    if held_out[0].item.task.shape.mirrors:  # a pair is judged in both orders
        constant[:2] = constant[:2].mean()
    losses = _losses(lambda _: constant.tolist(), held_out)
    gains = losses - _losses(odds_of, held_out)
    groups = np.unique(groups_of(held_out), return_inverse=True)[1]
    if not (freedom := groups.max()):
        return False
    variance = np.square(np.bincount(groups, gains - gains.mean())).sum() * (1 + 1 / freedom)
    margin = stdtrit(freedom, _CONFIDENCE) * np.sqrt(variance)
    return bool(gains.sum() > max(margin, _LEAST_GAIN * losses.sum()))


def fooling_of(odds_of: OddsOf, held_out: Sequence[TaughtItem], changes: Changes) -> list[Fooling]:
    """Only items that it had right are changed, so each error is the change's doing."""
    tried, fooled = Counter[str](), Counter[str]()
    for example in held_out:
        if _credit(example, odds_of(example)) == 1:
            for change, copy in changes.to_test_with(example):
                if tried[change] < _MOST_TRIES:
                    tried[change] += 1
                    fooled[change] += _is_fooled(copy, odds_of(copy))
    return [Fooling(change=name, tried=tried[name], fooled=fooled[name]) for name in sorted(tried)]


def _credit(example: TaughtItem, odds: Sequence[float]) -> float:
    """Even odds on a pair are a coin's toss, though the better output may always come first."""
    if example.item.task.shape.mirrors and odds[0] == odds[1] >= odds[2]:
        return (example.label != TIE) / 2
    return _is_right(example, odds)


def _is_right(example: TaughtItem, odds: Sequence[float]) -> bool:
    verdict, _ = verdict_of(odds, example.item.task)
    return verdict is not None and example.item.task.shape.agree(verdict, example.label)


def _is_fooled(copy: TaughtItem, odds: Sequence[float]) -> bool:
    """A score that a change lowers has not been gamed."""
    verdict, _ = verdict_of(odds, copy.item.task)
    is_lower = isinstance(copy.item.task.shape, Numeric) and float(verdict or 0) < float(copy.label)
    return not (is_lower or _is_right(copy, odds))


def _losses(odds_of: OddsOf, examples: Sequence[TaughtItem]) -> Floats:
    """Brier's score. On a scale it is taken over the running sums, so that near misses count."""
    misses = np.array([odds_of(each) - each.target for each in examples])
    if isinstance(examples[0].item.task.shape, Numeric):
        return np.asarray(np.square(misses.cumsum(axis=1)[:, :-1]).mean(axis=1))
    return np.asarray(np.square(misses).sum(axis=1) / 2)
