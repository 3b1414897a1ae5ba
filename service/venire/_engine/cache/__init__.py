"""Caches for ballots and replies, and the merging of identical requests."""
