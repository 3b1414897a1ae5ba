"""Measures the early stop, escalating seats, the cheapest pool, ties and false passes.

    OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.early_stop --data DIR

Every file gets the same defaults. Each draw fits to 300 labels, and serves the whole file.
"""

import argparse
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tests.benchmarks.calibration import MAX_ERROR
from tests.benchmarks.calibration_draws import (
    by_group,
    credit_alone,
    outcome,
    singly,
    without_ties,
)
from tests.benchmarks.calibration_replay import Replay, Traffic
from tests.benchmarks.calibration_votes import read_votes
from tests.benchmarks.recorded import add_data_option
from venire._stats.fitting.pools import train
from venire._stats.fitting.spending import Prices

FILES = ["llmbar", "rewardbench2", "triviaqa", "prd_vicuna80", "mtbench_conf"]
MAX_FALSE_PASS = 0.1
# Of one call, by a part of the judge's name, in a file that has both. The rest cost 0.1.
PRICES = {"gpt-4": 10, "llama-3-70b": 0.6}
OFTEN_ABSENT = 0.25


class Draw(NamedTuple):
    """In percent, but for `cost`."""

    decided: float
    over: float
    certified: float
    calls: float  # of the whole pool's
    busiest: float  # one judge's share of the items
    cost: float  # of an item
    good_passed: float
    bad_passed: float


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_option(parser)
    parser.add_argument("files", nargs="*", default=FILES, help="names without .jsonl.gz")
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for votes in read_votes(options.data, options.files):
        if votes.task != "score":
            bench = Bench(votes, np.random.default_rng(options.seed))
            for done in range(1, options.draws + 1):
                bench.draw()
                if done % 50 == 0 or done == options.draws:
                    bench.show(done)


class Bench:
    def __init__(self, votes, rng):
        self.votes, self.rng, self.draws = votes, rng, defaultdict(list)
        self.max_error = MAX_ERROR.get(votes.name, 0.15)
        self.with_ties = self._traffics(lambda evidence: evidence)
        self.plain = self._traffics(without_ties)
        evidence = self.plain[0].evidence
        self.has_ties = len(self.with_ties[0].evidence) > len(evidence)
        self.strongest = frozenset({int(credit_alone(evidence).mean(axis=1).argmax())})
        self.is_grouped = len(evidence) > 1.1 * len(np.unique(evidence.groups))
        # Where each item met other judges, there is no pool to ask in turn.
        self.has_pool = bool(evidence.failed.mean() <= OFTEN_ABSENT)
        usd = [_price(name) for name in evidence.names]
        self.is_priced = set(PRICES.values()) <= set(usd)
        self.usd = usd if self.is_priced else [1.0] * len(usd)

    def draw(self):
        if self.has_ties:
            self.compare_options(
                self.with_ties,
                baseline="tie labels, strict",
                options={"tie labels, either": {"ties": "either", "early_stop": self.has_pool}},
            )
        if self.has_pool:
            cheapest = {"early_stop": True, "target_error": self.max_error, "usd": self.usd}
            self.compare_options(
                self.plain,
                baseline="whole pool",
                options={
                    "early stop": {"early_stop": True},
                    "escalating": {"seating": "escalating"},
                    "cheapest pool": cheapest,
                },
            )

    def compare_options(self, traffics, *, baseline, options):
        """In each condition, every option is fitted to the same labels."""
        anonymous, authored = traffics
        labels = singly(anonymous.evidence, self.rng)
        others = {}
        if self.is_grouped:
            others["groups"] = anonymous, by_group(anonymous.evidence, self.rng)
        if authored:
            others["recusal"] = authored, singly(authored.evidence, self.rng)
        self.measure(baseline, self.fitted(anonymous, labels))
        for name, scope in options.items():
            self.measure(name, replay := self.fitted(anonymous, labels, **scope))
            self.measure(f"{name}, strongest down", replay, down=self.strongest)
            self.measure(f"{name}, split", self.fitted(anonymous, labels, method="split", **scope))
            for condition, drawn in others.items():
                self.measure(f"{name}, {condition}", self.fitted(*drawn, **scope))

    def fitted(self, traffic, labels, *, usd=None, **scope):
        unknown = [None] * len(labels.names)
        training, _ = train(labels, self.votes.scope(**scope), Prices(usd or unknown, unknown))
        return Replay(training, traffic)

    def measure(self, name, replay, *, down=frozenset()):
        bounds = {"": (self.max_error, None)}
        if self.votes.task == "check" and name.startswith(("whole pool", "early stop")):
            bounds[": false passes"] = None, MAX_FALSE_PASS
            bounds[": both bounds"] = self.max_error, MAX_FALSE_PASS
        for kind, (max_error, most) in bounds.items():
            served = replay.serve(max_error, max_false_pass=most, down=down)
            self.draws[name + kind].append(
                self._scored(served, replay.traffic.evidence, max_error, most)
            )

    def show(self, draws):
        print(f"\n{self.votes.name}: max_error {self.max_error:g}, {draws} draws")
        print("Calls and cost are those of the draws that certified.")
        print(f"  {'':<42}", *(f"{field:>11}" for field in Draw._fields))
        for name, rows in self.draws.items():
            figures = np.ma.masked_invalid(np.array(rows)).mean(axis=0).filled(np.nan)
            print(f"  {name:<42}", *(f"{each:11.2f}" for each in figures), flush=True)

    def _traffics(self, kept):
        """Return the items with their authors withheld, and with them if they are known."""
        authored = self.votes.has_authors and Traffic(kept(self.votes.evidence(authors=True)))
        return Traffic(kept(self.votes.evidence())), authored

    def _scored(self, served, evidence, max_error, max_false_pass):
        decided, error = outcome(evidence, served.forecasts.leaning, served.decided)
        passed = served.decided & (served.forecasts.leaning > 0)
        good, bad = (passed[evidence.labels == sign].mean() for sign in (1, -1))
        asked = served.asked.mean(axis=0) if decided else np.full(len(self.usd), np.nan)
        is_check = self.votes.task == "check"
        return Draw(
            decided=100 * decided,
            over=100 * (error > (max_error or 1) or bad > (max_false_pass or 1)),
            certified=100 * (decided > 0),
            calls=100 * asked.mean(),
            busiest=100 * asked.max(),
            cost=asked @ self.usd if self.is_priced else np.nan,
            good_passed=100 * good if is_check else np.nan,
            bad_passed=100 * bad if is_check else np.nan,
        )


def _price(judge):
    return next((usd for part, usd in PRICES.items() if part in judge.lower()), 0.1)


if __name__ == "__main__":
    main()
