"""Trains a small judge on labels and verdicts. `_judges/trained` serves it.

Only `fine_tuning` needs PyTorch, and only `encoders` the rest of the extras.
"""
