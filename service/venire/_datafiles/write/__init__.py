"""Writes a judged file's results: to the terminal, CSV, JSON Lines, JUnit XML and HTML."""
