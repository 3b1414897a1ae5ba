"""Tells when a calibration no longer does as well as it did on its fit, as pure functions.

Plain Python throughout: a replica that never fits never loads NumPy.
"""
