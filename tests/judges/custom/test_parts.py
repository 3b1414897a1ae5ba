import asyncio
import json
import threading
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from functools import cache, partial

import numpy as np
import pytest

from tests.judges.custom.own import good
from venire._judges.base import SetupSources
from venire._judges.custom.body import body_of
from venire._judges.custom.code_digest import code_digest
from venire._judges.custom.function_caller import FunctionCaller
from venire._judges.custom.reply import read_reply
from venire._judges.kinds import set_up_judge
from venire._panel.item.item import item_of
from venire._panel.reply_text import UnreadableError
from venire._panel.tasks.check import Check
from venire._schema.api.request import Candidate, EvaluationRequest, Example
from venire._schema.completion import Completion
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError, JudgeError


def read(reply):
    reading = read_reply(Completion(text=json.dumps(reply), tokens=None), task=Check())
    return reading.verdict, reading.confidence


@pytest.mark.parametrize(
    ("given", "share"), [(90, 0.9), (0.9, 0.9), (1.0, 1), (100, 1), ("85%", 0.85), (1e-9, 0)]
)
def test_a_confidence_is_a_share_or_a_percentage(given, share):
    assert read({"verdict": "pass", "confidence": given}) == ("pass", share)


def test_a_judge_that_cannot_tell_needs_no_confidence():
    assert read({"verdict": "cannot_judge"}) == (None, 0)


@pytest.mark.parametrize(
    "reply",
    [
        None,
        "pass",
        {"confidence": 90},
        {"verdict": "pass"},
        {"verdict": "maybe", "confidence": 90},
        *({"verdict": "pass", "confidence": each} for each in (1, True, -0.5, 101, "high", [90])),
    ],
)
def test_nothing_is_guessed(reply):
    with pytest.raises(UnreadableError):
        read(reply)


async def test_numpy_values_are_read_as_plain_ones():
    call = FunctionCaller(
        lambda _: {"score": np.int64(4), "confidence": np.float32(0.5)}, threads=1
    )
    assert json.loads(await call(b"{}")) == {"score": 4, "confidence": 0.5}


async def test_hung_calls_cannot_use_up_threads():
    release = threading.Event()
    call = FunctionCaller(lambda _: release.wait(), threads=1)
    calls = [asyncio.create_task(call(b"{}")) for _ in range(65)]
    await asyncio.sleep(0)
    with pytest.raises(JudgeError, match="have not returned"):
        await call(b"{}")
    release.set()
    assert set(await asyncio.gather(*calls)) == {"true"}


async def test_a_function_limited_to_one_call_is_not_entered_while_an_abandoned_call_runs():
    release, entered = threading.Event(), []

    def unsafe(item):
        entered.append(item)
        return release.wait()

    call = FunctionCaller(unsafe, threads=1)
    for body in (b"1", b"2"):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(call(body), 0.1)
    release.set()
    assert (await call(b"3"), entered) == ("true", [1, 3])


async def test_a_reply_that_raises_when_it_is_read_is_unreadable():
    class Tensor:
        def tolist(self):
            raise RuntimeError

    with pytest.raises(JudgeError, match="JSON cannot hold"):
        await FunctionCaller(lambda _: {"score": Tensor()}, threads=1)(b"{}")


def test_earlier_turns_give_away_neither_their_model_nor_their_thinking():
    bare = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]
    logged = [bare[0], bare[1] | {"model": "o9", "reasoning": "Hm."}]
    candidates = [Candidate("Bye.")]
    example = Example(candidates=candidates, label="pass", input=logged)
    request = EvaluationRequest(
        task="check", input=logged, candidates=candidates, examples=[example]
    )
    body = body_of(item_of(request), None, 0)
    assert body["input"] == body["examples"][0]["input"] == bare


@dataclass(slots=True)
class Slotted:
    limit: int

    def ask(self, item):
        return len(item) < self.limit


def with_limit(limit):
    return lambda item: len(item) < limit


def within(item, limit):
    return len(item) < limit


class Limited:
    def __init__(self, limit):
        self.limit, self.lock = limit, threading.Lock()

    def ask(self, item):
        return len(item) < self.limit


def typed_at_a_prompt(limit):
    return eval(f"lambda item: len(item) < {limit}", {})


@pytest.mark.parametrize(
    "build",
    [
        with_limit,
        typed_at_a_prompt,
        lambda limit: partial(within, limit=limit),
        lambda limit: Limited(limit).ask,
        lambda limit: Slotted(limit).ask,
        lambda limit: Limited(Slotted(limit)).ask,
        lambda limit: with_limit(Decimal(limit)),
        lambda limit: with_limit(Enum("Limit", {"MOST": limit}).MOST),
        lambda limit: with_limit([[1, 2], [3]] if limit == 5 else [[1], [2, 3]]),
        lambda limit: cache(with_limit(limit)),
    ],
)
def test_a_judge_built_with_other_values_is_another_judge(build):
    assert code_digest(build(5)) == code_digest(build(5)) != code_digest(build(6))


def test_two_functions_of_one_module_differ():
    assert code_digest(within) != code_digest(with_limit)


@pytest.mark.parametrize(
    ("table", "key", "words"),
    [
        ({"provider": "python", "model": "good"}, "model", "package.module:name"),
        ({"provider": "python", "model": "absent:good"}, "model", "ModuleNotFoundError"),
        ({"provider": "python", "model": "json:absent"}, "model", "AttributeError"),
        ({"provider": "python", "model": "math:pi"}, "model", "is a float"),
        ({"provider": "python", "model": "json:loads", "samples": 3}, "samples", "means nothing"),
        ({"provider": "webhook", "model": "m"}, "base_url", "is needed"),
        ({"provider": "webhook", "model": "m", "base_url": "h:80"}, "base_url", "malformed"),
        ({"provider": "ollama", "model": "m", "version": 2}, "version", "means nothing"),
        ({"provider": "antropic", "model": "m"}, "provider", '"anthropic".*local.*webhook'),
    ],
)
def test_a_mistake_in_a_table_is_named(table, key, words):
    with pytest.raises(ConfigError, match=words) as raised:
        set_up_judge("mine", JudgeConfig(**table), SetupSources(environ={}))
    assert raised.value.key == key


def test_a_version_makes_another_judge():
    def fingerprint(version):
        table = JudgeConfig(provider="python", model="mine", version=version)
        sources = SetupSources(environ={}, objects={"mine": good})
        return set_up_judge("mine", table, sources).open(None).fingerprint

    assert fingerprint("a") == fingerprint("a") != fingerprint("b")
