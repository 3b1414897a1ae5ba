"""Keeps some of a calibration's traffic for a person to label."""
