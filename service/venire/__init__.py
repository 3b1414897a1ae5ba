"""Venire judges model output with a panel of models, and abstains when it is not sure.

Its public surface is the `venire` command and the HTTP API. Every module in here is private.
"""

__all__ = ["__version__"]

__version__ = "0.1.0"
