"""Deals examples out by whole groups: to learn from, to test on, and to leave for a fit."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from venire._panel.tasks.shapes import TIE
from venire._stats.rates.intervals import Indexes, joined_groups, number_groups
from venire._workflows.training.examples import CannotTrainError, TaughtItem

_FEWEST_EXAMPLES = 40
_FEWEST_GROUPS = 10
_ENOUGH_HELD_OUT = 300
_ENOUGH_HUMAN = 100  # to test on people's labels alone


class Split(NamedTuple):
    training: list[TaughtItem]
    held_out: list[TaughtItem]
    used: list[TaughtItem]  # those, and the rest of the groups that are held out
    reserved: list[TaughtItem]


def split(examples: Sequence[TaughtItem], *, reserve: float) -> Split:
    """A group's lot depends on its name, so that training again reserves the same labels."""
    groups = _by_group(examples)
    used = [
        group
        for group in groups
        if _lot(group, "reserve") >= reserve or not any(each.may_certify for each in group)
    ]
    rows = [each for group in used for each in group]
    if len(rows) < _FEWEST_EXAMPLES or len(used) < _FEWEST_GROUPS:
        after = ", after those that `--reserve` keeps for a fit" if len(used) < len(groups) else ""
        raise CannotTrainError(
            f"Training needs {_FEWEST_EXAMPLES} labels or verdicts from {_FEWEST_GROUPS} groups or "
            f"distinct items. There are {len(rows):,} from {len(used):,}{after}."
        )
    if not _tells_apart(rows):
        raise CannotTrainError("Nothing can be learnt: every example has the same label.")
    human = [each for each in rows if each.source == "human"]
    testable = set(human if len(human) >= _ENOUGH_HUMAN and _tells_apart(human) else rows)
    wanted = min(len(testable) // 4, max(_ENOUGH_HELD_OUT, len(testable) // 10))
    training, held_out = list[TaughtItem](), list[TaughtItem]()
    # A few large groups would make a test of little worth, so those come last.
    for group in sorted(used, key=lambda group: (len(group) > wanted / 4, _lot(group, "test"))):
        tests = [each for each in group if each in testable]
        if tests and len(held_out) < wanted and len(tests) <= 2 * wanted:
            held_out += tests
        else:
            training += group
    if not held_out:
        raise CannotTrainError("The labels are in too few groups to hold any out. Add others.")
    return Split(training, held_out, rows, reserved=list(set(examples).difference(rows)))


def lacking_a_group(examples: Sequence[TaughtItem]) -> int:
    """Return how many share their input with another, and so may belong with it."""
    inputs = Counter(each.texts.input for each in examples if each.texts.input and not each.group)
    return sum(rows for rows in inputs.values() if rows > 1) if len(inputs) > 1 else 0


def groups_of(examples: Sequence[TaughtItem]) -> Indexes:
    items = number_groups(each.key for each in examples)
    return joined_groups(items, number_groups(each.group for each in examples))


def folds_of(examples: Sequence[TaughtItem], count: int) -> Indexes:
    return np.unique(groups_of(examples), return_inverse=True)[1] % count


def _tells_apart(examples: Sequence[TaughtItem]) -> bool:
    """A pair that has a winner teaches both verdicts."""
    labels = {each.label for each in examples}
    return len(labels) > 1 or (examples[0].item.task.shape.mirrors and labels != {TIE})


def _by_group(examples: Sequence[TaughtItem]) -> list[list[TaughtItem]]:
    groups: dict[int, list[TaughtItem]] = {}
    for number, example in zip(groups_of(examples).tolist(), examples, strict=True):
        groups.setdefault(number, []).append(example)
    return list(groups.values())


def _lot(group: Sequence[TaughtItem], purpose: str) -> float:
    name = min(each.group or each.key for each in group)
    digest = hashlib.sha256(f"{purpose} {name}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:6]) / 2**48
