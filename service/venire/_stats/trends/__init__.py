"""Figures over live traffic, from sums that can be added and taken away again.

`facts`, `summary` and `coverage` are light. `rate` and `trend` load NumPy and SciPy.
"""
