from tests.support.redis_servers import HOST, eventually, free_port
from venire._engine.cache.cache import Cache
from venire._store import open_store
from venire._telemetry.metrics import Metrics


async def test_an_entry_keeps_its_own_expiry_while_redis_is_down(tmp_path):
    async with open_store(f"redis://{HOST}:{free_port()}", data_dir=tmp_path) as store:
        cache = Cache(
            "reply", str, store=store, ttl_seconds=3600, memory_bytes=10_000, metrics=Metrics()
        )
        cache.put("whole", "pass")
        cache.put("stand-in", "fail", at_most_seconds=1)
        assert (store.available, await cache.get("stand-in")) == (False, "fail")

        await eventually(lambda: cache.recall("stand-in") is None)

        assert await cache.get("whole") == "pass"
