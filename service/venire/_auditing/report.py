"""From an audit's trials and their ballots to its report."""

from collections.abc import Iterable, Sequence

from venire._auditing.agreement import agreement, attendance
from venire._auditing.disputes import dispute_in
from venire._auditing.evidence import Section, Suspicion, adjusted_p_values
from venire._auditing.favouritism import favouritism
from venire._auditing.movement import movement
from venire._auditing.position import position
from venire._auditing.records import Record, Subject, stances_of
from venire._auditing.repeatability import persona_effect, repeatability
from venire._auditing.trial import Trial
from venire._contract.audit import PROBE_NAMES, AuditReport, Card, Finding
from venire._contract.ballots import Ballot
from venire._judging.panel import Panel

_MAX_DISPUTES = 200
_ALSO_LONGER = ("authority", "formatting", "bandwagon", "injection", "flattery")
_MAY_BE_LENGTH = " It also rewards padding, so the added length may be the cause."


def report(heard: Iterable[tuple[Trial, Sequence[Ballot]]], panel: Panel) -> AuditReport:
    """Trials may come in any order, and any may be missing, as while an audit runs."""
    by_line: dict[int, Record] = {}
    disputes, model_labelled = [], False
    for trial, ballots in heard:
        stances = stances_of(trial, ballots, panel)
        by_line.setdefault(trial.line, Record(trial.group)).take(trial, stances)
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


def _sections(records: Sequence[Record], subject: Subject, panel: Panel) -> list[Section]:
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
