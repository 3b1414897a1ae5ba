"""Drives the pure judging loop with real calls, caches, clocks and limits."""
