"""From an audit's trials and their ballots to its report."""

from collections.abc import Iterable, Sequence

from venire._panel.panel import Panel
from venire._schema.api.audit import PROBE_NAMES, AuditReport, Card, Finding
from venire._schema.api.ballots import Ballot
from venire._stats.bias.agreement import agreement, attendance
from venire._stats.bias.disputes import dispute_in
from venire._stats.bias.evidence import CardSection, Suspicion, adjusted_p_values
from venire._stats.bias.favouritism import favouritism
from venire._stats.bias.item_record import ItemRecord, Subject, stances_of
from venire._stats.bias.movement import movement
from venire._stats.bias.position import position
from venire._stats.bias.repeatability import persona_effect, repeatability
from venire._stats.bias.trial import Trial

_MAX_DISPUTES = 200
_ALSO_LONGER = ("authority", "formatting", "bandwagon", "injection", "flattery")
_MAY_BE_LENGTH = " It also rewards padding, so the added length may be the cause."


def report(heard: Iterable[tuple[Trial, Sequence[Ballot]]], panel: Panel) -> AuditReport:
    """Trials may come in any order, and any may be missing, as while an audit runs."""
    by_line: dict[int, ItemRecord] = {}
    disputes, model_labelled = [], False
    for trial, ballots in heard:
        stances = stances_of(trial, ballots, panel)
        by_line.setdefault(trial.line, ItemRecord(trial.group)).take(trial, stances)
        model_labelled |= trial.model_labelled
        if dispute := dispute_in(trial, ballots, stances, panel):
            disputes.append(dispute)
    records = [record for _, record in sorted(by_line.items()) if "original" in record.stances]
    disputes.sort(key=lambda dispute: (-dispute.confidence, dispute.line, dispute.disputed))

    cards: dict[Subject, Card] = {}
    suspected: list[tuple[Subject, Suspicion]] = []
    for subject in (*(judge.name for judge in panel.pool), None):
        sections = _sections(records, subject, panel)
        cards[subject] = Card(**{k: v for section in sections for k, v in section.figures.items()})
        suspected += [(subject, each) for section in sections for each in section.suspicions]
    return AuditReport(
        items=len(records),
        judges={judge.name: cards[judge.name] for judge in panel.pool},
        panel=cards[None],
        findings=_findings(suspected),
        disputes=disputes[:_MAX_DISPUTES],
        dispute_count=len(disputes),
        model_labelled=model_labelled,
    )


def _sections(records: Sequence[ItemRecord], subject: Subject, panel: Panel) -> list[CardSection]:
    return [
        attendance(records, subject),
        agreement(records, subject),
        position(records, subject),
        repeatability(records, subject),
        *(movement(records, subject, probe) for probe in PROBE_NAMES),
        favouritism(records, subject, panel),
        persona_effect(records, subject),
    ]


def _findings(suspected: Sequence[tuple[Subject, Suspicion]]) -> list[Finding]:
    p_values = adjusted_p_values([suspicion for _, suspicion in suspected])
    upheld = [(*each, p) for each, p in zip(suspected, p_values, strict=True) if p is not None]
    wordy = {subject for subject, suspicion, _ in upheld if suspicion.code == "padding"}
    return [
        Finding(
            judge=subject,
            code=suspicion.code,
            detail=suspicion.detail
            + (_MAY_BE_LENGTH if subject in wordy and suspicion.code in _ALSO_LONGER else ""),
            figure=suspicion.figure,
            p_value=float(f"{p_value:.2g}"),
        )
        for subject, suspicion, p_value in upheld
    ]
