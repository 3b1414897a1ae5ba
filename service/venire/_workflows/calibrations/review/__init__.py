"""Keeps a caller's items, and some of a calibration's traffic, for people to label."""
