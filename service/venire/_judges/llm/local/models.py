"""The local judges of one service, from first download to shutdown."""

import asyncio
from collections.abc import Awaitable, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol, Self

import msgspec
from msgspec import structs

from venire._judges.llm.local.child import ChildMessage, Progress, Reporter, spawn
from venire._judges.llm.local.child_args import DownloadPlan, PlanArgs, PrepareArgs
from venire._judges.llm.local.machine import usable_cores
from venire._judges.llm.local.model import LocalModel
from venire._judges.llm.local.source import GgufFile, HubModel
from venire._schema.config.tables import JudgeConfig
from venire._telemetry.logs import get_logger


class InProcessModel(Protocol):
    async def start(self, report: Reporter, *, models_dir: Path, threads: int) -> None:
        """Get ready to answer, or raise `LoadError`."""

    async def stop(self) -> None: ...


class LocalModels:
    """Entering does nothing slow: `load` does, while `progress` says how far it is."""

    def __init__(self, configs: Mapping[str, JudgeConfig], *, models_dir: Path) -> None:
        self._models = {
            name: LocalModel(
                config, models_dir=models_dir, cores=usable_cores(), models=len(configs)
            )
            for name, config in configs.items()
        }
        self._in_process: list[InProcessModel] = []
        self._models_dir = models_dir
        self.progress = "looking for the local models"
        self.under_way: dict[GgufFile | HubModel, ChildMessage] = {}  # each one's last report

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(model.server.stop() for model in self._models.values()))
        await asyncio.gather(*(each.stop() for each in self._in_process))

    @property
    def has_any(self) -> bool:
        return bool(self._models or self._in_process)

    def model(self, name: str) -> LocalModel:
        return self._models[name]

    def add(self, model: InProcessModel) -> None:
        """`load` will start it too."""
        self._in_process.append(model)

    async def load(self) -> None:
        """Download, convert and start the models side by side, or raise `LoadError`."""
        plan = await self._plan()
        turns = asyncio.Semaphore(plan.at_once)
        try:
            async with asyncio.TaskGroup() as tasks:
                preparing: dict[GgufFile | HubModel, asyncio.Task[None]] = {
                    each.model: tasks.create_task(self._prepare(each, turns))
                    for each in plan.preparations
                }
                for name, model in self._models.items():
                    tasks.create_task(self._start(name, model, after=preparing.get(model.source)))
        except ExceptionGroup as faults:
            raise faults.exceptions[0] from faults.exceptions[0].__cause__
        for each in self._in_process:
            threads = max(1, usable_cores() // len(self._in_process))
            await each.start(self._note, models_dir=self._models_dir, threads=threads)
        self.progress = "ready"

    async def _plan(self) -> DownloadPlan:
        sizes, absent = list[int](), list[HubModel]()
        for source in (model.source for model in self._models.values()):
            if _is_file(path := source.location(self._models_dir)):
                sizes.append(path.stat().st_size)
            elif isinstance(source, HubModel):
                absent.append(source)
        if not absent:
            return DownloadPlan(preparations=[], at_once=1)
        args = PlanArgs(absent=absent, present_bytes=sizes, models_dir=str(self._models_dir))
        async with spawn("venire._judges.llm.local.plan", args) as child:
            return msgspec.json.decode(await child.result(self._note), type=DownloadPlan)

    async def _prepare(self, args: PrepareArgs, turns: asyncio.Semaphore) -> None:
        async with turns, spawn("venire._judges.llm.local.prepare", args) as child:
            await child.result(partial(self._note, about=args.model))

    async def _start(self, name: str, model: LocalModel, *, after: Awaitable[None] | None) -> None:
        if after:
            await after
        note, loading = partial(self._note, about=model.source), f"loading {name} into memory"
        note(ChildMessage("milestone", loading, Progress("loading", 0)))
        await model.start(lambda report: note(structs.replace(report, text=report.text or loading)))
        note(ChildMessage("milestone", f"{name} runs on {model.server.info.runs_on}"))
        self.under_way.pop(model.source, None)

    def _note(self, report: ChildMessage, about: GgufFile | HubModel | None = None) -> None:
        if about and report.progress:
            self.under_way[about] = report
        self.progress = report.text
        if report.kind == "milestone":
            stage = {"stage": report.progress.stage} if report.progress else {}
            get_logger().info("local_models", progress=report.text, **stage)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a folder that we may not read: preparing the model says what to fix
        return False
