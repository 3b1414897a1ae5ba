"""The one error of making a local judge ready."""

from venire._errors import VenireError


class LoadError(VenireError):
    """A model could not be downloaded, converted or started. Names the cause and the mend."""
