"""Measures what few labels buy on recorded votes: none, twenty, and as many as Venire asks for.

OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.labelling --data DIR
"""

import argparse
from collections import Counter
from dataclasses import replace

import numpy as np

from tests.benchmarks.calibration import MAX_ERROR, serve, show
from tests.benchmarks.calibration_draws import fit_and_forecast, outcome, without_ties
from tests.benchmarks.calibration_replay import Replay, Traffic
from tests.benchmarks.calibration_votes import read_votes
from tests.benchmarks.recorded import add_data_option
from venire._panel.calibrated.looks import look_at, look_due, planned_looks, progress_toward
from venire._panel.calibrated.scope import best_defaults
from venire._stats.fitting.evidence import JudgedCase
from venire._stats.fitting.performance import credit
from venire._stats.fitting.pools import train
from venire._stats.fitting.provisional import fit_provisional
from venire._stats.fitting.spending import Prices

UNLABELLED = 200
SERVED = 500  # items, at most: these go through `deliberate`
FEW_LABELS = 20


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_option(parser)
    parser.add_argument("files", nargs="*", help="names without .jsonl.gz; default: all")
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--only", choices=["unlabelled", "few", "looks"])
    options = parser.parse_args()
    parts = {"unlabelled": show_unlabelled, "few": show_few_labels, "looks": show_looks}
    for votes in read_votes(options.data, options.files):
        print(f"\n{votes.name}: {len(votes.items)} items, {len(votes.panel().pool)} judges")
        for name, part in parts.items():
            if options.only in (None, name):
                part(votes, options.draws, np.random.default_rng(0))


def show_unlabelled(votes, draws, rng):
    """Scores are given by three rotating seats, since offsets cancel over the whole pool."""
    seats = min(3, len(votes.panel().pool)) if votes.task == "score" else None
    panel, cases = votes.panel(seats), votes.cases(authors=False)
    items = [item for item in votes.items if item.gold != "tie"]
    items = [items[index] for index in rng.permutation(len(items))[:SERVED]]

    def measure(version):
        heard = [serve(votes, item, version, seats=seats) for item in items]
        pairs = [
            (_leaning(each.evaluation), item.gold)
            for each, item in zip(heard, items, strict=True)
            if hasattr(each, "evaluation")
        ]
        if votes.task == "score":
            return np.sqrt(np.mean([(s - gold) ** 2 for s, gold in pairs if s is not None]))
        sides = {"a": "a", "b": "b", "pass": True, "fail": False}
        return 100 * np.mean([sides[s] == gold if s in sides else 0.5 for s, gold in pairs])

    def provisional():
        drawn = (cases[index] for index in rng.permutation(len(cases))[:UNLABELLED])
        return fit_provisional(
            [JudgedCase(case=each.case, ballots=each.ballots) for each in drawn],
            name="c",
            version=1,
            scope=votes.scope(),
            panel=panel,
            fingerprints={judge.name: judge.model for judge in panel.pool},
            prompt="p",
        )

    weighed = np.mean([measure(provisional()) for _ in range(max(draws // 40, 1))])
    figure = "RMSE" if votes.task == "score" else "accuracy %"
    show(f"{figure}: plain, provisional", f"{measure(None):.3f}, {weighed:.3f}")


def show_few_labels(votes, draws, rng):
    if votes.task == "score":
        return
    evidence, earned = without_ties(votes.evidence()), []
    for _ in range(draws):
        drawn = np.isin(np.arange(len(evidence)), rng.permutation(len(evidence))[:FEW_LABELS])
        few = replace(evidence.take(drawn), groups=np.arange(FEW_LABELS))
        test = evidence.take(~drawn)
        earned.append(credit(test, fit_and_forecast(few, test, votes.scope())).mean())
    show(f"accuracy % with {FEW_LABELS} labels", f"{100 * np.mean(earned):.1f}")


def show_looks(votes, draws, rng):
    """With the defaults of a new calibration, and tie labels kept."""
    target = MAX_ERROR.get(votes.name, 0.15)
    traffic, scope = (
        Traffic(votes.evidence()),
        votes.scope(**best_defaults(votes.task) | {"target_error": target}),
    )
    sittings = [_label_until_told(traffic, scope, rng) for _ in range(draws)]
    states, labels, decided, error = map(np.array, zip(*sittings, strict=True))
    ends = ", ".join(f"{n} {state}" for state, n in Counter(states.tolist()).most_common())
    show(f"stopping when told, toward {target:g}", ends)
    show("  median labels", f"{np.median(labels):.0f}")
    show("  decided %, over %", f"{100 * decided.mean():.1f}, {100 * (error > target).mean():.1f}")


def _label_until_told(traffic, scope, rng):
    target, looks, replays = scope.target_error, [], {}
    prices = Prices(*[[None] * len(traffic.evidence.names)] * 2)
    order = rng.integers(len(traffic.evidence), size=planned_looks(target)[-1])
    while labels := (progress := progress_toward(target, 0, looks)).next_look:
        drawn = traffic.evidence.take(order[:labels])
        drawn = replace(drawn, items=np.arange(labels), groups=np.arange(labels))
        number = look_due(target, labels, looks)
        training, _ = train(drawn, scope, prices, is_look=True)
        replays[number] = replay = Replay(training, traffic)
        looks.append(look_at(replay.report(), target, number=number))
    if progress.best_look is None:
        return progress.state, looks[-1].labels, 0.0, 0.0
    served = replays[progress.best_look].serve(target)
    figures = outcome(traffic.evidence.under(scope), served.forecasts.leaning, served.decided)
    return progress.state, looks[-1].labels, *figures


def _leaning(evaluation):
    return evaluation.abstention.leaning if evaluation.abstention else evaluation.verdict


if __name__ == "__main__":
    main()
