"""Measures whether frequent refits hide a decline, or withdraw a guarantee that holds.

    OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.refits

Each run fits, and then fits again after every ten new labels. Old labels keep their ballots, as
they do in the cache. The monitor may count the ten before the refit or not, so both are reported.
One judge is watched as an early stop's first is, except in the `whole_panel` runs.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import structs

from tests.benchmarks.drift import NOW, Version
from tests.stats.fitting.world import World
from venire._panel.calibrated.scope import settled
from venire._schema.api.calibration import Scope
from venire._stats.drift.labelled import count_labels
from venire._stats.drift.rise import check_refit
from venire._stats.drift.state import DriftEvidence
from venire._stats.fitting.evidence import gather

EVERY = 10
POOL = 6000  # items before the change, and as many after it, drawn with replacement
FIRST = "gpt"
SCOPE = settled(Scope(task="check"))
USUAL = World(skills=dict.fromkeys((FIRST, "claude", "llama"), 0.88), seats=3)


class Kind(NamedTuple):
    labels: int  # the new ones
    skills: dict  # of the judges that change
    first_judge: str | None = FIRST


KINDS = {
    "falling": Kind(100, dict.fromkeys(USUAL.skills, 0.70)),
    "whole_panel": Kind(100, dict.fromkeys(USUAL.skills, 0.70), None),
    "first": Kind(100, {FIRST: 0.60}),
    "steady": Kind(1000, {}),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", default=list(KINDS))
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    parser.add_argument("--labels", type=int, default=1000, help="for the first fit")
    options = parser.parse_args()
    for kind in options.kinds:
        later, skills, first_judge = KINDS[kind]
        worlds = (USUAL, replace(USUAL, skills=USUAL.skills | skills))
        cases = [w.labelled(w.samples(POOL, seed=seed)) for seed, w in enumerate(worlds)]
        items, ends = gather([*cases[0], *cases[1]], USUAL.panel), []
        for seed in range(options.seed, options.seed + options.runs):
            rng = np.random.default_rng(seed)
            rows = rng.integers(POOL, size=options.labels + later)
            rows[options.labels :] += POOL * bool(skills)
            labels = replace(items.take(rows), groups=np.arange(len(rows)))
            ends.append(run(labels, options.labels, first_judge))
            print(kind, seed, *ends[-1], file=sys.stderr, flush=True)
        for way, its in zip(
            ("refits alone", "with the monitor"), zip(*ends, strict=True), strict=True
        ):
            causes = Counter(cause for _, cause in its if cause)
            print(
                f"{kind}, {way}: withdrawn within {later} labels in {causes.total()} of "
                f"{options.runs} runs; median {np.median([n for n, _ in its]):g}; {dict(causes)}",
                flush=True,
            )


def run(labels, first, first_judge):
    """Return the new labels and the cause: when a refit withdrew, and when anything did."""
    version = fitted(labels.take(np.arange(first)), first_judge)
    monitor, alarmed = DriftEvidence(), []
    for end in range(first + EVERY, len(labels) + 1, EVERY):
        new = version.observe(labels.take(np.arange(end - EVERY, end)))
        count_labels(monitor, version.baseline, new, window=200, min_kendall_tau=0.4, now=NOW)
        if monitor.withdrawal:
            alarmed.append((end - first, monitor.withdrawal.kind))

        version = fitted(known := labels.take(np.arange(end)), first_judge)
        seen = version.observe(known)
        periods = [seen[a:b] for a, b in pairwise([0, *range(first, end + 1, EVERY)])]
        finding = check_refit(periods, version.baseline, worth=1, suspect={})
        if finding.belied_by:
            belied = (end - first, finding.belied_by.kind)
            return belied, min([*alarmed, belied])
        monitor = finding.carried
    return (np.inf, None), min(alarmed, default=(np.inf, None))


def fitted(labels, first_judge):
    version = Version(labels, SCOPE)
    version.baseline = structs.replace(version.baseline, first_judge=first_judge)
    return version


if __name__ == "__main__":
    main()
