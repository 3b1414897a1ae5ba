"""One queue for all background work. A kind of job says how to handle a row; this does the rest."""

from venire._workflows.jobs.draft import Draft
from venire._workflows.jobs.job import FAILED, Job, JobHandler, Outcome, RetryableFailure, Row
from venire._workflows.jobs.retries import is_last_attempt
from venire._workflows.jobs.store import JobStore, erase_every_job
from venire._workflows.jobs.worker import Worker

__all__ = [
    "FAILED",
    "Draft",
    "Job",
    "JobHandler",
    "JobStore",
    "Outcome",
    "RetryableFailure",
    "Row",
    "Worker",
    "erase_every_job",
    "is_last_attempt",
]
