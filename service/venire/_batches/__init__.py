"""Batches: uploads of evaluation requests, judged as jobs on the queue."""

from venire._batches.batches import BATCH, Batches
from venire._batches.judging import BatchJudging

__all__ = ["BATCH", "BatchJudging", "Batches"]
