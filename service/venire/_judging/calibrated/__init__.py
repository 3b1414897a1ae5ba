"""Serves a fitted calibration, in plain Python. `venire._calibration` fits one."""
