"""Measures how soon drift is noticed, and how often a steady panel raises a false alarm.

    OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.drift [--data DIR]

Each run fits to labels of its own, and feeds the monitor later ones from the same source.
"""

import argparse
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from tests.benchmarks.calibration_votes import read_votes
from tests.stats.fitting.world import World
from venire._panel.calibrated.scope import settled
from venire._schema.api.calibration import Scope
from venire._stats.drift.baseline import baseline_from
from venire._stats.drift.labelled import count_labels
from venire._stats.drift.observation import Observation
from venire._stats.drift.state import DriftEvidence
from venire._stats.fitting.evidence import CONVICTION, TIE, VOTE, gather
from venire._stats.fitting.features import Features
from venire._stats.fitting.performance import credit, joint_vote, performance_of
from venire._stats.fitting.seatings import try_seating
from venire._stats.fitting.seats import seating
from venire._stats.fitting.training import Training

FIT_LABELS = 300
STEADY_LABELS = 2000
BEFORE_NOISE = 200
IN_TIME = 100
PATIENCE = 300
AT_ONCE = 20
NOW = datetime.now(UTC)
SCRIPTED = {
    "check, 95/90/85": World(skills={"gpt": 0.95, "claude": 0.9, "llama": 0.85}, seats=3),
    "check, 90/90/90": World(skills=dict.fromkeys(("gpt", "claude", "llama"), 0.9), seats=3),
    "check, 80/80/80": World(skills=dict.fromkeys(("gpt", "claude", "llama"), 0.8), seats=3),
    "compare, 90/85/80": World("compare", {"gpt": 0.9, "claude": 0.85, "llama": 0.8}, seats=3),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="recorded votes; default: scripted judges")
    parser.add_argument("files", nargs="*", help="names without .jsonl.gz; default: all")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--labels", type=int, default=FIT_LABELS, help="for each fit")
    options = parser.parse_args()
    for name, evidence, scope in recorded(options) if options.data else scripted():
        is_grouped = len(evidence) > 1.1 * len(np.unique(evidence.groups))
        for whole_groups in (False, True)[: 1 + is_grouped]:
            rng = np.random.default_rng(0)
            source = Source(evidence, rng, whole_groups=whole_groups)
            runs = [run(source, scope, options.labels) for _ in range(options.runs)]
            show(f"{name}, whole groups" if whole_groups else name, runs)


def scripted():
    for name, world in SCRIPTED.items():
        cases = world.labelled(world.samples(5000))
        yield name, gather(cases, world.panel), settled(Scope(task=world.task))


def recorded(options):
    for votes in read_votes(options.data, options.files):
        yield votes.name, votes.evidence(), votes.scope()


class Source:
    """Draws with replacement, singly or a group at a time. Each draw is a group of its own."""

    def __init__(self, evidence, rng, *, whole_groups):
        self.evidence, self.rng, self._drawn = evidence, rng, 0
        groups = evidence.groups if whole_groups else np.arange(len(evidence))
        order = np.argsort(groups, kind="stable")
        self._members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)

    def draw(self, labels):
        picks = [self._members[i] for i in self.rng.integers(len(self._members), size=labels)]
        groups = np.repeat(np.arange(labels), [len(rows) for rows in picks]) + self._drawn
        self._drawn += labels
        return replace(self.evidence.take(np.concatenate(picks)[:labels]), groups=groups[:labels])


class Version:
    """The usual bench of a fit, serving many rows at once."""

    def __init__(self, evidence, scope):
        self._training = training = Training(evidence, scope)
        self._trial = trial = try_seating(training, training.usual)
        held_out = evidence.take(training.held_out)
        self.baseline = baseline_from(
            performance_of(held_out, trial.held_out),
            {
                name: performance_of(held_out, alone(held_out, judge))
                for judge, name in enumerate(evidence.names)
                if judge not in evidence.untried
            },
            curve=trial.tests,
            held_out=len(held_out),
        )

    def _forecast(self, evidence):
        training = self._training
        seated = seating(evidence, training.ranking, absent=frozenset(), recusing=True)
        features, rows = Features(evidence, training.spans), np.arange(len(evidence))
        return self._trial.model.forecast(features, seated, rows)

    def observe(self, evidence):
        said = self._forecast(evidence)
        columns = (evidence.groups, 1 - credit(evidence, said), said.score, evidence.labels)
        return [
            Observation(
                group.to_bytes(8),
                None if np.isnan(score) else loss,
                {name: own for name, own in zip(evidence.names, each, strict=True) if own >= 0},
                None if np.isnan(score) else (score, label),
                loss if self.baseline.false_passes and label < 0 and not np.isnan(score) else None,
            )
            for group, loss, score, label, each in zip(
                *(column.tolist() for column in (*columns, losses_alone(evidence))), strict=True
            )
        ]


def alone(evidence, judge):
    return joint_vote(evidence, np.arange(len(evidence.names)) == judge)


def losses_alone(evidence):
    """Rows by judges; -1 without a vote."""
    credits = [credit(evidence, alone(evidence, judge)) for judge in range(len(evidence.names))]
    return np.where(evidence.voted, 1 - np.column_stack(credits), -1)


def turned_to_noise(evidence, judge, rng):
    """The judge tosses a coin for each call, or picks any score, as confident as ever."""
    signals, size = evidence.signals.copy(), len(evidence)
    own = signals[:, judge]
    if evidence.scoring:
        own[:, VOTE] = rng.random(size) * evidence.voted[:, judge]
    else:
        tosses = rng.choice([-1.0, 1.0], (size, 2 if evidence.shape.mirrors else 1))
        own[:, VOTE] = tosses.mean(axis=1) * evidence.voted[:, judge]
        own[:, CONVICTION] = np.abs(own[:, CONVICTION]) * own[:, VOTE]
        own[:, TIE] = 0
    return replace(evidence, signals=signals)


def run(source, scope, fit_labels):
    version = Version(source.draw(fit_labels), scope)
    steady, monitor = version.observe(source.draw(STEADY_LABELS)), DriftEvidence()

    def feed(monitor, observations):
        """Return the labels until the first alarm, by whether it withdraws the guarantee."""
        earlier, raised = len(monitor.alarms), {}
        for start in range(0, len(observations), AT_ONCE):
            some = observations[start : start + AT_ONCE]
            count_labels(monitor, version.baseline, some, window=200, min_kendall_tau=0.4, now=NOW)
            for alarm in monitor.alarms[earlier:]:
                raised.setdefault(alarm.withdraws, start + len(some))
        return raised

    monitor.history_stride = STEADY_LABELS + PATIENCE  # the plot takes most of the time
    feed(monitor, steady[:BEFORE_NOISE])
    errors = {name: rate.error for name, rate in version.baseline.judges.items()}
    ranked = sorted(errors, key=errors.get)
    figures = {}
    for which, name in (("best", ranked[0]), ("median", ranked[len(ranked) // 2])):
        judge = source.evidence.names.index(name)
        noisy = version.observe(turned_to_noise(source.draw(PATIENCE), judge, source.rng))
        figures[which] = errors[name], feed(deepcopy(monitor), noisy)
    feed(monitor, steady[BEFORE_NOISE:])
    return figures | {"false": {alarm.kind for alarm in monitor.alarms}}


def show(name, runs):
    causes = Counter(kind for each in runs for kind in each["false"])
    false = 100 * np.mean([bool(each["false"]) for each in runs])
    print(f"{name}\n  steady runs that alert: {false:.1f}% (target: under 5) {dict(causes)}")
    for which in ("best", "median"):
        errors, raised = zip(*(each[which] for each in runs), strict=True)
        delays = np.array([min(each.values(), default=np.inf) for each in raised])
        withdrawn = np.mean([each.get(True, np.inf) <= IN_TIME for each in raised])
        print(
            f"  {which} judge (error {np.mean(errors):.2f}) to noise: alert within {IN_TIME} "
            f"labels {100 * np.mean(delays <= IN_TIME):.0f}%, within {PATIENCE} "
            f"{100 * np.mean(delays <= PATIENCE):.0f}%, median {np.median(delays):g}; "
            f"guarantee withdrawn within {IN_TIME} {100 * withdrawn:.0f}%",
            flush=True,
        )


if __name__ == "__main__":
    main()
