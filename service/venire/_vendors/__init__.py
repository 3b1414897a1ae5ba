"""Hosted judge models, behind the `Model` seam.

Three questions have three homes: how to speak (`wires/`), where to call and how to log in
(`presets.toml`, `logins/`), and what a model accepts and costs (`profiles.toml`, `prices.toml`).
"""

from venire._vendors.default_pool import judges_from_environment
from venire._vendors.endpoint import Endpoint, resolve_endpoint
from venire._vendors.model import VendorModel
from venire._vendors.profiles import check_profiles
from venire._vendors.transport import open_transport

__all__ = [
    "Endpoint",
    "VendorModel",
    "check_profiles",
    "judges_from_environment",
    "open_transport",
    "resolve_endpoint",
]
