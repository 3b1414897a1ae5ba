"""Resolves the config file and the environment into all that a service needs to start."""

from venire._settings.judges import JudgeSetup
from venire._settings.settings import Settings, load_settings

__all__ = ["JudgeSetup", "Settings", "load_settings"]
