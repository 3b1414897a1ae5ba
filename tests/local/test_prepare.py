import asyncio
import json

import pytest
from structlog.testing import capture_logs

from tests.support.small_model import loaded
from venire._config.schema import JudgeConfig
from venire._local import LoadError, LocalModels


@pytest.fixture
def weights(gguf_path):
    return gguf_path.read_bytes()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "models"


async def load(name, folder):
    async with loaded(name, folder=folder, context_tokens=256):
        pass


async def test_a_ready_gguf_is_announced_fetched_and_then_needs_no_hub(hub, weights, folder):
    hub.repos["HuggingFaceTB/SmolLM3-3B"] = {"model.safetensors": b"unwanted"}
    hub.repos["ggml-org/SmolLM3-3B-GGUF"] = {"m-f16.gguf": b"unwanted", "m-Q4_K_M.gguf": weights}
    with capture_logs() as logs:
        await load("HuggingFaceTB/SmolLM3-3B", folder)
    assert logs[0]["progress"].startswith(f"{len(weights) / 1e9:.2f} GB to download")
    hub.repos.clear()
    await load("HuggingFaceTB/SmolLM3-3B", folder)
    assert hub.downloads == [("m-Q4_K_M.gguf", 0)]
    assert [path.name for path in folder.glob("[!.]*")] == ["HuggingFaceTB--SmolLM3-3B.gguf"]


async def test_an_interrupted_download_resumes(hub, weights, folder):
    hub.repos["org/m"] = {"m-Q4_0.gguf": b"unwanted", "m-Q8_0.gguf": weights}
    hub.stall_after_bytes = 55 * 2**20
    config = JudgeConfig(provider="local", model="org/m:q8_0")
    async with LocalModels({"m": config}, models_dir=folder) as models:
        loading = asyncio.create_task(models.load())
        while not models.progress.startswith("downloading org/m:Q8_0: 0.05 of"):
            done, _ = await asyncio.wait([loading], timeout=0.02)
            assert not done
        loading.cancel()
        await asyncio.wait([loading])
    assert not list(folder.glob("*.gguf"))

    hub.stall_after_bytes = None
    await load("org/m:q8_0", folder)
    assert hub.downloads[-1][1] >= 40 * 2**20
    assert (folder / "org--m--Q8_0.gguf").read_bytes() == weights


async def test_two_services_sharing_a_folder_download_once(hub, weights, folder):
    hub.repos["org/m"] = {"m.Q8_0.gguf": weights}
    await asyncio.gather(load("org/m", folder), load("org/m", folder))
    assert len(hub.downloads) == 1


async def test_a_damaged_download_is_not_kept(hub, folder):
    hub.repos["org/m"], hub.damaged = {"m-Q4_0.gguf": b"GGUF and more"}, True
    with pytest.raises(LoadError, match="arrived damaged"):
        await load("org/m", folder)
    assert not list(folder.rglob("*.gguf")) + list(folder.rglob("*.partial"))


async def test_a_disk_that_is_too_small_is_named_before_any_download(hub, folder):
    hub.repos["org/m"], hub.claimed_size = {"m-Q4_0.gguf": b"GGUF"}, 10**18
    with pytest.raises(LoadError, match=r"GB free.*VENIRE_MODELS_DIR"):
        await load("org/m", folder)
    assert hub.downloads == []


async def test_without_a_ready_gguf_the_original_is_checked_before_its_weights_come(hub, folder):
    hub.repos["HuggingFaceTB/SmolLM3-3B"] = {
        "config.json": json.dumps({"model_type": "bert"}).encode(),
        "tokenizer.json": b"{}",
        "model.safetensors": b"unwanted",
    }
    with pytest.raises(LoadError, match="its architecture is bert"):
        await load("HuggingFaceTB/SmolLM3-3B", folder)
    assert [name for name, _ in hub.downloads] == ["config.json", "tokenizer.json"]


async def test_an_unknown_model_is_named(hub, folder):
    with pytest.raises(LoadError, match="no model org/typo"):
        await load("org/typo", folder)


async def test_a_hub_that_is_down_is_not_taken_for_an_unknown_model(hub, folder):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(LoadError, match="Check the network"):
        await load("org/m", folder)


async def test_a_models_folder_that_cannot_be_made_is_named(hub, folder):
    folder.write_text("a file")
    with pytest.raises(LoadError, match="Could not write models to"):
        await load("org/m", folder)
