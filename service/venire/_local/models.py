"""The local judges of one service, from first download to shutdown."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import structlog

from venire._config.schema import JudgeConfig
from venire._local.child import Report, spawn
from venire._local.cores import usable_cores
from venire._local.model import LocalModel
from venire._local.orders import PrepareOrder
from venire._local.source import HubModel

_log = structlog.get_logger()


class LocalModels:
    """Entering does nothing slow: `load` does, while `progress` says how far it is."""

    def __init__(self, configs: Mapping[str, JudgeConfig], *, models_dir: Path) -> None:
        # Judges think side by side, and llama.cpp stalls when its threads must share a core.
        threads = max(1, usable_cores() // max(1, len(configs)))
        self._models = {
            name: LocalModel(config, models_dir=models_dir, threads=threads)
            for name, config in configs.items()
        }
        self._models_dir = models_dir
        self.progress = "looking for the local models"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(model.server.stop() for model in self._models.values()))

    def model(self, name: str) -> LocalModel:
        return self._models[name]

    async def load(self) -> None:
        """Download, convert and start every model, or raise `LoadError`."""
        if absent := self._absent():
            order = PrepareOrder(models=absent, models_dir=str(self._models_dir))
            async with spawn("venire._local.prepare", order) as child:
                await child.result(self._note)
        for name, model in self._models.items():
            self._note(Report("milestone", f"loading {name} into memory"))
            await model.start()
        self.progress = "ready"

    def _absent(self) -> list[HubModel]:
        sources = dict.fromkeys(model.source for model in self._models.values())
        return [
            source
            for source in sources
            if isinstance(source, HubModel) and not _is_file(source.location(self._models_dir))
        ]

    def _note(self, report: Report) -> None:
        self.progress = report.text
        if report.kind == "milestone":
            _log.info("local_models", progress=report.text)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a folder that we may not read: preparing the model says what to mend
        return False
