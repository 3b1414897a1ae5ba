"""Labels, fits and versions as stored and served. `venire._calibration` does the fitting."""

from venire._calibrations.calibrations import Calibrations
from venire._calibrations.census import Census
from venire._calibrations.drift.gallery import Gallery
from venire._calibrations.drift.lookout import Lookout
from venire._calibrations.drift.rounds import DRIFT, Rounds
from venire._calibrations.drift.watches import Watches
from venire._calibrations.fits import FIT, Fits
from venire._calibrations.fitting import Fitting
from venire._calibrations.pool import Pool
from venire._calibrations.review.desk import Desk
from venire._calibrations.review.queue import ReviewStore
from venire._calibrations.review.sampler import Sampler
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Shelf

__all__ = [
    "DRIFT",
    "FIT",
    "Calibrations",
    "Census",
    "Desk",
    "Fits",
    "Fitting",
    "Gallery",
    "Lookout",
    "Pool",
    "ReviewStore",
    "Rounds",
    "Sampler",
    "Serving",
    "Shelf",
    "Watches",
]
