"""Resolves the config file and the environment into all that a service needs to start."""

from venire._service.settings.settings import Settings, load_settings

__all__ = ["Settings", "load_settings"]
