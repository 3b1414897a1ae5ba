"""Whether this replica should be given work. Vendors and Redis have no say in it."""

import asyncio

from venire._judges.llm.local import LocalModels
from venire._schema.errors import ProblemError

_WARM_UP_RETRY_SECONDS = 5


class Readiness:
    def __init__(self, local_models: LocalModels, loading: asyncio.Task[None] | None) -> None:
        self.local_models = local_models
        self._loading = loading
        self.stopping = asyncio.Event()

    @property
    def is_loading(self) -> bool:
        return self._loading is not None and not self._loading.done()

    async def wait_until_warm(self) -> None:
        """Raise `LoadError` where a local model cannot be had."""
        if self._loading:
            await asyncio.shield(self._loading)

    def require_warm(self) -> None:
        loading = self._loading
        if loading and (not loading.done() or loading.cancelled() or loading.exception()):
            raise ProblemError(
                "warming_up",
                f"The local judges are not ready yet: {self.local_models.progress}.",
                retry_after_seconds=_WARM_UP_RETRY_SECONDS,
            )

    def require_ready(self) -> None:
        if self.stopping.is_set():
            raise ProblemError("shutting_down", "This replica is draining.")
        self.require_warm()
