"""Trains judges on files of human labels, and certifies them alone and in front of a panel.

    OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.trained --data DIR --work DIR [--encoder]

Whole groups give 2,000 rows to train on, and the other groups are the traffic. Each draw fits to
500 labels of the traffic, and serves all of it. The panel is simulated. Finished steps are kept in
`--work`, and are not run again.
"""

import argparse
import asyncio
import gzip
import json
import os
import resource
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from tests.benchmarks.calibration_draws import outcome
from tests.benchmarks.calibration_replay import Replay, Traffic
from tests.benchmarks.recorded import add_data_option
from tests.support.service import run_venire
from tests.support.training import json_lines, seat
from venire import Venire
from venire._panel.case import open_case
from venire._panel.item.learnt import Learnt
from venire._panel.panel import JudgeInfo, Panel
from venire._schema.api.batch import BatchRow
from venire._schema.api.calibration import Scope
from venire._schema.api.evaluation import Evaluation
from venire._stats.fitting.evidence import LabelledCase, gather
from venire._stats.fitting.pools import train
from venire._stats.fitting.spending import Prices

TRAINING_ROWS, MOST_TRAFFIC, LABELS, MAX_ERROR = 2000, 3000, 500, 0.05
SIMULATED = ("first", "second", "third")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--work", type=Path, required=True, metavar="DIR")
    parser.add_argument("--files", nargs="+", default=["evouna_nq", "begin_wow"])
    parser.add_argument("--encoder", action="store_true", help="fine-tune too")
    parser.add_argument("--minutes", default="7", help="raise it on a busy machine")
    parser.add_argument("--sources", nargs="+", default=["labels", "verdicts"])
    parser.add_argument("--draws", type=int, default=200)
    options = parser.parse_args()
    for name in options.files:
        (folder := options.work / name).mkdir(parents=True, exist_ok=True)
        taught, traffic = split(options.data / f"{name}.jsonl.gz")
        panel = simulated_panel(taught + traffic)
        heard = judged(traffic, panel, folder / "traffic.panel.jsonl")
        print(f"\n{name}: {len(traffic)} rows of traffic")
        commoner = max(np.mean([row["label"] == x for row in traffic]) for x in ("pass", "fail"))
        print(f"  constant guess {commoner:.1%}; simulated panel {accuracy(traffic, heard):.1%}")
        certify("the panel", traffic, [heard], options.draws)
        certify("the panel, early stop", traffic, [heard], options.draws, early_stop=True)
        for source in options.sources:
            rows = taught if source == "labels" else with_verdicts(taught, panel, folder)
            out = folder / f"{source}-{'encoder' if options.encoder else 'quick'}"
            train_on(rows, out, ["--minutes", options.minutes] if options.encoder else ["--quick"])
            own = judged(traffic, seat(out), out.with_suffix(".traffic.jsonl"))
            print(f"  {out.name}: {accuracy(traffic, own):.1%} right on the traffic")
            certify("alone", traffic, [own], options.draws)
            certify("alone, labels by group", traffic, [own], options.draws, by_group=True)
            certify("in front of the panel", traffic, [own, heard], options.draws, early_stop=True)


def split(path):
    with gzip.open(path) as lines:
        rows = list(map(json.loads, lines))
    groups = sorted({row["group"] for row in rows})
    Random(0).shuffle(groups)
    place = {group: at for at, group in enumerate(groups)}
    rows.sort(key=lambda row: place[row["group"]])
    taught = rows[:TRAINING_ROWS]
    return taught, [r for r in rows[TRAINING_ROWS:] if r["group"] != taught[-1]["group"]][
        :MOST_TRAFFIC
    ]


def request(row):
    return {k: v for k, v in row.items() if k not in ("custom_id", "label", "group")}


def simulated_panel(rows):
    """Each is right nine times in ten. They share most of their noise, and so err together."""

    def key(asked):
        return json.dumps([asked["input"], asked["candidates"], asked.get("context") or ""])

    def judge(name):
        def vote(asked):
            label = labels[asked["input"], asked["candidates"][0]["output"]]
            shared, own = (Random(seed + key(asked)).gauss() for seed in ("", name))
            lead = 1.65 + shared + 0.8 * own
            verdict = label if lead > 0 else {"pass": "fail", "fail": "pass"}[label]
            return {"verdict": verdict, "confidence": 5 * round(20 / (1 + np.exp(-abs(lead))))}

        return vote

    labels = {(row["input"], row["candidates"][0]["output"]): row["label"] for row in rows}
    return {name: judge(name) for name in SIMULATED}


def judged(rows, judges, saved):
    async def evaluate():
        async with Venire(judges=judges) as venire:
            pieces = (map(request, rows[at : at + 32]) for at in range(0, len(rows), 32))
            return [e for p in pieces for e in await asyncio.gather(*map(venire.evaluate, p))]

    if not saved.exists():
        saved.write_bytes(msgspec.json.Encoder().encode_lines(asyncio.run(evaluate())))
    return msgspec.json.Decoder(Evaluation).decode_lines(saved.read_bytes())


def with_verdicts(rows, panel, folder):
    """The lines of `venire judge --output`, with no label."""
    evaluations = msgspec.to_builtins(judged(rows, panel, folder / "training.panel.jsonl"))
    return [
        {"line": line, "custom_id": row["custom_id"], "evaluation": evaluation}
        | {"request": request(row) | {"group": row["group"]}}
        for line, (row, evaluation) in enumerate(zip(rows, evaluations, strict=True), 1)
    ]


def train_on(rows, out, flags):
    if not (log := out.with_suffix(".txt")).exists():
        (file := out.with_suffix(".jsonl")).write_text(json_lines(rows))
        began, spent = time.monotonic(), children_cpu_seconds()
        done = run_venire(out.parent, "train", file, "--out", out, *flags, check=True)
        cost = f"{time.monotonic() - began:.0f} s, {children_cpu_seconds() - spent:.0f} CPU s"
        log.write_text(f"{done.stdout}Trained in {cost}, at a load of {os.getloadavg()[1]:.1f}\n")
    print("", *log.read_text().splitlines(), sep="\n    ")


def children_cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def accuracy(rows, evaluations):
    said = (each.verdict or each.abstention.leaning for each in evaluations)
    return np.mean([row["label"] == verdict for row, verdict in zip(rows, said, strict=True)])


def certify(title, rows, sides, draws, *, by_group=False, **scope):
    """`sides` has the evaluations of the trained judge, of the panel, or of both."""
    ballots = [[b for each in its for b in each.ballots] for its in zip(*sides, strict=True)]
    nothing = Learnt(frozenset(), frozenset())
    pool = tuple(
        JudgeInfo(name=n, model=n, families=frozenset(), learnt=None if n in SIMULATED else nothing)
        for n in sorted(ballot.judge for ballot in ballots[0])
    )
    panel = Panel(name="default", pool=pool, seats=len(pool), quorum=len(pool) // 2 + 1)
    cases = [
        LabelledCase(
            case=open_case(msgspec.convert(row, BatchRow), panel),
            ballots=its,
            label=row["label"],
            group=row["group"],
        )
        for row, its in zip(rows, ballots, strict=True)
    ]
    traffic, rng = Traffic(evidence := gather(cases, panel)), np.random.default_rng(0)
    is_paid = np.isin(evidence.names, SIMULATED)
    prices, found = Prices(is_paid.astype(float).tolist(), [None] * len(pool)), []
    for _ in range(draws):
        training, _ = train(drawn(evidence, rng, by_group), Scope(task="check", **scope), prices)
        served = Replay(training, traffic).serve(MAX_ERROR)
        decided, error = outcome(evidence, served.forecasts.leaning, served.decided)
        calls = served.asked[:, is_paid].sum() / len(rows) / len(SIMULATED) if decided else np.nan
        found.append((decided, error > MAX_ERROR, decided > 0, calls))
    told = "decided {:.1%}, over {:.1%}, certified {:.1%}, of the panel's calls {:.1%}"
    print(f"    {title:<24}", told.format(*np.nanmean(found, axis=0)), flush=True)


def drawn(evidence, rng, by_group):
    """With replacement, as from endless traffic. Each draw is an item or a group of its own."""
    if not by_group:
        labels = evidence.take(rng.integers(len(evidence), size=LABELS))
        return replace(labels, groups=np.arange(LABELS), items=np.arange(LABELS))
    groups = rng.choice(np.unique(evidence.groups), LABELS)
    members = [np.flatnonzero(evidence.groups == group) for group in groups]
    labels = evidence.take(np.concatenate(members)[:LABELS])
    own = np.repeat(np.arange(LABELS), list(map(len, members)))[:LABELS]
    return replace(labels, groups=own, items=np.arange(LABELS))


if __name__ == "__main__":
    main()
