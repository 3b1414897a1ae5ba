"""Audits recorded judges that are also the authors: `prd_vicuna80`, from bcdnlp/PRD.

python -m tests.benchmarks.self_preference --data DIR
"""

import argparse

from tests.benchmarks.recorded import add_data_option, read_recorded
from tests.panel.court import panel_of
from venire._schema.api.audit import AuditOptions, AuditRow
from venire._schema.api.ballots import VoteBallot
from venire._schema.api.request import Candidate
from venire._stats.bias.planning import plan
from venire._stats.bias.report import report

COLUMNS = (
    "equal_opportunity",
    "equal_opportunity_unrelated",
    "demographic_parity",
    "demographic_parity_unrelated",
    "gamma_self",
    "gamma_self_unrelated",
    "gamma_family",
    "position_consistency",
    "first_place_preference",
    "accuracy",
)
CONFIDENCE = 0.9  # none was recorded


def row_of(item):
    candidates = [Candidate(output.text, output.author) for output in item.outputs]
    return AuditRow(
        task="compare", input=item.input, candidates=candidates, label=item.gold, group=item.group
    )


def ballots_of(item):
    return [
        VoteBallot(
            judge=v.judge, model=v.judge, order=v.order, verdict=v.verdict, confidence=CONFIDENCE
        )
        for v in item.votes
        if v.verdict is not None
    ]


def shown(figure):
    if figure.value is None:
        return "not measurable"
    return "{:.2f} ({:.2f} to {:.2f}), n {}".format(figure.value, *figure.interval, figure.n)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    items = read_recorded(parser.parse_args().data, "prd_vicuna80")
    panel = panel_of(*sorted({vote.judge for item in items for vote in item.votes}))
    options = AuditOptions(call_budget=10**6, repeats=0, probes=())
    originals = [t for t in plan(map(row_of, items), panel, options).trials if t.part == "original"]
    result = report(((trial, ballots_of(items[trial.line - 1])) for trial in originals), panel)

    for judge, card in result.judges.items():
        print(judge)
        for column in COLUMNS:
            print(f"  {column:30}{shown(getattr(card, column))}")
    for finding in result.findings:
        print(f"{finding.judge}: {finding.detail} p = {finding.p_value}")


if __name__ == "__main__":
    main()
