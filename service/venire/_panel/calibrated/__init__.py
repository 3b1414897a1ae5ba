"""Serves a fitted calibration, in plain Python. `venire._stats.fitting` fits one."""
