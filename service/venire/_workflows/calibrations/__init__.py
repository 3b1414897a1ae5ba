"""Labels, fits and versions as stored and served. `venire._stats.fitting` does the fitting."""

from venire._workflows.calibrations.backup.backups import Backups
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.calibrations import Calibrations
from venire._workflows.calibrations.fit_job import FitJob
from venire._workflows.calibrations.fit_service import FIT, FitService
from venire._workflows.calibrations.gauges import CalibrationGauges
from venire._workflows.calibrations.monitoring.check_job import DRIFT, DriftCheckJob
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.monitoring.scheduler import DriftScheduler
from venire._workflows.calibrations.monitoring.traffic_recorder import TrafficRecorder
from venire._workflows.calibrations.review.judging import REVIEW, ReviewJob
from venire._workflows.calibrations.review.queue import ReviewStore
from venire._workflows.calibrations.review.reviews import Reviews
from venire._workflows.calibrations.review.sampler import ReviewSampler
from venire._workflows.calibrations.review.supplies import Supplies
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.store import CalibrationStore

__all__ = [
    "DRIFT",
    "FIT",
    "REVIEW",
    "Backups",
    "CalibrationCache",
    "CalibrationGauges",
    "CalibrationStore",
    "Calibrations",
    "DriftCheckJob",
    "DriftScheduler",
    "DriftStore",
    "FitJob",
    "FitService",
    "ReviewJob",
    "ReviewSampler",
    "ReviewStore",
    "Reviews",
    "StalenessChecker",
    "Supplies",
    "TrafficRecorder",
]
