"""Labels, fits and versions as stored and served. `venire._calibration` does the fitting."""

from venire._calibrations.calibrations import Calibrations
from venire._calibrations.census import Census
from venire._calibrations.fits import FIT, Fits
from venire._calibrations.fitting import Fitting
from venire._calibrations.pool import Pool
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Shelf

__all__ = ["FIT", "Calibrations", "Census", "Fits", "Fitting", "Pool", "Serving", "Shelf"]
