"""Audits as jobs on the queue. `venire._auditing` plans them and works out their figures."""

from venire._audits.audits import AUDIT, Audits
from venire._audits.trials import AuditTrials

__all__ = ["AUDIT", "AuditTrials", "Audits"]
