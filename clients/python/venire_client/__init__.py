"""A client for Venire, which judges model output with a panel of models.

Replies and request options are in `venire_client.types`, and adapters for other tools in
`venire_client.integrations`.
"""

from venire_client._clients import AsyncClient, Client
from venire_client._errors import (
    AbstainedError,
    AccessError,
    InvalidRequestError,
    NotFoundError,
    PanelError,
    ProblemError,
    RateLimitError,
    UnavailableError,
    UnfinishedError,
    UnreachableError,
    UnreadableReplyError,
    VenireError,
)
from venire_client._outcomes import BatchResult, Evaluation
from venire_client._retries import Retries
from venire_client._uploads import DataFile

__all__ = [
    "AbstainedError",
    "AccessError",
    "AsyncClient",
    "BatchResult",
    "Client",
    "DataFile",
    "Evaluation",
    "InvalidRequestError",
    "NotFoundError",
    "PanelError",
    "ProblemError",
    "RateLimitError",
    "Retries",
    "UnavailableError",
    "UnfinishedError",
    "UnreachableError",
    "UnreadableReplyError",
    "VenireError",
]
