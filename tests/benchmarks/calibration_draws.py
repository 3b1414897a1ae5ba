"""Draws labels from a file again and again, fits to each draw, and measures what is served."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from tests.benchmarks.calibration_replay import Replay, Traffic
from venire._stats.fitting.features import Features
from venire._stats.fitting.forecasts import are_right, deviation
from venire._stats.fitting.performance import calibration_error, credit, joint_vote, reliability_of
from venire._stats.fitting.seatings import try_seating
from venire._stats.fitting.seats import seating
from venire._stats.fitting.training import Training

LABELS = 300
SCORE_LABELS = 500
SEATS = 3
SCORE_BANDS = (0.0, 0.5, 0.75, 0.9, 0.95)  # shares of the scale


def half_splits(votes, splits, rng):
    """Fit to half the groups, and judge the rest. Tie labels are left out."""
    whole = without_ties(votes.evidence())
    few = without_ties(votes.evidence(seats=SEATS, authors=True)) if _rotates(votes) else None
    everyone, groups = np.ones(len(whole.names), dtype=bool), np.unique(whole.groups)
    alone = credit_alone(whole)
    majority = credit(whole, joint_vote(whole, everyone))
    figures = defaultdict(list)
    for _ in range(splits):
        train = np.isin(whole.groups, rng.permutation(groups)[: len(groups) // 2])
        test = whole.take(~train)
        said = fit_and_forecast(whole.take(train), test, votes.scope())
        figures["fitted"].append(credit(test, said).mean())
        figures["majority"].append(majority[~train].mean())
        figures["best judge"].append(alone[alone[:, train].mean(axis=1).argmax(), ~train].mean())
        figures["calibration error"].append(calibration_error(reliability_of(test, said)))
        for seats in ("chosen", "rotating") if few else ():
            said = fit_and_forecast(few.take(train), few.take(~train), votes.scope(seating=seats))
            figures[seats].append(credit(test, said).mean())
    return {name: np.mean(values) for name, values in figures.items()}


def guarantee_draws(votes, max_error, draws, rng):
    """Return, for each condition, every draw's share decided and its error over the whole file.

    Labels drawn singly are independent of each other, so they carry no group.
    """
    with_ties = Traffic(votes.evidence())
    plain = Traffic(without_ties(with_ties.evidence))
    few = _rotates(votes) and Traffic(without_ties(votes.evidence(seats=SEATS, authors=True)))
    strongest = frozenset({int(credit_alone(plain.evidence).mean(axis=1).argmax())})
    is_grouped = len(plain.evidence) > 1.1 * len(np.unique(plain.evidence.groups))
    outcomes, cascades = defaultdict(list), []

    def trial(condition, traffic, *, draw=singly, then_down=None, **options):
        replay = Replay(Training(draw(traffic.evidence, rng), votes.scope(**options)), traffic)
        served = replay.serve(max_error)
        outcomes[condition].append(
            outcome(traffic.evidence, served.forecasts.leaning, served.decided)
        )
        if then_down and len(traffic.evidence.names) > 1:
            short = replay.serve(max_error, down=strongest)
            outcomes[then_down].append(
                outcome(traffic.evidence, short.forecasts.leaning, short.decided)
            )
        return replay, served

    for _ in range(draws):
        replay, served = trial("as labelled", plain, then_down="strongest judge down")
        if votes.task != "score":
            asked, verdicts = (part[served.usual] for part in replay.cascade(max_error))
            heard = plain.evidence.take(served.usual)
            outcomes["cascade"].append(outcome(heard, verdicts, ~np.isnan(verdicts)))
            full = np.where(served.decided, served.forecasts.leaning, np.nan)[served.usual]
            if served.decided.any():
                cascades.append((asked.mean(), np.array_equal(full, verdicts, equal_nan=True)))
        trial("exact split", plain, method="split")
        if len(with_ties.evidence) > len(plain.evidence):
            trial("tie labels kept", with_ties)
        if is_grouped:
            trial("whole groups drawn", plain, draw=by_group)
        if few:
            trial("three chosen seats", few, then_down="three chosen, strongest down")
            trial(
                "three rotating seats",
                few,
                then_down="rotating, strongest down",
                seating="rotating",
            )
    return {name: np.array(rows) for name, rows in outcomes.items()}, np.array(cascades)


def score_draws(votes, draws, rng):
    """Fit to whole groups of labels, and score the other groups."""
    evidence = votes.evidence()
    width = evidence.scoring.high - evidence.scoring.low
    mean = joint_vote(evidence, np.ones(len(evidence.names), dtype=bool)).score
    errors, rows = defaultdict(list), []
    for _ in range(draws):
        groups = rng.permutation(np.unique(evidence.groups))
        enough = np.cumsum(np.bincount(evidence.groups)[groups]).searchsorted(SCORE_LABELS) + 1
        train = np.isin(evidence.groups, groups[: min(enough, len(groups) // 2)])
        training, test = Training(evidence.take(train), votes.scope()), evidence.take(~train)
        trial = try_seating(training, training.usual)
        said = _forecast(training, trial.model, test).score
        guesses = {"fitted": said, "mean": mean[~train], "constant": evidence.labels[train].mean()}
        for name, guess in guesses.items():
            errors[name].append(np.sqrt(np.nanmean(np.square(guess - test.labels))) * width)
        band = np.searchsorted([b.start for b in trial.bands], said, side="right") - 1
        reach = np.array([b.reach for b in trial.bands])[band] * deviation(said)
        spans = (np.minimum(said + reach, 1) - np.maximum(said - reach, 0)) * width
        rows.append(np.column_stack([said, np.abs(said - test.labels) <= reach, spans]))
    rows = np.vstack(rows)
    rows = rows[~np.isnan(rows[:, 0])]
    band = np.searchsorted(SCORE_BANDS, rows[:, 0], side="right") - 1
    by_band = {start: rows[band == index, 1:] for index, start in enumerate(SCORE_BANDS)}
    return {name: np.mean(values) for name, values in errors.items()}, by_band, rows[:, 1:]


def _rotates(votes):
    return len(votes.panel().pool) > SEATS


def without_ties(evidence):
    return evidence if evidence.scoring else evidence.take(evidence.labels != 0)


def credit_alone(evidence):
    """A judge is measured only on the items that it answered."""
    judges = np.arange(len(evidence.names))
    earned = [credit(evidence, joint_vote(evidence, judges == judge)) for judge in judges]
    return np.ma.array(earned, mask=evidence.failed.T)


def fit_and_forecast(train, test, scope):
    training = Training(train, scope, certifying=False)
    return _forecast(training, training.models(training.usual)[training.served], test)


def _forecast(training, model, test):
    seated = seating(test, training.ranking, absent=frozenset(), recusing=True)
    return model.forecast(Features(test, training.spans), seated, np.arange(len(test)))


def singly(evidence, rng):
    drawn = evidence.take(rng.integers(len(evidence), size=LABELS))
    return replace(drawn, groups=np.arange(LABELS))


def by_group(evidence, rng):
    names, members = np.unique(evidence.groups), []
    while sum(map(len, members)) < LABELS:
        members.append(np.flatnonzero(evidence.groups == rng.choice(names)))
    groups = np.repeat(np.arange(len(members)), list(map(len, members)))
    return replace(evidence.take(np.concatenate(members)), groups=groups)


def outcome(evidence, leaning, decided):
    wrong = decided & ~are_right(evidence, leaning)
    return decided.sum() / max(len(decided), 1), wrong.sum() / max(decided.sum(), 1)
