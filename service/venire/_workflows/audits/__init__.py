"""Audits as jobs on the queue. `venire._stats.bias` plans them and works out their figures."""

from venire._workflows.audits.audit_job import AuditJob
from venire._workflows.audits.audits import AUDIT, Audits

__all__ = ["AUDIT", "AuditJob", "Audits"]
