"""Backups of all that a tenant's calibrations hold, and merging one back in."""
