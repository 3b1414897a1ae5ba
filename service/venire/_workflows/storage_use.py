"""Measures what a tenant keeps in Redis: its jobs and its calibrations, with all their parts."""

import asyncio

from venire._engine.limits.storage import StorageUse
from venire._store import Store
from venire._workflows.calibrations import keyspace as calibrations
from venire._workflows.jobs import keyspace as jobs
from venire._workflows.jobs.draft import RESULT_BYTES

# Redis must never be busy for long, or replicas take it for down. So keys are measured a few at a
# time, and a very large one from a sample: a wide one, since rows differ so much in size.
_AT_ONCE = 5
_SAMPLES = 5000
# The only list is a job's rows to do. Where an ACL forbids a command, uploads go on unmeasured.
_SIZE = """
local bytes = 0
for _, key in ipairs(KEYS) do
    local kind = redis.call('TYPE', key).ok
    if kind == 'list' then bytes = bytes + redis.call('LLEN', key) * ARGV[1] end
    if kind ~= 'none' then
        bytes = bytes + (tonumber(redis.pcall('MEMORY', 'USAGE', key, 'SAMPLES', ARGV[2])) or 0)
    end
end
return bytes
"""
# As a script with a key, so that in a cluster the shard that holds the jobs answers.
_MAXMEMORY = """
local info = redis.pcall('INFO', 'memory')
return type(info) == 'string' and tonumber(string.match(info, 'maxmemory:(%d+)')) or 0
"""


async def measure_storage(store: Store, tenant_key: str) -> StorageUse:
    span = (f"({tenant_key}:", f"({tenant_key};")
    job_entries = await store.run_durable("ZRANGEBYLEX", jobs.LISTING, *span)
    calibration_entries = await store.run_durable("ZRANGEBYLEX", calibrations.LISTING, *span)
    stored = [
        *(jobs.keys_of(entry.decode().rpartition(":")[2]) for entry in job_entries),
        *(calibrations.Address.of_entry(entry).keys for entry in calibration_entries),
    ]
    total = 0
    for first in range(0, len(stored), _AT_ONCE):
        sizes = (
            store.run_durable("EVAL", _SIZE, len(keys), *keys, RESULT_BYTES, _SAMPLES)
            for keys in stored[first : first + _AT_ONCE]
        )
        total += sum(await asyncio.gather(*sizes))
    return StorageUse(total, await store.run_durable("EVAL", _MAXMEMORY, 1, jobs.LISTING))
