"""The console's files. It runs in the browser, and knows the service only by its public API."""

from venire._http.console.assets import Asset, read_assets

__all__ = ["Asset", "read_assets"]
