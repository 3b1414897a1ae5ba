import asyncio
import contextlib
import os
import re
import signal
import stat
import sys
from pathlib import Path

import pytest

from tests.support.redis_servers import eventually
from venire._schema.errors import StoreError
from venire._store import open_store

OWNER = """
import asyncio, pathlib, sys
from venire._store import open_store

async def main():
    async with open_store(None, data_dir=pathlib.Path(sys.argv[1])):
        await asyncio.sleep(120)

asyncio.run(main())
"""


async def server_pid(store):
    info = await eventually(lambda: store.run_durable("INFO", "server"))
    return int(re.search(rb"process_id:(\d+)", info)[1])


def has_ended(pid):
    try:
        os.kill(pid, 0)
        status = Path(f"/proc/{pid}/status")
        # A zombie counts, since a container may have nobody to reap orphans.
        return status.exists() and "zombie" in status.read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


async def test_it_is_private_keeps_its_data_and_ends_with_the_store(opened, tmp_path, logs):
    async with opened(None) as store:
        pid = await server_pid(store)
        await store.run_durable("SET", "k", "v")
        assert await store.run_durable("CONFIG", "GET", "port") == [b"port", b"0"]
        assert stat.S_IMODE((tmp_path / "redis").stat().st_mode) == 0o700
        assert os.getsid(pid) != os.getsid(0)
        diagnosis = await store.diagnose()
        assert (diagnosis.eviction_policy, diagnosis.append_only) == ("volatile-lru", True)
    assert has_ended(pid)
    async with opened(None) as store:
        assert await eventually(lambda: store.run("GET", "k")) == b"v"
    assert logs == []


@pytest.mark.parametrize("folder", ["long" * 40, "a 'quoted' $name é"])
async def test_any_data_folder_will_do(tmp_path, folder):
    async with open_store(None, data_dir=tmp_path / folder) as store:
        assert await eventually(lambda: store.run("PING")) == b"PONG"


async def test_it_is_restarted_when_it_dies(opened):
    async with opened(None) as store:
        pid = await server_pid(store)
        await store.run_durable("SET", "k", "v")
        os.kill(pid, signal.SIGKILL)
        await eventually(lambda: has_ended(pid))
        assert await eventually(lambda: store.run("GET", "k")) == b"v"
        assert await server_pid(store) != pid


async def test_sync_puts_what_redis_has_acknowledged_on_disk(opened, tmp_path, monkeypatch):
    synced, fsync = [], os.fsync

    def noting(descriptor):
        fsync(descriptor)
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            synced.append(os.pread(descriptor, 2**16, 0))

    monkeypatch.setattr(os, "fsync", noting)
    async with opened(None) as store:
        await eventually(lambda: store.run_durable("SET", "k", "acknowledged"))
        await store.sync()
        assert any(b"acknowledged" in content for content in synced)


_LAST_WRITE = len(b"*3\r\n$3\r\nSET\r\n$4\r\nlast\r\n$1\r\nv\r\n")
DAMAGE = {
    "cut in a command": ("incr.aof", lambda data: data[:-4], [b"v", None]),
    "cut between commands": ("incr.aof", lambda data: data[:-_LAST_WRITE], [b"v", None]),
    "zeros over the end": ("incr.aof", lambda data: data[:-20] + bytes(20), [b"v", None]),
    "zeros after the end": ("incr.aof", lambda data: data + bytes(100_000), [b"v", b"v"]),
    "base cut short": ("base.rdb", lambda data: data[:-20], [None, None]),
    "manifest cut short": ("manifest", lambda data: data[:-20], [None, None]),
}


@pytest.mark.parametrize(("name", "spoil", "left"), DAMAGE.values(), ids=DAMAGE)
async def test_a_damaged_file_is_logged_kept_and_repaired(
    opened, tmp_path, logs, name, spoil, left
):
    async with opened(None) as store:
        await eventually(lambda: store.run_durable("SET", "first", "v"))
        await store.run_durable("SET", "last", "v")
    [file] = tmp_path.glob(f"redis/appendonlydir/*{name}")
    file.write_bytes(spoiled := spoil(file.read_bytes()))

    for _ in range(2):
        async with opened(None) as store:
            assert await eventually(lambda: store.run("MGET", "first", "last")) == left

    assert [line["event"] for line in logs] == ["redis_file_damaged"]
    assert [kept.read_bytes() for kept in tmp_path.glob(f"redis/damaged-*/*{name}")] == [spoiled]


async def test_it_ends_with_the_store_even_when_frozen(opened):
    async with opened(None) as store:
        pid = await server_pid(store)
        os.kill(pid, signal.SIGSTOP)
    assert has_ended(pid)


async def test_a_second_service_shares_it_and_takes_over_when_the_owner_is_killed(opened, tmp_path):
    owner = await asyncio.create_subprocess_exec(sys.executable, "-c", OWNER, tmp_path)
    try:
        await eventually((tmp_path / "redis" / "redis.log").exists)
        async with opened(None) as store:
            pid = await server_pid(store)
            await store.run_durable("SET", "k", "v")
            owner.kill()
            await eventually(lambda: has_ended(pid))
            assert await eventually(lambda: store.run("GET", "k")) == b"v"
            assert await server_pid(store) != pid
    finally:
        with contextlib.suppress(ProcessLookupError):
            owner.kill()
        await owner.wait()


async def test_a_guest_that_leaves_does_not_stop_it(opened):
    async with opened(None) as owner:
        pid = await server_pid(owner)
        async with opened(None) as guest:
            assert await server_pid(guest) == pid
        assert await server_pid(owner) == pid


async def test_without_a_server_program_the_store_is_down_and_says_so_once(
    opened, tmp_path, monkeypatch, logs
):
    monkeypatch.setenv("PATH", str(tmp_path))
    async with opened(None) as store:
        store.send("SET", "k", "v")
        for run in (store.run, store.run_durable):
            with pytest.raises(StoreError, match="on PATH"):
                await run("PING")
        assert "Install" in (await store.diagnose()).hint
    assert [line["event"] for line in logs] == ["redis_down"]


async def test_a_data_folder_that_cannot_be_made_is_diagnosed(tmp_path):
    (tmp_path / "file").touch()
    async with open_store(None, data_dir=tmp_path / "file") as store:
        assert "VENIRE_DATA_DIR" in (await store.diagnose()).hint
