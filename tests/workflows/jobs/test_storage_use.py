import pytest

from venire._workflows.storage_use import measure_storage


@pytest.mark.parametrize("bench", ["single", "cluster"], indirect=True)
async def test_a_job_counts_for_its_tenant_from_its_upload_until_its_deletion(bench):
    async def used(tenant="ours"):
        return (await measure_storage(bench.store, bench.tenant(tenant).key)).tenant_bytes

    async with bench.jobs.draft(bench.tenant("ours")) as draft:
        await draft.add(b"a" * 1_000_000)
        uploading = await used()
        job_id = await draft.submit(spec=b"known")

    assert 1_000_000 < uploading <= await used() < 1_200_000
    assert await used("theirs") == 0
    await bench.jobs.delete(await bench.jobs.get(bench.tenant("ours"), job_id))
    assert await used() == 0
