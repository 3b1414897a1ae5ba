import asyncio
import json

import pytest
from structlog.testing import capture_logs

from tests.judges.llm.local.random_model import write_random_model
from tests.support.small_model import loaded
from venire._judges.llm.local import LoadError, LocalModels
from venire._judges.llm.local.catalog import REVISIONS
from venire._judges.llm.local.child_args import PrepareArgs, RemoteFile
from venire._judges.llm.local.machine import usable_memory_bytes
from venire._judges.llm.local.prepare import ModelPreparation
from venire._judges.llm.local.source import HubModel
from venire._schema.config.tables import JudgeConfig


@pytest.fixture
def weights(tmp_path):
    return write_random_model(tmp_path, model_type="llama").read_bytes()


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
    assert "OPENAI_API_KEY" in logs[0]["progress"]
    assert "lacks the pinned revision" in logs[1]["progress"]
    hub.repos.clear()
    await load("HuggingFaceTB/SmolLM3-3B", folder)
    assert hub.downloads == [("m-Q4_K_M.gguf", 0)]
    assert [path.name for path in folder.glob("[!.]*")] == ["HuggingFaceTB--SmolLM3-3B.gguf"]


async def test_a_default_model_comes_from_its_pinned_revision(hub, weights, folder):
    repo = "ggml-org/SmolLM3-3B-GGUF"
    hub.repos[repo] = {"m-Q4_0.gguf": b"a later upload"}
    hub.repos[f"{repo}@{REVISIONS[repo]}"] = {"m-Q4_0.gguf": weights}
    await load("HuggingFaceTB/SmolLM3-3B", folder)
    assert (folder / "HuggingFaceTB--SmolLM3-3B.gguf").read_bytes() == weights


async def test_an_interrupted_download_resumes(hub, gguf_path, folder):
    weights = gguf_path.read_bytes()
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


async def test_too_little_memory_is_named_before_any_download(hub, folder, tmp_path):
    hub.repos["org/m"] = {"m-Q4_0.gguf": b"GGUF"}
    with (huge := tmp_path / "huge.gguf").open("wb") as sparse:
        sparse.write(b"GGUF")
        sparse.truncate(usable_memory_bytes())
    configs = {m: JudgeConfig(provider="local", model=m) for m in ("org/m", str(huge))}
    async with LocalModels(configs, models_dir=folder) as models:
        with pytest.raises(LoadError, match=r"GB of memory.*OPENAI_API_KEY"):
            await models.load()
    assert hub.downloads == []


async def test_memory_is_counted_for_each_judge_and_not_far_beyond_its_weights(hub, folder):
    hub.repos["org/m"] = {"m-Q4_0.gguf": b"GGUF"}
    folder.mkdir()
    with (folder / "org--large.gguf").open("wb") as sparse:
        sparse.truncate(usable_memory_bytes() - 10**9 - 100)

    async def plan(*names):
        configs = {str(n): JudgeConfig(provider="local", model=m) for n, m in enumerate(names)}
        async with LocalModels(configs, models_dir=folder) as models:
            return await models._plan()

    assert len((await plan("org/m", "org/m", "org/large")).preparations) == 1
    with pytest.raises(LoadError, match="GB of memory"):
        await plan("org/m", "org/large", "org/large")


@pytest.mark.parametrize(
    ("names", "cached", "kept"),
    [(["m.gguf"], True, 1000), (["config.json", "model.safetensors"], False, 1080)],
)
def test_a_copy_and_an_eight_bit_conversion_count_against_the_disk(names, cached, kept, tmp_path):
    copy = __file__ if cached else None
    files = [
        RemoteFile(repo="org/m", revision=None, name=name, size=1000, etag=name, cached=copy)
        for name in names
    ]
    args = PrepareArgs(model=HubModel("org/m"), files=files, models_dir=str(tmp_path))
    assert ModelPreparation(args, print).kept_bytes == kept


async def test_a_missing_openmp_is_named_before_any_download(hub, folder, tmp_path, monkeypatch):
    fault = "libgomp.so.1: cannot open shared object file: No such file or directory"
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({fault!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    hub.repos["org/m"] = {"m-Q4_0.gguf": b"GGUF"}
    with pytest.raises(LoadError, match="apt-get install libgomp1"):
        await load("org/m", folder)
    assert hub.downloads == []


async def test_models_are_downloaded_side_by_side(hub, folder):
    hub.repos |= {name: {"m-Q4_0.gguf": name.encode() * 9} for name in ("org/a", "org/b")}
    hub.stall_after_bytes = 1
    configs = {name: JudgeConfig(provider="local", model=name) for name in hub.repos}
    async with LocalModels(configs, models_dir=folder) as models:
        loading = asyncio.create_task(models.load())
        while len(hub.downloads) < 2:
            done, _ = await asyncio.wait([loading], timeout=0.02)
            assert not done
        loading.cancel()
        await asyncio.wait([loading])
