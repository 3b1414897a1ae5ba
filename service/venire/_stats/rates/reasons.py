"""What the judges said of the rows that changed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from venire._panel.ballot_text import describe_ballot
from venire._schema.api.ballots import VoteBallot
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.report import ChangedRow, Difference, PairedFigures

Reasons = Mapping[str | None, list[str]]  # by criterion; under None without a checklist

_MAX_EXPLAINED = 100
_MAX_CHARACTERS = 600


def reasons_in(evaluation: Evaluation) -> Reasons:
    """What settled it comes first: a rule, the cause of an abstention, or the judges who won."""
    verdicts = {each.name: each.verdict for each in evaluation.checklist or ()}
    carried: dict[str | None, list[str]] = defaultdict(list)
    others: dict[str | None, list[str]] = defaultdict(list)
    if evaluation.abstention and not evaluation.checklist:
        carried[None].append(f"The panel abstained. {evaluation.abstention.detail}")
    for each in evaluation.checklist or ():
        if each.abstention:
            carried[each.name].append(
                f"The panel abstained on {each.name}. {each.abstention.detail}"
            )
        elif each.rule and each.detail:
            carried[each.name].append(f"The rule {each.name}: {each.detail}")
    for ballot in evaluation.ballots:
        name = ballot.criterion or None
        verdict = verdicts.get(name) if name else evaluation.verdict
        agrees = isinstance(ballot, VoteBallot) and ballot.verdict == verdict
        (carried if agrees else others)[name].append(describe_ballot(ballot))
    return {name: carried[name] + others[name] for name in [*carried, *others]}


def ids_to_explain(difference: Difference) -> set[str]:
    parts = (difference, *difference.criteria.values())
    return {row.custom_id for part in parts for row in _explained_rows(part)}


def with_reasons(
    difference: Difference, *, before: Mapping[str, Reasons], after: Mapping[str, Reasons]
) -> Difference:
    """`before` and `after` are by `custom_id`, and need hold only `ids_to_explain`."""
    moved_on = defaultdict(list)
    for name, part in difference.criteria.items():
        for row in (*part.worse, *part.better):
            moved_on[row.custom_id].append(name)

    def explained(row: ChangedRow, criterion: str | None) -> ChangedRow:
        names = [criterion] if criterion else moved_on.get(row.custom_id)
        old, new = (_chosen(side.get(row.custom_id, {}), names) for side in (before, after))
        return replace(row, before_reasons=old, after_reasons=new)

    def lists(part: PairedFigures, criterion: str | None) -> dict[str, list[ChangedRow]]:
        return {
            side: [explained(row, criterion) for row in rows[:_MAX_EXPLAINED]]
            + rows[_MAX_EXPLAINED:]
            for side, rows in (("worse", part.worse), ("better", part.better))
        }

    criteria = {n: replace(part, **lists(part, n)) for n, part in difference.criteria.items()}
    return replace(difference, criteria=criteria, **lists(difference, None))


def _explained_rows(part: PairedFigures) -> Iterator[ChangedRow]:
    yield from part.worse[:_MAX_EXPLAINED]
    yield from part.better[:_MAX_EXPLAINED]


def _chosen(reasons: Reasons, criteria: list[str] | None) -> list[str]:
    return [
        text if len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}…"
        for name in criteria or reasons
        for text in reasons.get(name, ())
    ]
