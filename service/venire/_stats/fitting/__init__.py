"""Fits a calibration to labels, as pure functions. `venire._panel.calibrated` serves it.

These modules load NumPy and SciPy, so import them when a fit is first asked for, and run
`fit.fit` off the event loop.
"""
