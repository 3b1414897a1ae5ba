"""One queue for all background work. A kind of job says how to handle a row; this does the rest."""

from venire._jobs.archive import Archive, erase_every_job
from venire._jobs.draft import Draft
from venire._jobs.job import FAILED, Job, Kind, Outcome, Row, Setback
from venire._jobs.worker import Worker

__all__ = [
    "FAILED",
    "Archive",
    "Draft",
    "Job",
    "Kind",
    "Outcome",
    "Row",
    "Setback",
    "Worker",
    "erase_every_job",
]
