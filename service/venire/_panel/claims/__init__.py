"""Checking an answer claim by claim: its sentences, their evidence and their tally."""
