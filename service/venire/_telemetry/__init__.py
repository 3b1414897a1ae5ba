"""Logs, metrics and spans. No caller text and no key ever gets here."""
