"""A real chat model that is small enough for tests. It is converted once, into the user's cache."""

import os
from contextlib import asynccontextmanager
from pathlib import Path

import platformdirs

from venire._judges.llm.local import LocalModels
from venire._judges.llm.local.source import HubModel
from venire._schema.config.tables import JudgeConfig

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def models_dir():
    return Path(
        os.environ.get("VENIRE_MODELS_DIR") or platformdirs.user_cache_path("venire") / "models"
    )


@asynccontextmanager
async def loaded(model=SMALL_MODEL, *, folder=None, **settings):
    """Yield one local judge, ready to answer."""
    config = JudgeConfig(provider="local", model=str(model), **settings)
    async with LocalModels({"small": config}, models_dir=folder or models_dir()) as models:
        await models.load()
        yield models.model("small")


async def small_gguf():
    path = HubModel(SMALL_MODEL).location(models_dir())
    if not path.exists():
        async with loaded():
            pass
    return path
