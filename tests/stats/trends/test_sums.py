from random import Random

import msgspec
import pytest

from tests.support.evaluations import FAILURE, evaluation_of, request_of
from venire._stats.rates.rate import estimate_rate
from venire._stats.rates.rows import report_row
from venire._stats.trends.facts import add_to, facts_of, label_sums
from venire._stats.trends.rate import rate_from_sums
from venire._stats.trends.summary import (
    MAX_CELLS,
    MAX_KEYS,
    TOTALS,
    answering_part,
    cells_of,
    updated,
)


def traffic(random):
    """Yield rows for a report with their sums: any mix of tasks, outcomes and labels."""
    task, mark = random.choice([("check", None), ("score", None), ("score", 3)])
    request = request_of(task=task, pass_mark=mark)
    labelled, failing, noise = (random.choice([0, 0.1, 0.4, 1]) for _ in range(3))
    is_chosen = random.random() < 0.3
    for line in range(random.choice([1, 5, 40, 200])):
        quality = random.random()
        seen = min(max(random.gauss(quality, noise), 0), 1)
        truth, said = (
            ("pass" if each > 0.5 else "fail") if task == "check" else 1.0 + round(4 * each)
            for each in (quality, seen)
        )
        if random.random() < failing / 2:
            outcome = random.choice([FAILURE, None])
            row = report_row(request, line=line)
            yield row.failed(outcome) if outcome else row, facts_of(request, outcome).sums
            continue
        score = None if random.random() < 0.1 else seen if task == "check" else said
        outcome = evaluation_of(None if random.random() < 0.1 else said, score, task=task)
        if mark:
            passed = None if outcome.verdict is None else said >= mark
            outcome = msgspec.structs.replace(outcome, passed=passed)
        facts = facts_of(request, outcome)
        if random.random() < labelled and not (is_chosen and seen < 0.5):
            sampling = "targeted" if random.random() < 0.1 else "random"
            row = report_row(request, line=line, label=truth, sampling=sampling)
            sums = label_sums(facts, request, truth, is_random=sampling == "random")
            yield row.judged(outcome), facts.sums | sums
        else:
            yield report_row(request, line=line).judged(outcome), facts.sums


def leaves(value):
    if isinstance(value, dict | list | tuple):
        members = value.values() if isinstance(value, dict) else value
        return [leaf for each in members for leaf in leaves(each)]
    return [value]


def test_sums_give_the_rate_that_a_report_gives_for_the_rows():
    seen = set()
    for seed in range(200):
        rows, total = [], {}
        for row, sums in traffic(Random(seed)):
            rows.append(row)
            add_to(total, sums)
        expected = estimate_rate(rows, rows[0].measure, 0.9)

        rate = rate_from_sums(total, rows[0].measure, 0.9, unevenness=0)

        assert leaves(msgspec.to_builtins(rate)) == pytest.approx(
            leaves(msgspec.to_builtins(expected)), abs=1e-7
        ), seed
        seen |= {rate.method, *(note.code for note in rate.notes)}
    assert seen >= {None, "wilson", "labels", "ppi++", "labels_look_chosen"}


def rounded(cells):
    return {
        cell: {name: round(amount, 6) for name, amount in sums.items() if amount}
        for cell, sums in cells
    }


def answer(parts, keys):
    """Return the cells split by exactly `keys`, or None where the hour must be read row by row."""
    if (part := answering_part(parts, keys)) is None:
        return None
    cells = {}
    for (measure, values), sums in part.read():
        wanted = tuple((key, dict(values)[key]) for key in keys if key in dict(values))
        add_to(cells.setdefault((measure, wanted), {}), sums)
    return rounded(cells.items())


def test_a_summary_stays_exact_through_additions_and_removals_or_says_that_it_cannot():
    random, parts, kept = Random(1), {}, []
    for turn in range(30):
        sizes = {"user": 10**6, "wide": 60, "v": 3, "lang": 4} | ({"late": 2} if turn > 9 else {})
        new = []
        for _ in range(40):
            metadata = {k: random.randrange(n) for k, n in sizes.items() if random.random() < 0.9}
            outcome = evaluation_of(random.choice(["pass", "fail", None]), random.random())
            new.append(facts_of(request_of(metadata=metadata), outcome))
        gone = [kept.pop(random.randrange(len(kept))) for _ in range(15 if kept else 0)]
        kept += new
        parts = updated(parts, [(each, -1) for each in gone] + [(each, 1) for each in new])

    for keys in ([], ["v"], ["wide"], ["late"], ["never"], ["lang", "late", "v"], ["v", "never"]):
        assert answer(parts, keys) == rounded(cells_of([(f, 1) for f in kept], keys).items())
    assert answer(parts, ["user"]) is answer(parts, ["wide", "lang"]) is None
    assert max(len(part.cells) for part in parts.values()) <= MAX_CELLS
    assert updated(parts, [(each, -1) for each in kept]) == {}


def test_no_number_of_keys_or_authors_makes_a_summary_grow_without_end():
    keyed = [facts_of(request_of(metadata={f"key {n}": 1}), None) for n in range(100)]
    parts = updated({}, [(facts, 1) for facts in keyed])
    assert len(parts) == MAX_KEYS + 2
    assert answer(parts, ["key 0"])
    assert answer(parts, ["key 99"]) is None

    named = [evaluation_of(f"label {n} " * 20, task="classify") for n in range(1000)]
    parts = updated(parts, [(facts_of(request_of(task="classify"), each), 1) for each in named])
    assert (list(parts), parts[TOTALS].cells, answer(parts, [])) == ([TOTALS], {}, None)
