"""The error raised when a local judge cannot be loaded."""

from venire._schema.errors import VenireError


class LoadError(VenireError):
    """A model could not be downloaded, converted or started. Names the cause and the fix."""


class ChildDiedError(LoadError):
    """A child process ended without saying why."""
