"""Hosted judge models, behind the `Model` seam.

`formats/` has the request and reply formats. `presets.toml` and `logins/` say where to call and
how to log in. `profiles.toml` says what a model accepts, and `prices.py` what it costs.
"""

from venire._judges.llm.hosted.default_pool import judges_from_environment
from venire._judges.llm.hosted.endpoint import Endpoint, resolve_endpoint
from venire._judges.llm.hosted.model import VendorModel
from venire._judges.llm.hosted.profiles import check_profiles
from venire._judges.llm.hosted.transport import open_transport

__all__ = [
    "Endpoint",
    "VendorModel",
    "check_profiles",
    "judges_from_environment",
    "open_transport",
    "resolve_endpoint",
]
