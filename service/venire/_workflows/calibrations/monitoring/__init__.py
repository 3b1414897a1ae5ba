"""Monitors stored calibrations for drift. `venire._stats.drift` does the statistics."""
