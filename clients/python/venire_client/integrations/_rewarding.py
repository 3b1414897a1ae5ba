"""Turns the panel's findings on completions into rewards, whichever trainer asks."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from venire_client._clients import Client
from venire_client._errors import ProblemError
from venire_client._evidence import Usage
from venire_client._outcomes import CandidateFinding, Evaluation
from venire_client._values import as_builtin
from venire_client.integrations._question import (
    JudgeOptions,
    Question,
    as_input,
    is_confined_to_item,
)

RewardTask = Literal["check", "score", "rank"]

_MAX_CANDIDATES = 8  # of one request
_FOR_ONE_CANDIDATE = ("claims", "checklist", "pass_mark", "calibration")


@dataclass(frozen=True)
class Completion:
    prompt: Any
    output: Any
    reference: Any = None
    context: Any = None


@dataclass(frozen=True)
class Reward:
    """`value` is None unless the panel `decided` or `leaned`. An unknown cost is NaN."""

    status: Literal["decided", "leaned", "abstained", "failed"]
    value: float | None = None
    cost_usd: float = 0.0
    fault: str = ""


class Rewarder:
    def __init__(
        self,
        client: Client | None,
        options: JudgeOptions,
        *,
        task: RewardTask | None,
        together: bool,
        concurrency: int,
    ) -> None:
        self._question = Question(client, options)
        self._task = task or ("score" if together or self._question.is_score else "check")
        self._in_groups = together or task == "rank"
        self._concurrency = concurrency
        # Whoever sets a bar for confidence wants no reward below it.
        self._takes_leanings = all(
            options.get(n) is None for n in ("min_confidence", "max_error", "max_false_pass")
        )
        if self._task not in ("check", "score", "rank"):
            raise ValueError(f"A reward's `task` is check, score or rank, not {task!r}.")
        if together and self._task == "check":
            raise ValueError("`together` gives scores. Leave `task` out, or make it `score`.")
        for name in _FOR_ONE_CANDIDATE if self._in_groups else ():
            if options.get(name) is not None:
                raise ValueError(f"`{name}` needs each completion to be judged on its own.")

    def rewards(self, completions: Sequence[Completion]) -> list[Reward]:
        """Raise only for a fault that would fail any prompt, such as a wrong key."""
        found: dict[int, Reward] = {}
        sendable: dict[int, Completion] = {}
        for index, completion in enumerate(completions):
            try:
                sendable[index] = Completion(**_plain(vars(completion)))
            except (TypeError, ValueError) as error:
                found[index] = Reward("failed", fault=str(error))

        def judge(group: list[int]) -> list[tuple[int, Reward]]:
            return list(zip(group, self._judge([sendable[i] for i in group]), strict=True))

        groups = _groups(sendable) if self._in_groups else [[index] for index in sendable]
        with ThreadPoolExecutor(self._concurrency) as pool:
            found.update(each for judged in pool.map(judge, groups) for each in judged)
            # One refused or huge completion must not cost its whole group their rewards.
            shared = [i for group in groups if len(group) > 1 for i in group]
            again = [[i] for i in shared if self._task == "score" and found[i].status == "failed"]
            for [(index, alone)] in pool.map(judge, again):
                found[index] = replace(alone, cost_usd=alone.cost_usd + found[index].cost_usd)
        return [found[index] for index in range(len(completions))]

    def _judge(self, group: list[Completion]) -> list[Reward]:
        if self._task == "rank" and len(group) == 1:
            return [Reward("failed", fault="`rank` needs two or more completions of a prompt.")]
        try:
            evaluation = self._evaluate(group)
        except ProblemError as error:
            if not is_confined_to_item(error):
                raise
            share = _cost(error.problem.usage or Usage(cost_usd=0)) / len(group)
            return [Reward("failed", cost_usd=share, fault=str(error))] * len(group)
        share = _cost(evaluation.usage) / len(group)
        return [self._reward(each, value, share) for each, value in _values(evaluation, len(group))]

    def _evaluate(self, group: list[Completion]) -> Evaluation:
        first = group[0]
        request = {
            "input": as_input(first.prompt),
            "reference": first.reference,
            "context": first.context,
            "seat_key": hashlib.sha256(_as_json(first.prompt).encode()).hexdigest(),
        }
        if self._task == "rank" and self._takes_leanings:
            request["min_confidence"] = 0  # so that a leaning on a pair separates it
        request |= self._question.given_options
        author = request.pop("author", None)
        request["candidates"] = [{"output": each.output, "author": author} for each in group]
        request["task"] = "compare" if self._task == "rank" and len(group) == 2 else self._task
        return self._question.client.evaluate(request)

    def _reward(
        self, finding: Evaluation | CandidateFinding, value: Callable[[], float], cost_usd: float
    ) -> Reward:
        if finding.decided:
            return Reward("decided", value(), cost_usd)
        if self._takes_leanings and finding.abstention and finding.abstention.leaning is not None:
            return Reward("leaned", value(), cost_usd)
        return Reward("abstained", cost_usd=cost_usd)


def _groups(completions: dict[int, Completion]) -> list[list[int]]:
    """Gather each prompt's completions, in as few even groups as a request's limit allows."""
    by_item = defaultdict(list)
    for index, each in completions.items():
        by_item[_as_json([each.prompt, each.reference, each.context])].append(index)
    counted = ((each, math.ceil(len(each) / _MAX_CANDIDATES)) for each in by_item.values())
    return [indexes[start::count] for indexes, count in counted for start in range(count)]


def _values(
    evaluation: Evaluation, count: int
) -> list[tuple[Evaluation | CandidateFinding, Callable[[], float]]]:
    """Return for each completion the finding that it rests on, and how to get its value."""
    if evaluation.task == "rank":
        return [(evaluation, partial(_share_beaten, evaluation, index)) for index in range(count)]
    if evaluation.task == "compare":
        first = partial(_value, evaluation)
        return [(evaluation, first), (evaluation, lambda: 1 - first())]
    findings: Sequence[Evaluation | CandidateFinding] = evaluation.candidates or [evaluation]
    return [(each, partial(_value, each)) for each in findings]


def _value(finding: Evaluation | CandidateFinding) -> float:
    if finding.leaning_score is not None:
        return finding.leaning_score.adjusted
    # A checklist may have a verdict without a score. A mere leaning never earns a full pass.
    verdict = finding.abstention.leaning if finding.abstention else finding.verdict
    if not isinstance(verdict, str):
        return float(verdict)
    belief = max(finding.confidence, 0.5) if finding.abstention else 1.0
    return belief if verdict == "pass" else 1 - belief


def _share_beaten(ranking: Evaluation, index: int) -> float:
    """A rival in the same place counts half."""
    places = ranking.leaning_places or []
    own = next(number for number, place in enumerate(places) if index in place)
    beaten = sum(map(len, places[own + 1 :])) + (len(places[own]) - 1) / 2
    return beaten / (sum(map(len, places)) - 1)


def _cost(usage: Usage) -> float:
    return math.nan if usage.cost_usd is None else usage.cost_usd


def _as_json(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def _plain(value: Any) -> Any:
    """Columns that were read from Parquet hold NumPy's arrays and numbers."""
    return json.loads(json.dumps(value, default=as_builtin, allow_nan=False))
