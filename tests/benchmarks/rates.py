"""Do 95% intervals hold the true pass rate? Replays the recorded votes on TriviaQA.

    python -m tests.benchmarks.rates --data DIR

The whole file is the population, and its share of passing labels is the truth. Each draw takes
200 labelled rows and 2,000 unlabelled ones, with replacement.
"""

import argparse
from collections import defaultdict
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from tests.benchmarks.recorded import add_data_option, read_recorded
from venire._schema.api.rates import JudgedCounts, LabelledCounts, RatesRequest
from venire._stats.rates.correction import correct_rate
from venire._stats.rates.rate import estimate_rate
from venire._stats.rates.rows import ReportRow

LABELS = 200
VERDICTS = 2000
WORDS = {True: "pass", False: "fail"}


def rows_of(items, judge):
    """Return labelled rows, as a panel of this one judge would leave them."""
    rows = []
    for line, item in enumerate(items, 1):
        (said,) = (vote.verdict for vote in item.votes if vote.judge == judge)
        row = ReportRow(
            line=line, task="check", group=item.group, label=WORDS[item.gold], random_label=True
        )
        if said is None:
            rows.append(replace(row, status="failed"))
        else:
            rows.append(replace(row, status="decided", verdict=WORDS[said], score=float(said)))
    return rows


def choose_judges(rows_by_judge):
    """Good and middling have the best and the median accuracy; lenient passes the most rows."""
    by_accuracy = sorted(
        rows_by_judge, key=lambda name: sum(row.verdict == row.label for row in rows_by_judge[name])
    )
    lenient = max(
        rows_by_judge, key=lambda name: sum(row.verdict == "pass" for row in rows_by_judge[name])
    )
    return {
        "good": by_accuracy[-1],
        "middling": by_accuracy[len(by_accuracy) // 2],
        "lenient": lenient,
    }


def unlabelled(rows):
    return [replace(row, label=None, random_label=False) for row in rows]


def ungrouped(rows):
    return [replace(row, group=None) for row in rows]


def interval_of(rows):
    return estimate_rate(rows, rows[0].measure, 0.95).interval


def interval_from_counts(labelled, judged):
    def count(label, verdict):
        return sum(row.label == label and row.verdict == verdict for row in labelled)

    verdicts = [row.verdict for row in judged if row.verdict]
    request = RatesRequest(
        JudgedCounts(verdicts.count("pass"), len(verdicts)),
        LabelledCounts(
            tp=count("pass", "pass"),
            fn=count("pass", "fail"),
            tn=count("fail", "fail"),
            fp=count("fail", "pass"),
        ),
    )
    return correct_rate(request).interval


def draw_rows(rows, draws, random):
    with_labels = ungrouped(rows)
    without = unlabelled(with_labels)
    for _ in range(draws):
        labelled = [with_labels[index] for index in random.integers(len(rows), size=LABELS)]
        judged = [without[index] for index in random.integers(len(rows), size=VERDICTS)]
        yield {
            "corrected": interval_of(labelled + judged),
            "labels alone": interval_of(labelled),
            "from counts": interval_from_counts(labelled, judged),
            "naive": interval_of(judged),
        }


def draw_groups(rows, draws, random):
    members = defaultdict(list)
    for row in rows:
        members[row.group].append(row)
    groups = list(members.values())

    def take(size, prefix):
        chosen = random.integers(len(groups), size=round(size * len(groups) / len(rows)))
        return [
            replace(row, group=f"{prefix}{turn}")
            for turn, index in enumerate(chosen)
            for row in groups[index]
        ]

    for _ in range(draws):
        labelled, judged = take(LABELS, "labelled"), unlabelled(take(VERDICTS, "judged"))
        yield {
            "corrected": interval_of(labelled + judged),
            "labels alone": interval_of(labelled),
            "corrected, groups not given": interval_of(ungrouped(labelled + judged)),
        }


def summarise(intervals, truth):
    held = fmean(low <= truth <= high for low, high in intervals)
    return f"{held:.1%}, {fmean(high - low for low, high in intervals):.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_option(parser)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    items = read_recorded(options.data, "triviaqa")
    truth = fmean(item.gold for item in items)
    rows_by_judge = {vote.judge: rows_of(items, vote.judge) for vote in items[0].votes}
    judges = choose_judges(rows_by_judge)
    print(f"True pass rate {truth:.3f}. Cells: draws that held it, mean width.")
    for title, draw in (("Rows drawn singly", draw_rows), ("Whole groups drawn", draw_groups)):
        print(f"\n{title}")
        for role, judge in judges.items():
            rows = rows_by_judge[judge]
            drawn = list(draw(rows, options.draws, np.random.default_rng(options.seed)))
            raw = estimate_rate(rows, rows[0].measure, 0.95).raw
            print(f"  {role}: {judge}, raw rate {raw:.3f}")
            for method in drawn[0]:
                print(f"    {method:28} {summarise([each[method] for each in drawn], truth)}")


if __name__ == "__main__":
    main()
