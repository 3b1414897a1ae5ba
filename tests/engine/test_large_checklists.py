import asyncio

import pytest

from venire import Venire


@pytest.mark.parametrize(("characters", "most_at_once"), [(10, 3), (3_000_000, 2)])
async def test_a_judge_gets_only_as_many_criteria_at_once_as_fit(characters, most_at_once):
    judging, counts = set(), []

    async def judge(item):
        judging.add(item["criteria"])
        counts.append(len(judging))
        await asyncio.sleep(0.3)
        judging.remove(item["criteria"])
        return {"verdict": "pass", "confidence": 90}

    checklist = [{"name": name, "criteria": name} for name in ("short", "kind", "right")]
    request = {"task": "check", "candidates": [{"output": "x" * characters}]}
    async with Venire(judges={"only": judge}) as venire:
        evaluation = await venire.evaluate(request | {"checklist": checklist})

    assert (evaluation.verdict, len(counts), max(counts)) == ("pass", 3, most_at_once)
