import asyncio
import os
import signal
import subprocess
import sys

import httpx
import pytest

from tests.support.small_model import loaded
from venire._judges.llm.local import LoadError, LocalModels, check_config, missing_packages
from venire._judges.llm.local.machine import usable_cores, usable_memory_bytes
from venire._schema.completion import Prompt
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError, JudgeError

PROMPT = Prompt(system="Be brief.", user="Is water wet?", choices=("Yes", "No"))

HOLD_A_MODEL = """
import asyncio
from tests.support.small_model import loaded

async def main():
    async with loaded(context_tokens=256) as model:
        print("at", model.server.info.llama_url, flush=True)
        await asyncio.Event().wait()

asyncio.run(main())
"""


def local(model, **settings):
    return JudgeConfig(provider="local", model=str(model), **settings)


async def listens(url):
    try:
        async with httpx.AsyncClient(trust_env=False) as client:
            await client.get(f"{url}/health")
    except httpx.TransportError:
        return False
    return True


async def stops_listening(url):
    for _ in range(200):
        if not await listens(url):
            return True
        await asyncio.sleep(0.05)
    return False


def test_importing_the_package_imports_nothing_of_the_extra():
    code = "import sys, venire._judges.llm.local; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "gguf", "huggingface_hub", "onnxruntime", "xllamacpp"} & set(imported)
    assert missing_packages() == []


async def test_a_users_gguf_answers_only_with_the_key_and_stops_on_exit(gguf_path, tmp_path):
    async with loaded(gguf_path, folder=tmp_path, context_tokens=256) as model:
        assert (await model.complete(PROMPT)).probabilities["Yes"] > 0
        async with httpx.AsyncClient(trust_env=False) as client:
            keyless = await client.post(
                f"{model.server.info.llama_url}/completion", json={"prompt": "a"}
            )
            on_onnx = await client.post(f"{model.server.info.onnx_url}/write", json={})
        assert (keyless.status_code, on_onnx.status_code) == (401, 401)
    assert not await listens(model.server.info.llama_url)


async def test_a_model_never_outlives_a_killed_service(gguf_path, pytestconfig):
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", HOLD_A_MODEL, stdout=subprocess.PIPE, cwd=pytestconfig.rootpath
    )
    try:
        url = await anext(
            line.split()[1].decode() async for line in parent.stdout if line.startswith(b"at ")
        )
        assert await listens(url)
    finally:
        parent.kill()
        await parent.wait()
    assert await stops_listening(url)


async def test_a_model_whose_process_dies_comes_back():
    async with loaded(context_tokens=256) as model:
        before = await model.complete(PROMPT)
        process = model.server._child._process
        os.kill(process.pid, signal.SIGKILL)
        await process.wait()
        assert await model.complete(PROMPT) == before


async def test_a_model_is_unavailable_until_it_is_loaded(tmp_path):
    async with LocalModels({"m": local("org/m")}, models_dir=tmp_path) as models:
        with pytest.raises(JudgeError) as raised:
            await models.model("m").complete(PROMPT)
    assert (raised.value.kind, raised.value.retry) == ("unavailable", "later")


async def test_a_gguf_that_is_cut_short_fails_with_its_path_and_the_cause(gguf_path, tmp_path):
    broken = tmp_path / "broken.gguf"
    broken.write_bytes(gguf_path.read_bytes()[:5_000_000])
    with pytest.raises(LoadError, match=r"broken\.gguf.*corrupted or incomplete"):
        async with loaded(broken):
            pass


async def test_the_fingerprint_changes_only_when_the_users_file_does(tmp_path):
    path = tmp_path / "mine.gguf"

    async def fingerprint():
        async with LocalModels({"m": local(path)}, models_dir=tmp_path) as models:
            return models.model("m").fingerprint

    path.write_bytes(b"GGUF one")
    first = await fingerprint()
    assert await fingerprint() == first
    path.write_bytes(b"GGUF another")
    assert await fingerprint() != first


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (local("missing.gguf"), "model: cannot read missing.gguf"),
        (local("page.gguf"), "model: page.gguf is not a GGUF file"),
        (local("llama3"), "model: 'llama3' names no local model"),
        (local("../up"), "model: '../up' names no local model"),
        (local("org/m", base_url="http://127.0.0.1"), "base_url: does not apply to a local judge"),
    ],
)
def test_a_config_mistake_names_its_key(config, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.gguf").write_text("<html>")
    with pytest.raises(ConfigError, match=message):
        check_config(config)


def test_a_containers_cpu_quota_limits_the_cores(tmp_path):
    unlimited = usable_cores(tmp_path)
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert usable_cores(tmp_path) == unlimited
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert usable_cores(tmp_path) == 1


def test_a_containers_limit_bounds_the_memory(tmp_path):
    unlimited = usable_memory_bytes(tmp_path)
    (tmp_path / "memory.max").write_text("max\n")
    assert usable_memory_bytes(tmp_path) == unlimited
    (tmp_path / "memory.max").write_text("1000000\n")
    assert usable_memory_bytes(tmp_path) == 1_000_000
