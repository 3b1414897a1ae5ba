"""Measures whether frequent refits hide a decline, or withdraw a guarantee that holds.

    OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.refits

Each run fits, and then fits again after every ten new labels. Old labels keep their ballots, as
they do in the cache. The monitor may count the ten before the refit or not, so both are reported.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np

from tests.benchmarks.drift import NOW, Version
from tests.stats.fitting.world import World
from venire._panel.calibrated.scope import settled
from venire._schema.api.calibration import Scope
from venire._stats.drift.labelled import count_labels
from venire._stats.drift.rise import check_refit
from venire._stats.drift.state import DriftEvidence
from venire._stats.fitting.evidence import gather

EVERY = 10
POOL = 6000  # items at each skill, drawn with replacement
SKILLS = (0.88, 0.70)
KINDS = {"falling": (100, POOL), "steady": (1000, 0)}  # the new labels, and where their items lie
SCOPE = settled(Scope(task="check"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", default=["falling", "steady"])
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    parser.add_argument("--labels", type=int, default=1000, help="for the first fit")
    options = parser.parse_args()
    worlds = [World(skills=dict.fromkeys(("gpt", "claude", "llama"), s), seats=3) for s in SKILLS]
    cases = [w.labelled(w.samples(POOL, seed=seed)) for seed, w in enumerate(worlds)]
    items = gather([*cases[0], *cases[1]], worlds[0].panel)
    for kind in options.kinds:
        later, offset = KINDS[kind]
        ends = []
        for seed in range(options.seed, options.seed + options.runs):
            rng = np.random.default_rng(seed)
            rows = rng.integers(POOL, size=options.labels + later)
            rows[options.labels :] += offset
            ends.append(run(replace(items.take(rows), groups=np.arange(len(rows))), options.labels))
            print(kind, seed, *ends[-1], file=sys.stderr, flush=True)
        for way, delays in zip(("refits alone", "with the monitor"), np.array(ends).T, strict=True):
            print(
                f"{kind}, {way}: withdrawn within {later} labels in {np.isfinite(delays).sum()} "
                f"of {options.runs} runs; median {np.median(delays):g}",
                flush=True,
            )


def run(labels, first):
    """Return the new labels until a refit withdrew the guarantee, and until anything did."""
    version, monitor, alarmed = Version(labels.take(np.arange(first)), SCOPE), DriftEvidence(), []
    for end in range(first + EVERY, len(labels) + 1, EVERY):
        new = version.observe(labels.take(np.arange(end - EVERY, end)))
        count_labels(monitor, version.baseline, new, window=200, min_kendall_tau=0.4, now=NOW)
        alarmed += [end - first] * monitor.has_alarm("panel_error")

        known = labels.take(np.arange(end))
        version = Version(known, SCOPE)
        periods = np.split(version.losses(known), range(first, end, EVERY))
        finding = check_refit([each.tolist() for each in periods], worth=1)
        if finding.is_belied:
            return end - first, min([*alarmed, end - first])
        monitor = DriftEvidence(panel=finding.carried)
    return np.inf, min(alarmed, default=np.inf)


if __name__ == "__main__":
    main()
