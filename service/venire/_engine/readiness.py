"""Whether this replica should be given work. Vendors and Redis have no say in it."""

import asyncio

from venire._errors import ProblemError
from venire._local import LocalModels

_WARM_UP_RETRY_SECONDS = 5


class Readiness:
    def __init__(self, local_models: LocalModels, loading: asyncio.Task[None] | None) -> None:
        self._local_models = local_models
        self._loading = loading
        self.stopping = asyncio.Event()

    async def wait_until_warm(self) -> None:
        """Raise `LoadError` where a local model cannot be had."""
        if self._loading:
            await asyncio.shield(self._loading)

    def require_warm(self) -> None:
        loading = self._loading
        if loading and (not loading.done() or loading.cancelled() or loading.exception()):
            raise ProblemError(
                "warming_up",
                f"The local judges are not ready yet: {self._local_models.progress}.",
                retry_after_seconds=_WARM_UP_RETRY_SECONDS,
            )

    def require_ready(self) -> None:
        if self.stopping.is_set():
            raise ProblemError("shutting_down", "This replica is draining.")
        self.require_warm()
