"""Batches: uploads of evaluation requests, judged as jobs on the queue."""

from venire._workflows.batches.batch_job import BatchJob
from venire._workflows.batches.batches import BATCH, Batches

__all__ = ["BATCH", "BatchJob", "Batches"]
