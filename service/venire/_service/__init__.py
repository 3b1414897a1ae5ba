"""Builds a running Venire from its settings."""
