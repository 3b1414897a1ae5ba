"""Measures calibration on recorded votes, against its targets.

    OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.calibration --data DIR

Every file gets the same defaults. The tables below hold only what is asked of each.
"""

import argparse
import time
from itertools import cycle, islice
from math import sqrt

import numpy as np
from msgspec import structs

from tests.benchmarks.calibration_draws import (
    LABELS,
    SCORE_LABELS,
    guarantee_draws,
    half_splits,
    score_draws,
)
from tests.benchmarks.calibration_votes import read_votes
from tests.benchmarks.recorded import add_data_option
from venire._panel.calibrated.scope import within_scope
from venire._panel.case import open_case
from venire._panel.deliberation import Ask, Call, deliberate
from venire._stats.fitting.fit import fit
from venire._stats.fitting.self_preference import self_preference_of

ACCURACY = {"llmbar": 88, "prd_vicuna80": 79.5, "rewardbench2": 93, "triviaqa": 93}
DECIDED = {"llmbar": 80, "rewardbench2": 82, "triviaqa": 75, "mtbench_conf": 58}
CALIBRATION_ERROR = {"rewardbench2": 0.03, "triviaqa": 0.03}
MAX_ERROR = {
    "llmbar": 0.10,
    "rewardbench2": 0.05,
    "triviaqa": 0.05,
    "play_favorites": 0.05,
    "persona/empathic": 0.20,
    "persona/prism_full": 0.20,
}
HOPELESS = {"persona/empathic"}
LARGE_FIT = 10_000


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_option(parser)
    parser.add_argument("files", nargs="*", help="names without .jsonl.gz; default: all")
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--splits", type=int, default=100)
    parser.add_argument("--max-error", type=float, default=0.15, help="where a file has no target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--speed", action="store_true", help="time fitting and serving instead")
    options = parser.parse_args()
    for votes in read_votes(options.data, options.files):
        print(f"\n{votes.name}: {len(votes.items)} items, {len(votes.panel().pool)} judges")
        rng = np.random.default_rng(options.seed)
        max_error = MAX_ERROR.get(votes.name, options.max_error)
        if options.speed:
            show_speed(votes, max_error)
            continue
        (show_scores if votes.task == "score" else show_accuracy)(votes, options.splits, rng)
        show_guarantee(votes, max_error, options.draws, rng)
        if votes.name in HOPELESS:
            show_refusal(votes, max_error)
        if votes.has_authors:
            show_self_preference(votes)


def show(figure, value, target=None, *, met=None):
    verdict = "" if target is None else f"{'met' if met else 'MISSED'}: {target}"
    print(f"  {figure:<49} {value:<29} {verdict}".rstrip(), flush=True)


def show_accuracy(votes, splits, rng):
    figures = half_splits(votes, splits, rng)
    fitted, majority, best = (100 * figures[k] for k in ("fitted", "majority", "best judge"))
    floor = max(majority - 1, best - 1, ACCURACY.get(votes.name, 0))
    show("accuracy %: majority, best judge", f"{majority:.1f}, {best:.1f}")
    show("accuracy %: fitted, whole pool", f"{fitted:.1f}", f"≥ {floor:.1f}", met=fitted >= floor)
    if "chosen" in figures:
        chosen, rotating = 100 * figures["chosen"], 100 * figures["rotating"]
        show("accuracy %: three seats chosen, rotating", f"{chosen:.1f}, {rotating:.1f}")
    error, most = figures["calibration error"], CALIBRATION_ERROR.get(votes.name)
    show("calibration error", f"{error:.3f}", most and f"≤ {most}", met=most and error <= most)


def show_guarantee(votes, max_error, draws, rng):
    outcomes, cascades = guarantee_draws(votes, max_error, draws, rng)
    allowed = 10 + 200 * sqrt(0.1 * 0.9 / draws)  # two standard errors
    print(f"  max_error {max_error:g}, {draws} draws of {LABELS} labels")
    for condition, rows in outcomes.items():
        decided, over = 100 * rows[:, 0].mean(), 100 * (rows[:, 1] > max_error).mean()
        value = f"{decided:5.1f}% decided, {over:4.1f}% over"
        show(f"  {condition}", value, f"≤ 10% over ({allowed:.1f} by chance)", met=over <= allowed)
    decided = 100 * outcomes["as labelled"][:, 0].mean()
    if least := DECIDED.get(votes.name):
        show("decided %", f"{decided:.1f}", f"≥ {least}", met=decided >= least)
    if votes.name in HOPELESS:
        show("decided %", f"{decided:.1f}", "≤ 5", met=decided <= 5)
    if len(cascades) and len(votes.panel().pool) > 1:
        calls, same = 100 * cascades.mean(axis=0)
        show("cascade: draws with all the same decisions %", f"{same:.1f}", "100", met=same == 100)
        show("cascade: calls %", f"{calls:.1f}", "≤ 70", met=calls <= 70)


def show_scores(votes, draws, rng):
    errors, by_band, overall = score_draws(votes, draws, rng)
    fitted, mean, constant = errors["fitted"], errors["mean"], errors["constant"]
    target = f"below the panel's mean ({mean:.3f}) and a constant ({constant:.3f})"
    show(f"RMSE, {SCORE_LABELS} labels", f"{fitted:.3f}", target, met=fitted < min(mean, constant))
    low, high = votes.scale
    named = {f"scores from {low + start * (high - low):g}": rows for start, rows in by_band.items()}
    for name, rows in {"all scores": overall, **named}.items():
        if len(rows):
            (covered, width), share = rows.mean(axis=0), len(rows) / len(overall)
            value = f"covers {covered:.1%}, {width:.2f} wide"
            show(f"90% interval, {name} ({share:.1%})", value, "≥ 88%", met=covered >= 0.88)


def show_refusal(votes, max_error):
    calibration = fit_all(votes, votes.cases(authors=False))
    abstention = serve(
        votes, votes.items[0], calibration, max_error=max_error
    ).evaluation.abstention
    print(f"  says why: {abstention.reason}: {abstention.detail}" if abstention else "  decides")


def show_self_preference(votes):
    evidence = votes.evidence(authors=True)
    for index, judge in enumerate(evidence.names):
        if bias := self_preference_of(evidence, index):
            estimates = ((kind, e) for kind, e in structs.asdict(bias).items() if e)
            shown = [
                f"{k} {e.value:+.3f} ({e.interval[0]:+.3f}, {e.interval[1]:+.3f})"
                for k, e in estimates
            ]
            show(f"self-preference: {judge}", "; ".join(shown))


def show_speed(votes, max_error):
    repeated = islice(cycle(votes.cases(authors=False)), LARGE_FIT)
    cases = [structs.replace(c, group=str(row // 3)) for row, c in enumerate(repeated)]
    started = time.process_time()
    calibration = fit_all(votes, cases)
    seconds = time.process_time() - started
    show(f"CPU seconds to fit {LARGE_FIT} labels", f"{seconds:.1f}", "< 10", met=seconds < 10)
    items, spent = votes.items[:400], []
    for fitted, fields in ((None, {}), (calibration, {"max_error": max_error})):
        started = time.process_time()
        for item in items:
            serve(votes, item, fitted, **fields)
        spent.append(1000 * (time.process_time() - started) / len(items))
    show("CPU ms to deliberate: plain, calibrated", f"{spent[0]:.2f}, {spent[1]:.2f}")


def fit_all(votes, cases):
    panel = votes.panel()
    fingerprints = {judge.name: judge.model for judge in panel.pool}
    return fit(
        cases,
        name="c",
        version=1,
        scope=votes.scope(),
        panel=panel,
        fingerprints=fingerprints,
        prompt="p",
    )


def serve(votes, item, calibration, *, seats=None, **fields):
    request = within_scope(votes.request(item, authors=False, **fields), votes.scope())
    case = open_case(request, votes.panel(seats), calibration=calibration)
    recorded, ballots = {Call(b.judge, b.order): b for b in votes.ballots(item)}, {}
    while isinstance(step := deliberate(case, ballots), Ask):
        ballots |= {call: recorded[call] for call in step.calls}
    return step


if __name__ == "__main__":
    main()
