"""Watches stored calibrations for drift. `venire._drift` does the statistics."""
