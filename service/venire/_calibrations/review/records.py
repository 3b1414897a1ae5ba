"""What is stored of an item under review."""

from datetime import datetime

from venire._calibrations.records import Record
from venire._contract.evaluation import Evaluation
from venire._contract.request import EvaluationRequest
from venire._contract.review import Reviewed


class Waiting(Record, frozen=True, kw_only=True):
    request: EvaluationRequest
    evaluation: Evaluation
    queued_at: datetime


class Answered(Record, frozen=True, kw_only=True):
    """Kept for a while, so that an answer can be repeated."""

    reviewed: Reviewed
